"""Damage training messages as an attacker would, so that no few words carry a verdict."""

import numpy as np
from numpy.typing import NDArray

from spamward.engine.features import Encoded, word_buckets
from spamward.engine.tokens import Indexes

_DAMAGED_SHARE = 0.5  # of messages
_MOST_LOST = 0.25  # of a damaged message's words
_SPLICED_SHARE = 0.15
_SENTENCE_WORDS = 5, 30
_SEGMENT_GAP = 1e5  # wider than any weight


def lose_strongest(
    batch: Encoded,
    is_spam: NDArray[np.bool_],
    weights: NDArray[np.float32],
    rng: np.random.Generator,
) -> None:
    """In some messages, turn the words that best show their class into unknown words."""
    bounds = batch.bounds[: 2 * batch.size + 1]
    lengths = np.diff(bounds)
    words = batch.items[: bounds[-1]]
    if not len(words):
        return
    shares = rng.uniform(0, _MOST_LOST, batch.size) * (rng.random(batch.size) < _DAMAGED_SHARE)
    # Rounding at random lets a short subject lose a word now and then.
    lost = (np.tile(shares, 2) * lengths + rng.random(len(lengths))).astype(np.intp)
    strength = weights[word_buckets(words)] * np.repeat(np.tile(2.0 * is_spam - 1, 2), lengths)
    # One sort ranks the words of every segment, strongest first.
    keys = np.repeat(np.arange(len(lengths)) * _SEGMENT_GAP, lengths) - strength
    first_kept = np.sort(keys).take(bounds[:-1] + lost, mode="clip")
    chosen = np.flatnonzero((keys < np.repeat(first_kept, lengths)) & (strength > 0))
    words[chosen] = rng.integers(0, 1 << 64, len(chosen), np.uint64)


def with_borrowed_sentences(
    data: Encoded, rows: Indexes, donors: Indexes, rng: np.random.Generator
) -> Encoded:
    """Select `rows`, and end some of them with a sentence from their donor, of the other class."""
    size, bounds = data.size, data.bounds
    segments = data.segments(rows)
    # Each segment is its own items and then a borrowed run, which is mostly empty.
    starts, ends = (np.repeat(edge[segments], 2) for edge in (bounds[:-1], bounds[1:]))
    ends[1::2] = starts[1::2]
    own = bounds[size + rows + 1] - bounds[size + rows]
    first, last = bounds[size + donors], bounds[size + donors + 1]
    lengths = np.minimum(rng.integers(*_SENTENCE_WORDS, len(rows)), np.minimum(last - first, own))
    lengths *= rng.random(len(rows)) < _SPLICED_SHARE
    after_prose = slice(2 * len(rows) + 1, 4 * len(rows), 2)
    starts[after_prose] = rng.integers(first, last - lengths + 1)
    ends[after_prose] = starts[after_prose] + lengths
    joined = data.cut(starts, ends)
    return Encoded(joined.items, joined.bounds[::2])
