"""What a protocol asks of its worker: verdicts, corrections, limits and counters."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from ipaddress import IPv6Address, ip_address
from threading import Thread
from typing import NamedTuple

from spamward.engine import verdict
from spamward.engine.verdict import Result
from spamward.errors import InputError
from spamward.filter import Filter
from spamward.mail import batches, inputs
from spamward.mail.item import Item, Label
from spamward.serve import follower
from spamward.serve.counters import Counters
from spamward.serve.filters import Filters
from spamward.serve.options import Options

LARGE_BYTES = 256 << 10  # a message above this is judged in a thread, so that others go on
_log = logging.getLogger(__name__)


class _Request(NamedTuple):
    raw: bytes
    user: str | None
    protocol: str
    since: float
    reply: Callable[[Result], None]


class Service:
    """One worker's filter. Call it only from the event loop's thread."""

    def __init__(self, options: Options, counters: Counters | None = None) -> None:
        self.options = options
        self.counters = counters or Counters()
        self._filters = Filters(options.model)
        self._waiting: list[_Request] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._large, self._teacher = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def judge(self, raw: bytes, user: str | None, protocol: str) -> asyncio.Future[Result]:
        """The verdict that `scan` gives, counted under `protocol`.

        It never fails: a message that cannot be judged has a Result with an `error`. All that is
        asked in one turn of the loop is judged as a batch, which is many times faster.
        """
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self.submit(raw, user, protocol, partial(_resolve, future))
        return future

    def submit(
        self, raw: bytes, user: str | None, protocol: str, reply: Callable[[Result], None]
    ) -> None:
        """As `judge`, with a callback, which saves a turn of the loop."""
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._judge_waiting)
        self._waiting.append(_Request(raw, user, protocol, time.monotonic(), reply))

    async def learn(self, raw: bytes, label: Label | None, user: str | None) -> str:
        """Store a correction, or with no label forget one. With no user it is for everyone.

        Returns `added`, `relabelled`, `known`, `forgotten` or `unknown`. Every later verdict, from
        any worker, takes it in. Raises InputError if the message cannot be learned or
        `options.learns` is off, and StoreError if it cannot be kept.
        """
        if not self.options.learns:
            raise InputError("this server was started with --no-learn")
        if not raw or raw.isspace():
            raise InputError("the message is empty")
        await self._filters.get(None)
        taught, item = self._filters.to_teach(user), Item("", raw, label)
        loop = asyncio.get_running_loop()
        (outcome,) = await loop.run_in_executor(
            self._teacher, taught.store_items, [item], inputs.refuse
        )
        if outcome not in ("known", "unknown"):
            self.counters.add("corrections", label or "forget")
        return outcome

    async def filter(self, user: str | None = None) -> Filter:
        """The user's filter as it is now, for work beyond a verdict. Do not teach or change it."""
        return await self._filters.get(user)

    def follow_database(self) -> None:
        """One worker does this for all."""
        Thread(target=follower.follow, args=[self._filters.site], daemon=True).start()

    def admits(self, peer: object) -> bool:
        """Whether a socket's `peername` is on this host or in the allow list."""
        if not isinstance(peer, tuple) or peer[0] == "127.0.0.1":
            return peer is not None
        address = ip_address(peer[0])
        if isinstance(address, IPv6Address):
            address = address.ipv4_mapped or address
        return address.is_loopback or any(address in network for network in self.options.allow)

    def _judge_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        found = {user: self._filters.at_once(user) for user in {each.user for each in waiting}}
        by_filter: dict[Filter, list[_Request]] = {}
        for request in waiting:
            if (current := found[request.user]) and len(request.raw) <= LARGE_BYTES:
                by_filter.setdefault(current, []).append(request)
            else:
                task = asyncio.create_task(self._judge_later(request))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
        for current, requests in by_filter.items():
            for batch in batches.of(requests, lambda request: batches.chars_in(request.raw)):
                for request, result in zip(batch, _results(current, batch), strict=True):
                    self._answer(request, result)

    async def _judge_later(self, request: _Request) -> None:
        work = partial(_results, await self._filters.get(request.user), [request])
        if len(request.raw) <= LARGE_BYTES:
            (result,) = work()
        else:
            (result,) = await asyncio.get_running_loop().run_in_executor(self._large, work)
        self._answer(request, result)

    def _answer(self, request: _Request, result: Result) -> None:
        seconds = time.monotonic() - request.since
        said = verdict.said(result)
        self.counters.add("messages", request.protocol, said)
        self.counters.add_duration(seconds)
        if result.error or self.options.logs_verdicts:
            facts = request.protocol, said, result.points, len(request.raw), seconds * 1000
            _log.info("%s: %s, %.1f points, %d bytes, %.1f ms", *facts)
        try:
            request.reply(result)
        except Exception as error:  # the rest of the batch is still owed its answers
            _log.error("%s: could not answer: %s", request.protocol, type(error).__name__)


def _results(current: Filter, batch: list[_Request]) -> list[Result]:
    try:
        return current.scan_batch([Item("", request.raw) for request in batch])
    except BaseException as error:  # a panic in a compiled library is no Exception
        if len(batch) > 1:
            return [_results(current, [request])[0] for request in batch]
        _log.error("could not judge a message: %s", type(error).__name__)  # its text may be mail
        return [verdict.unread("", f"could not be judged ({type(error).__name__})")]


def _resolve(future: asyncio.Future[Result], result: Result) -> None:
    if not future.cancelled():
        future.set_result(result)
