import json
import mailbox
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from spamward.cli.main import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has settings and corrections of its own."""
    path = tmp_path / "spamward-home"
    monkeypatch.setenv("SPAMWARD_HOME", str(path))
    return path


@pytest.fixture
def configure(home):
    """Write the settings file."""

    def write(content):
        home.mkdir(exist_ok=True)
        (home / "settings.toml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )

    return write


@pytest.fixture(scope="session")
def inbox():
    return Path(__file__).parents[1] / "examples" / "inbox.mbox"


@pytest.fixture(scope="session")
def sorted_mail(inbox, tmp_path_factory):
    """The example mailbox as ham/1.eml to ham/6.eml, and the same under spam/."""
    root = tmp_path_factory.mktemp("sorted")
    with closing(mailbox.mbox(inbox, create=False)) as box:
        for key in box.iterkeys():
            folder = root / ("spam" if key % 2 else "ham")
            folder.mkdir(exist_ok=True)
            (folder / f"{key // 2 + 1}.eml").write_bytes(box.get_bytes(key))
    return root


class Run(NamedTuple):
    status: int
    out: bytes
    err: str

    @property
    def text(self):
        return self.out.decode()

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def record(self):
        (only,) = self.records
        return only


@pytest.fixture
def cli(capfdbinary, monkeypatch, tmp_path):
    """Run a command in this process."""

    def run(*arguments, stdin=b""):
        given = tmp_path / "standard-input"
        given.write_bytes(stdin)
        before = os.dup(0)
        with given.open() as stream:
            os.dup2(stream.fileno(), 0)
            monkeypatch.setattr(sys, "stdin", stream)
            try:
                status = main([str(each) for each in arguments])
            except SystemExit as stop:
                status = stop.code
            finally:
                os.dup2(before, 0)
                os.close(before)
        out, err = capfdbinary.readouterr()
        return Run(status, out, err.decode())

    return run


@pytest.fixture
def spawn():
    """Start a command as a process of its own. Streams are pipes unless they are given."""
    started = []

    def start(*arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [sys.executable, "-m", "spamward", *map(str, arguments)]
        started.append(subprocess.Popen(command, **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
