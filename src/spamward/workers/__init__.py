"""Where work is done: in this process, on this machine's other cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

from spamward.errors import InputError
from spamward.workers.team import Job, Team

__all__ = ["ALONE", "Job", "Team", "Workers"]


class Workers(NamedTuple):
    processes: int = 1
    scheduler: str | None = None  # a Dask scheduler's address, which overrides `processes`

    def team(self, *jobs: Job) -> closing[Team]:
        """Workers that each hold a copy of these jobs, as they are now."""
        if self.scheduler is not None:
            from spamward.workers.cluster import Cluster

            return closing(Cluster(jobs, self.scheduler))
        if self.processes < 1:
            raise InputError(f"workers must be 1 or more, not {self.processes}")
        if self.processes == 1:
            return closing(Team())
        from spamward.workers.forked import Forked

        return closing(Forked(jobs, self.processes))

    def map[T, R](
        self, job: Callable[[T], R], tasks: Iterable[T], stays: Callable[[T], bool] | None = None
    ) -> Iterator[R]:
        """As `Team.map`, on a team that lasts as long as the tasks."""
        with self.team(job) as team:
            yield from team.map(job, tasks, stays)


ALONE = Workers()
