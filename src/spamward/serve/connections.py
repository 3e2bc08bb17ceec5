"""What every protocol's connections share: a deadline, a cap on their number, and on memory."""

import asyncio
import socket
import time
from collections.abc import Callable
from typing import ClassVar, cast

from spamward.serve.service import Service

MOST_OPEN = 2_000  # in one worker
_MOST_HELD_BYTES = 256 << 20
_ALWAYS_HELD_BYTES = 256 << 10  # so that ordinary mail is scanned while large mail fills the rest
_SWEEP_SECONDS = 0.1


class Pool:
    """The open connections of one worker, oldest first."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.open: dict[Connection, None] = {}
        self.held_bytes = 0
        self.is_stopping = False
        self._servers: list[asyncio.Server] = []

    async def accept(self, listener: socket.socket, kind: Callable[[Pool], Connection]) -> None:
        loop = asyncio.get_running_loop()
        self._servers.append(
            await loop.create_server(lambda: kind(self), sock=listener, backlog=1024)
        )

    async def run(self) -> None:
        """Enforce the deadlines until `stop` has been called and the mail in hand is finished."""
        while self.open or not self.is_stopping:
            await asyncio.sleep(_SWEEP_SECONDS)
            now = time.monotonic()
            for each in list(self.open):
                if now > each.deadline:
                    each.drop("" if each.is_idle else "timeout")
                elif self.is_stopping and each.is_idle:
                    each.transport.close()

    def stop(self) -> None:
        self.is_stopping = True
        for server in self._servers:
            server.close()
        last = time.monotonic() + self.service.options.timeout
        for each in self.open:
            each.deadline = min(each.deadline, last)


class Connection(asyncio.Protocol):
    protocol: ClassVar[str]
    checks_peer: ClassVar[bool] = True
    transport: asyncio.Transport
    deadline: float

    def __init__(self, pool: Pool) -> None:
        self.pool, self.service = pool, pool.service
        self._held = 0

    @property
    def is_idle(self) -> bool:
        """Between messages, when closing costs the client nothing."""
        return False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.allow(self.service.options.timeout)
        if self.checks_peer and not self.service.admits(transport.get_extra_info("peername")):
            self.drop("forbidden")
            return
        if len(self.pool.open) >= MOST_OPEN:  # or clients that say nothing would shut others out
            next(iter(self.pool.open)).drop("busy")
        self.pool.open[self] = None

    def connection_lost(self, exc: Exception | None) -> None:
        self.pool.open.pop(self, None)
        self.release()

    def allow(self, seconds: float) -> None:
        if not self.pool.is_stopping or not hasattr(self, "deadline"):
            self.deadline = time.monotonic() + seconds

    def drop(self, cause: str) -> None:
        if cause:
            self.count_refusal(cause)
        self.pool.open.pop(self, None)
        self.transport.abort()

    def count_refusal(self, cause: str) -> None:
        self.service.counters.add("refused", self.protocol, cause)

    def hold(self, size: int) -> bool:
        """Whether the message in hand may grow by `size` bytes."""
        total = self._held + size
        if total > self.service.options.message_bytes:
            self.count_refusal("too_large")
        elif total > _ALWAYS_HELD_BYTES and self.pool.held_bytes + size > _MOST_HELD_BYTES:
            self.count_refusal("busy")
        else:
            self._held = total
            self.pool.held_bytes += size
            return True
        return False

    def release(self) -> None:
        self.pool.held_bytes -= self._held
        self._held = 0
