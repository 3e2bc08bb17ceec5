"""Find the most spam-like passage of a long message, so that padding cannot drown it."""

import numpy as np
from numpy.typing import NDArray

from spamward.engine import features
from spamward.engine.features import PROSE, Bag, Encoded
from spamward.engine.tokens import Indexes

LONG_WORDS = 400
_WORD_COST = 0.1  # of a typical weight: keeps a passage from running on through neutral filler


def long_rows(data: Encoded) -> Indexes:
    words = np.diff(data.bounds[PROSE * data.size : (PROSE + 1) * data.size + 1])
    return np.flatnonzero(words >= LONG_WORDS)


def worst(
    data: Encoded, bag: Bag, values: NDArray[np.number], rows: Indexes
) -> tuple[Encoded, Indexes]:
    """`rows` with their prose cut down to the passage of greatest weight, and where each starts.

    `values` holds the weight of each feature in `bag`. A repeated word counts only where it first
    stands, so filler cannot pose as the passage by repeating itself.
    """
    segments = data.segments(rows)
    starts, ends = data.bounds[segments], data.bounds[segments + 1]
    for at in range(PROSE * len(rows), (PROSE + 1) * len(rows)):
        own = slice(*bag.bounds[segments[at] : segments[at] + 2])
        weights = values[own].astype(np.float64)
        words = (bag.places[own] >> 1) - starts[at]
        gains = np.bincount(words + 1, weights, ends[at] - starts[at] + 1)
        gains -= _WORD_COST * np.abs(weights).mean()
        totals = gains.cumsum()
        end = (totals - np.minimum.accumulate(totals)).argmax()
        starts[at], ends[at] = starts[at] + totals[: end + 1].argmin(), starts[at] + end
    return data.cut(starts, ends), starts[PROSE * len(rows) : (PROSE + 1) * len(rows)]


def worst_of_all(data: Encoded, rows: Indexes, weights: NDArray[np.number]) -> Encoded:
    """As `worst`, for any number of rows."""
    parts = [
        worst(data.select(some), bag, weights[bag.buckets], np.arange(len(some)))[0]
        for some, bag in features.bags(data, rows)
    ]
    return features.concatenate(parts) if parts else data.select(rows)
