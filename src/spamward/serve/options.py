"""What the admin chose for one run of the servers, and the limits that every protocol keeps."""

from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import NamedTuple

from spamward.engine.verdict import Result
from spamward.mail import limits


class Options(NamedTuple):
    model: Path | None = None
    workers: int = 1
    allow: tuple[IPv4Network | IPv6Network, ...] = ()  # clients, besides those on this host
    token: str | None = None  # never None when HTTP listens beyond loopback
    http_hosts: tuple[str, ...] = ()  # more names that a Host header may give, in lower case
    learns: bool = True
    rejects_at: float | None = None  # points; None tags and never rejects
    message_bytes: int = limits.MESSAGE_BYTES
    timeout: float = 30.0  # seconds for a request to arrive, and for its answer to be taken
    logs_verdicts: bool = False

    def rejects(self, result: Result) -> bool:
        return self.rejects_at is not None and result.points >= self.rejects_at
