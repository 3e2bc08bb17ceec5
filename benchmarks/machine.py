"""The hardware and software that a figure was taken on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.tables import print_note


def print_machine() -> None:
    print_note(
        f"{_processor()}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}. "
        f"Python {platform.python_version()}, NumPy {version('numpy')}, "
        f"spamward {version('spamward')}."
    )


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    found = details.exists() and re.search(r"model name\s*: (.+)", details.read_text())
    return found[1] if found else platform.processor() or "Unknown processor"
