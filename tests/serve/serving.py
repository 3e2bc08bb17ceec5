"""A running `spamward serve`, and plain clients for it."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

SPAM = (
    b"From: Barrister <claims@lawchambers.example>\nSubject: URGENT: unclaimed inheritance\n\n"
    b"Dear beneficiary, my late client left 12 million dollars. Kindly send your full name and "
    b"bank details so that the funds can be transferred to you as next of kin.\n"
)
HAM = (
    b"From: Ana <ana@example.org>\nSubject: Re: notes from Tuesday\n\n"
    b"Thanks, I fixed the parser bug we talked about. Shall we go over the patch on Friday?\n"
)


def until(condition, seconds=30):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return found


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log
        until(lambda: process.poll() is not None or "ready" in log.read_text())
        found = re.findall(r"(\w+) at \S+:(\d+)", log.read_text())
        self.ports = {name: int(port) for name, port in found}

    def workers(self):
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))

    def connect(self, door):
        return socket.create_connection(("127.0.0.1", self.ports[door]), 20)

    def exchange(self, door, data):
        with self.connect(door) as client, client.makefile("rb") as replies:
            client.sendall(data)
            client.shutdown(socket.SHUT_WR)
            return replies.read()

    def http(self, path, body=None, **headers):
        """The status and the answer, parsed if it is JSON."""
        with closing(http.client.HTTPConnection("127.0.0.1", self.ports["http"], 60)) as client:
            names = {name.replace("_", "-"): value for name, value in headers.items()}
            client.request("GET" if body is None else "POST", path, body, names)
            reply = client.getresponse()
            content = reply.read()
        is_json = "json" in reply.headers["Content-Type"]
        return reply.status, json.loads(content) if is_json else content.decode()


@contextmanager
def serving(folder, *flags, **variables):
    log = folder / "serve.log"
    doors = "--spamd", "0", "--milter", "0", "--http", "0", "--workers", "2"
    with log.open("w") as errors:
        process = subprocess.Popen(
            [sys.executable, "-m", "spamward", "serve", *doors, *map(str, flags)],
            stderr=errors,
            env={**os.environ, "SPAMWARD_HOME": str(folder / "spamward-home"), **variables},
            start_new_session=True,
        )
    try:
        yield Server(process, log)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
