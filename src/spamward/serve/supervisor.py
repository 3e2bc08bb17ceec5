"""Fork the workers, replace any that dies, and stop them gently."""

import asyncio
import gc
import logging
import os
import resource
import signal
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from spamward.serve.connections import MOST_OPEN, Connection, Pool
from spamward.serve.service import Service

Door = tuple[socket.socket, Callable[[Pool], Connection]]
_ENDING = signal.SIGTERM, signal.SIGINT
_SHORTEST_LIFE = 1.0  # seconds; a worker that dies at once is not replaced at once
_log = logging.getLogger(__name__)


def run(doors: Sequence[Door], service: Service, ready: Callable[[], None]) -> None:
    """Serve until SIGTERM or SIGINT."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(2 * MOST_OPEN, hard)), hard))
    awaited = {*_ENDING, signal.SIGCHLD}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    # Workers stop when this pipe closes, which it does however the supervisor ends.
    lifeline, held = os.pipe()
    gc.freeze()  # or each worker's collector would touch, and so copy, every shared page

    def fork(row: int) -> int:
        if pid := os.fork():
            return pid
        os.close(held)
        service.counters.use_row(row)
        if row == 1:
            service.follow_database()
        _work(doors, service, lifeline)

    workers = {fork(row): (row, time.monotonic()) for row in range(1, service.options.workers + 1)}
    ready()
    while signal.sigwait(awaited) == signal.SIGCHLD:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            row, born = workers.pop(ended[0])
            _log.error("replacing a worker that ended with %d", os.waitstatus_to_exitcode(ended[1]))
            service.counters.add("worker_restarts")
            time.sleep(max(born + _SHORTEST_LIFE - time.monotonic(), 0))
            workers[fork(row)] = row, time.monotonic()
    os.close(held)
    for listener, _ in doors:
        listener.close()
    for pid in workers:
        os.waitpid(pid, 0)


def _work(doors: Sequence[Door], service: Service, lifeline: int) -> NoReturn:
    """The signals that end the supervisor stay blocked here, as a group may be sent them."""

    async def serve() -> None:
        loop, pool = asyncio.get_running_loop(), Pool(service)

        def stop() -> None:
            loop.remove_reader(lifeline)
            pool.stop()

        for listener, kind in doors:
            await pool.accept(listener, kind)
        loop.add_reader(lifeline, stop)
        await pool.run()

    try:
        # uvloop accepts a connection at a time, which halves spamd's rate by breaking up batches.
        asyncio.new_event_loop().run_until_complete(serve())
    except BaseException:
        _log.exception("a worker failed")
        os._exit(1)
    os._exit(0)
