"""Find real programs, and run them with private settings."""

import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]
_SEARCHED = ":".join(
    [
        os.environ.get("PATH", os.defpath),
        f"/usr/sbin:/usr/lib/dovecot:{PROJECT}/build/exim/usr/sbin",
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
    ]
)


def program(name):
    if found := shutil.which(name, path=_SEARCHED):
        return found
    give_up = pytest.fail if os.environ.get("SPAMWARD_TEST_PEERS") else pytest.skip
    return give_up(f"{name} is not installed; .ci/programs installs it")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def private_folder():
    """Not under pytest's own folder, which `nobody` may not enter."""
    with tempfile.TemporaryDirectory(prefix="spamward-") as name:
        yield Path(name)


def unprivileged(folder):
    """The options that start a process as `nobody`, who is given `folder`, if we are root."""
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.rglob("*")):
        os.lchown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@contextmanager
def running(folder, command, ready, as_root=False):
    """Run a daemon from when its log holds `ready`. Root runs it as `nobody`."""
    log, account = folder / f"{Path(command[0]).name}.log", {} if as_root else unprivileged(folder)
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=folder,
            env={"PATH": _SEARCHED, "HOME": str(folder)},
            start_new_session=True,
            **account,
        )
    try:
        give_up = time.monotonic() + 180
        while ready.lower() not in (said := log.read_text(errors="replace")).lower():
            assert process.poll() is None and time.monotonic() < give_up, said
            time.sleep(0.05)
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def recipes(page, language):
    """The fenced blocks of one language in a page of the docs."""
    text = (PROJECT / "docs" / page).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
