"""Hand out a stream of tasks, and collect the results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

# A job holds what its tasks share, such as a model. It reaches each worker once.
type Job = Callable[[Any], Any]
_TASKS_AHEAD = 3  # for each worker: enough that none waits, and so few that memory stays flat


class Promise(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Any: ...


class Kept(NamedTuple):
    """The result of a task that was done in this process."""

    value: Any

    def done(self) -> bool:
        return True

    def result(self) -> Any:
        return self.value


class Team:
    """This process alone. A subclass has workers, which hold `jobs`."""

    size = 1

    def __init__(self, jobs: Sequence[Job] = ()) -> None:
        self.jobs = jobs

    def map[T, R](
        self, job: Callable[[T], R], tasks: Iterable[T], stays: Callable[[T], bool] | None = None
    ) -> Iterator[R]:
        """As the built-in. Work is done here if workers lack the job, or if its task `stays`."""
        pending: deque[Promise] = deque()
        for task in tasks:
            if job not in self.jobs or (stays and stays(task)):
                pending.append(Kept(job(task)))
            else:
                pending.append(self._submit(self.jobs.index(job), task))
            while pending and (pending[0].done() or len(pending) > _TASKS_AHEAD * self.size):
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def _submit(self, job: int, task: object) -> Promise:
        return Kept(self.jobs[job](task))

    def _result(self, promise: Promise) -> Any:
        return promise.result()

    def close(self) -> None:
        """Let the workers go."""
