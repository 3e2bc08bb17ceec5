"""Mail a batch at a time, which keeps each stage's code and arrays in the processor's cache."""

import time
from collections.abc import Callable, Iterable, Iterator

from spamward.mail import inputs
from spamward.mail.inputs import Read
from spamward.mail.item import Item
from spamward.workers import ALONE, Workers

MESSAGES = 128
_CHARS = 150_000
_SECONDS = 0.2
_BULKY_BYTES = 2 << 20  # mostly attachments, which take longer to send than to pass over


def of[T](
    stream: Iterable[T], chars: Callable[[T], int], first: int = MESSAGES
) -> Iterator[list[T]]:
    """A small `first` batch, and a limit on how long one is held, keep results flowing."""
    batch: list[T] = []
    size, due = 0, time.monotonic() + _SECONDS
    for one in stream:
        batch.append(one)
        size += chars(one)
        if len(batch) >= first or size >= _CHARS or time.monotonic() > due:
            yield batch
            batch, size, first = [], 0, MESSAGES
            due = time.monotonic() + _SECONDS
    if batch:
        yield batch


def chars_in(raw: bytes) -> int:
    """A guess at how much text a message has, before it is parsed."""
    return len(raw) // 3


def through[R](
    job: Callable[[list[Item]], R], items: Iterable[Item], workers: Workers = ALONE
) -> Iterator[R]:
    """What `job` makes of each batch, in order."""
    return workers.map(job, of(items, lambda item: chars_in(item.raw), first=1), _is_bulky)


def each[R](
    job: Callable[[Read], R],
    items: Iterable[Item],
    report: Callable[[Item], None],
    workers: Workers = ALONE,
) -> Iterator[R]:
    """What `job` makes of each message that can be read. The rest go to `report`."""

    def of_batch(batch: list[Item]) -> tuple[list[R], list[Item]]:
        unreadable: list[Item] = []
        return list(map(job, inputs.readable(batch, unreadable.append))), unreadable

    for results, unreadable in through(of_batch, items, workers):
        for item in unreadable:
            report(item)
        yield from results


def _is_bulky(batch: list[Item]) -> bool:
    return len(batch[-1].raw) > _BULKY_BYTES
