"""How a run tells its caller where it is."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext

Advance = Callable[[float], None]
Progress = Callable[[str, float], AbstractContextManager[Advance]]  # a stage's name and its total


def silent(doing: str, total: float) -> AbstractContextManager[Advance]:
    return nullcontext(lambda _: None)


def in_groups[T](items: Sequence[T], size: int, advance: Advance) -> Iterator[Sequence[T]]:
    """Advances by 1 in all."""
    for start in range(0, len(items), size):
        yield (some := items[start : start + size])
        advance(len(some) / len(items))
