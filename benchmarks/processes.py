"""Run a whole process for its output, time and peak memory."""

import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import NamedTuple

_STOPWATCH = (sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py"))
# Containers often set these. Without cached bytecode, every start would time the compiler.
_ORDINARY_PYTHON = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float  # user and system
    peak_mb: float  # resident, of all its processes together, in millions of bytes


def run(
    *command: str | Path, stdin: Path = Path(os.devnull), env: Mapping[str, str] | None = None
) -> tuple[bytes, Cost]:
    """Standard output and the cost. A command that fails ends the benchmark."""
    with NamedTemporaryFile() as report, TemporaryFile() as output, stdin.open("rb") as given:
        done = subprocess.run(
            [*_STOPWATCH, report.name, *command],
            stdin=given,
            stdout=output,
            stderr=subprocess.PIPE,
            env={**os.environ, **_ORDINARY_PYTHON, **(env or {})},
            text=True,
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
        output.seek(0)
        return output.read(), Cost(*map(float, report.read().split()))


def typical(costs: Iterable[Cost]) -> Cost:
    """The median of each measure."""
    return Cost(*map(median, zip(*costs, strict=True)))
