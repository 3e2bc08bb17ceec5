"""Totals over all workers, in memory that they share. They outlive any one worker."""

import mmap
from bisect import bisect_left
from collections.abc import Iterator
from itertools import product

PROTOCOLS = "spamd", "milter", "http"
VERDICTS = "spam", "unsure", "ham", "unscanned"
REFUSALS = "forbidden", "malformed", "too_large", "timeout", "busy"
SECONDS = 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5, 10.0, float("inf")
KEYS: tuple[tuple[str, ...], ...] = (
    *product(["messages"], PROTOCOLS, VERDICTS),
    *product(["refused"], PROTOCOLS, REFUSALS),
    *product(["corrections"], ("spam", "ham", "sent", "forget")),
    *product(["judged_within"], map(str, SECONDS)),  # each bucket alone, not cumulative
    ("judging_seconds",),
    ("worker_restarts",),
)
_PLACES = {key: at for at, key in enumerate(KEYS)}
_FIRST_BUCKET = _PLACES["judged_within", str(SECONDS[0])]


class Counters:
    """Each process adds to a row of its own, so no lock is needed. Make it before forking."""

    def __init__(self, rows: int = 1) -> None:
        self._cells = memoryview(mmap.mmap(-1, 8 * rows * len(KEYS))).cast("d")
        self._start = 0

    def use_row(self, row: int) -> None:
        self._start = row * len(KEYS)

    def add(self, *key: str, amount: float = 1) -> None:
        """Count one of KEYS, as in `add("refused", "http", "too_large")`."""
        self._cells[self._start + _PLACES[key]] += amount

    def add_duration(self, seconds: float) -> None:
        self._cells[self._start + _FIRST_BUCKET + bisect_left(SECONDS, seconds)] += 1
        self.add("judging_seconds", amount=seconds)

    def total(self, *key: str) -> float:
        return sum(self._cells[_PLACES[key] :: len(KEYS)])

    def totals(self, name: str) -> Iterator[tuple[tuple[str, ...], float]]:
        """The rest of each key that starts with `name`, and its total."""
        return ((key[1:], self.total(*key)) for key in KEYS if key[0] == name)
