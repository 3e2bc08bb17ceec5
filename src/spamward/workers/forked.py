"""Workers on this machine's cores. They are forked, and so share the memory of their jobs."""

import math
import os
import signal
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from spamward.errors import SpamwardError
from spamward.workers.team import Job, Promise, Team

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

# Work starts in this process. A small run then pays for no workers, and those of a large one
# inherit all that is loaded on first use.
_SECONDS_ALONE = 0.06
_inherited: list[Job] = []


class Forked(Team):
    def __init__(self, jobs: Sequence[Job], size: int) -> None:
        super().__init__(jobs)
        self.size = size
        self._seconds = 0.0
        self._pool: ProcessPoolExecutor | None = None

    def _submit(self, job: int, task: object) -> Promise:
        if not self._pool and self._seconds >= _SECONDS_ALONE:
            try:
                self._pool = _start(self.jobs, self.size)
            except OSError, NotImplementedError:  # a container may forbid processes or semaphores
                self._seconds = -math.inf
        if self._pool:
            with _watching():
                return self._pool.submit(_do, job, task)
        began = time.perf_counter()
        kept = super()._submit(job, task)
        self._seconds += time.perf_counter() - began
        return kept

    def _result(self, promise: Promise) -> Any:
        if not self._pool:
            return promise.result()
        with _watching():
            return promise.result()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _start(jobs: Sequence[Job], size: int) -> ProcessPoolExecutor:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(size, get_context("fork"), _begin, (jobs,))
    # Ctrl-C is the parent's to answer, so it stays blocked in the workers from their birth.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        # Python warns of other threads' locks, such as a progress bar's. No job takes one.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pool.submit(int)
    except OSError:
        pool.kill_workers()
        raise
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
    return pool


@contextmanager
def _watching() -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield
    except BrokenExecutor as error:
        raise SpamwardError("a worker was killed; if memory ran out, use fewer workers") from error


def _begin(jobs: Sequence[Job]) -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=end_with_parent, daemon=True).start()
    _inherited[:] = jobs


def _do(job: int, task: object) -> object:
    return _inherited[job](task)
