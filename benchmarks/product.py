"""spamward, driven through its installed command."""

import json
import sys
import sysconfig
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from benchmarks import processes
from benchmarks.corpora import Corpus
from benchmarks.processes import Cost

_COMMAND = Path(sysconfig.get_path("scripts"), "spamward")


class Spamward:
    """A new user's spamward: its home, made under `scratch`, starts empty."""

    def __init__(self, scratch: Path) -> None:
        self.home = mkdtemp(dir=scratch)
        self._env = {"SPAMWARD_HOME": self.home}

    def run(self, *arguments: str | Path) -> Cost:
        return processes.run(_COMMAND, *arguments, env=self._env)[1]

    def python(self, code: str, *arguments: str | Path) -> Cost:
        return processes.run(sys.executable, "-c", code, *arguments, env=self._env)[1]

    def records(self, *arguments: str | Path) -> tuple[list[dict[str, Any]], Cost]:
        """What a command prints with `--json`, and its cost."""
        output, cost = processes.run(_COMMAND, *arguments, "--json", env=self._env)
        return [json.loads(line) for line in output.splitlines()], cost

    def each(
        self, command: str, corpus: Corpus, *options: str | Path
    ) -> tuple[dict[Path, dict[str, Any]], Cost]:
        """The record that `scan` or `show` gives for each file, and the cost."""
        records, cost = self.records(command, corpus.spam, corpus.ham, *options)
        if [Path(record["source"]) for record in records] != corpus.files():
            raise SystemExit(f"spamward {command} did not give one record for each file")
        return {Path(record["source"]): record for record in records}, cost

    def train(self, corpus: Corpus, out: Path) -> Cost:
        return self.records("train", "--spam", corpus.spam, "--ham", corpus.ham, "--out", out)[1]

    def learn(self, corpus: Corpus) -> Cost:
        return self.records("learn", "--spam", corpus.spam, "--ham", corpus.ham)[1]

    def filter(self, message: Path) -> Cost:
        output, cost = processes.run(_COMMAND, "filter", stdin=message, env=self._env)
        if b"X-Spam-Probability:" not in output:  # it exits 0 even when it could not scan
            raise SystemExit(f"spamward filter did not scan {message.name}")
        return cost
