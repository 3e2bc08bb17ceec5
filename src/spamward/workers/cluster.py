"""The workers of a Dask cluster. The scheduler has a lost worker's tasks done again."""

import warnings
import zlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from spamward import __version__, extra
from spamward.errors import InputError, SpamwardError
from spamward.workers.team import Job, Promise, Team

with extra.required("dask"):
    import cloudpickle
    import distributed

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60  # how long a cluster may be without workers


class _Parcel:
    """Jobs on their way. A worker unpacks its copy once, and Dask frees it when the run ends."""

    def __init__(self, packed: bytes, version: str) -> None:
        self._packed, self._version = packed, version

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return _Parcel, (self._packed, self._version)

    @cached_property
    def jobs(self) -> Sequence[Job]:
        if self._version != __version__:
            raise SpamwardError(f"a worker has spamward {__version__}, not {self._version}")
        try:
            jobs: Sequence[Job] = cloudpickle.loads(zlib.decompress(self._packed))
        except ImportError as error:
            raise SpamwardError(f"a worker cannot import {error.name}; install it there") from None
        return jobs


def _do(parcel: _Parcel, job: int, task: bytes) -> object:
    return parcel.jobs[job](cloudpickle.loads(task))


class _Client(distributed.Client):  # type: ignore[misc]
    def start(self, **options: Any) -> None:
        """One that failed to connect is otherwise closed by the collector, which can hang."""
        try:
            super().start(**options)
        except BaseException:
            self.close()
            raise


class Cluster(Team):
    def __init__(self, jobs: Sequence[Job], address: str) -> None:
        super().__init__(jobs)
        self._address = address
        try:
            packed = zlib.compress(cloudpickle.dumps(jobs), 1)
        except Exception as error:  # a target of the user's may hold anything
            raise InputError(f"this work cannot be sent to a cluster: {error}") from error
        try:
            if not address.strip():  # Dask would start a cluster of its own
                raise ValueError("the address is empty")
            self._client = _Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise SpamwardError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._await_workers()
            # As a task, since scattered data is gone for good with the workers that held it.
            self._parcel = self._task(_Parcel, packed, __version__)
        except BaseException:
            self.close()
            raise

    def _await_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, _WORKER_SECONDS)
            self.size = max(sum(self._client.nthreads().values()), 1)
        except (OSError, RuntimeError) as error:
            raise SpamwardError(f"the cluster at {self._address} has no workers") from error

    def _task(self, *call: Any) -> Any:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            try:
                return self._client.submit(*call, pure=False)
            except Exception as error:
                raise self._failure(error) from error

    def _submit(self, job: int, task: object) -> Promise:
        # As bytes, or Dask would search every message for tasks and keys.
        promise: Promise = self._task(_do, self._parcel, job, cloudpickle.dumps(task))
        return promise

    def _result(self, promise: Any) -> Any:
        try:
            while not promise.done():
                try:
                    promise.exception(timeout=1)
                except TimeoutError:
                    self._await_workers()
            return promise.result()
        except SpamwardError:
            raise
        except Exception as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> SpamwardError:
        cause = f"{type(error).__name__}: {error}"
        return SpamwardError(f"the cluster at {self._address} failed ({cause})")

    def close(self) -> None:
        self._client.close()
