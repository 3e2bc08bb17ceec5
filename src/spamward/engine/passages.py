"""Prose a passage at a time: none may outvote the rest, and padding may not drown one."""

import numpy as np
from numpy.typing import NDArray

from spamward.engine import features
from spamward.engine.features import PROSE, Bag, Encoded
from spamward.engine.tokens import Indexes

LONG_WORDS = 400
_VOTING_WORDS = 20
_WINDOW_WORDS = 20, 60, 180


def damping(
    data: Encoded, bag: Bag, values: NDArray[np.float32], bound: float
) -> NDArray[np.float32]:
    """A factor for each value, under which no twenty words of prose sum to more than `bound`.

    One added sentence then moves a score only so far, however well its words are chosen.
    """
    runs, own = _runs(data, bag)
    sums = np.bincount(runs, values[own]) / bound
    factors = np.ones(len(values), np.float32)
    factors[own] = (1 / np.sqrt(1 + sums * sums)).astype(np.float32).take(runs)
    return factors


def _runs(data: Encoded, bag: Bag) -> tuple[Indexes, slice]:
    """The run in which each feature of the prose first stands, and those features' place."""
    prose = slice(PROSE * data.size, (PROSE + 1) * data.size + 1)
    words, edges = data.bounds[prose], bag.bounds[prose]
    counts = (words[1:] - words[:-1]) // _VOTING_WORDS + 1
    shifts = (counts.cumsum() - counts) * _VOTING_WORDS - words[:-1]
    own = slice(edges[0], edges[-1])
    return (bag.places[own] + (2 * shifts).repeat(bag.counts[prose][:-1])) // (
        2 * _VOTING_WORDS
    ), own


def long_rows(data: Encoded) -> Indexes:
    edges = data.bounds[PROSE * data.size : (PROSE + 1) * data.size + 1]
    return (edges[1:] - edges[:-1] >= LONG_WORDS).nonzero()[0]


def worst(
    data: Encoded, bag: Bag, values: NDArray[np.float32], rows: Indexes
) -> tuple[Encoded, Indexes]:
    """Long `rows` with their prose cut down to its most spam-like window, and where each starts.

    `values` holds the weight of each feature in `bag`. A repeated word counts only where it first
    stands, so filler cannot pose as the passage by repeating itself.
    """
    segments = data.segments(rows)
    starts, ends = data.bounds[segments], data.bounds[segments + 1]
    prose = slice(PROSE * len(rows), (PROSE + 1) * len(rows))
    for at in range(prose.start, prose.stop):
        own = slice(*bag.bounds[segments[at] : segments[at] + 2])
        words = (bag.places[own] >> 1) - (starts[at] - 1)
        totals = np.bincount(words, values[own], ends[at] - starts[at] + 1).cumsum()
        windows = []
        for size in _WINDOW_WORDS:
            sums = totals[size:] - totals[:-size]
            first = sums.argmax()
            windows.append((sums[first] * features.prose_scale(size), starts[at] + first, size))
        _, start, size = max(windows)
        starts[at], ends[at] = start, start + size
    return data.cut(starts, ends), starts[prose]


def worst_of_all(data: Encoded, rows: Indexes, weigh: features.Weigh) -> Encoded:
    """As `worst`, for any number of rows."""
    parts = [
        worst(batch, bag, weigh(batch, bag), np.arange(batch.size))[0]
        for _, batch, bag in features.bags(data, rows)
    ]
    return features.concatenate(parts) if parts else data.select(rows)
