"""From evidence to positions in the model's table of weights.

A message has four fields: heading, prose, facts and signs. A feature counts once in its field,
and the fields are scaled apart, so a long text cannot drown the subject or the sender. For n
messages, segment `field * n + i` is that field of message i.

Stored models depend on every position. New kinds of feature go after the present ones.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from spamward.engine.evidence import Evidence
from spamward.engine.tokens import Hashes, Indexes, Tokens, tokenize
from spamward.mail import batches

HEADING, PROSE, FACTS, SIGNS = range(4)
_WORD_BITS, _FACT_BITS = 22, 18
FIRST_FACT = 1 << _WORD_BITS
FIRST_SIGNAL = FIRST_FACT + (1 << _FACT_BITS)
TABLE_SIZE = FIRST_SIGNAL + 256

# A sort key is segment, bucket and place, from the top bit down.
_PLACE_BITS, _BUCKET_BITS = 24, 23
PAIR_MIX = np.uint64(0xD6E8FEB86659FD93)
# A field of k features is scaled by gain / sqrt(k + slack). Signs are not scaled.
_GAIN = np.array([[0.7], [1.0], [0.5], [1.0]])
_SLACK = np.array([[10.0], [40.0], [4.0], [1.0]])
_IS_SCALED = np.array([[1], [1], [1], [0]])

_LEARNED_CHARS = 10_000


class Encoded(NamedTuple):
    """Messages as sequences, segment by segment: word hashes, then buckets of facts and signs."""

    items: Hashes
    bounds: Indexes

    @property
    def size(self) -> int:
        return (len(self.bounds) - 1) // 4

    def segments(self, rows: Indexes) -> Indexes:
        return (np.arange(4)[:, None] * self.size + rows).ravel()

    def select(self, rows: Indexes) -> Encoded:
        segments = self.segments(rows)
        return self.cut(self.bounds[segments], self.bounds[segments + 1])

    def cut(self, starts: Indexes, ends: Indexes) -> Encoded:
        """Make a segment of each run of items."""
        bounds = np.concatenate(([0], np.cumsum(ends - starts)))
        picks = np.repeat(starts - bounds[:-1], ends - starts) + np.arange(bounds[-1])
        return Encoded(self.items[picks], bounds)


class Bag(NamedTuple):
    """The distinct features of each segment."""

    buckets: Indexes
    places: Indexes  # twice the index of the item where it first stands, plus one for a pair
    bounds: Indexes
    counts: Indexes  # for each segment, as are the scales
    scales: NDArray[np.float64]

    def sum_by_message(self, values: NDArray[np.number]) -> NDArray[np.float64]:
        """Add up one value for each feature, scaled by its field."""
        sums, is_filled = np.zeros(len(self.counts)), self.counts > 0
        sums[is_filled] = np.add.reduceat(values, self.bounds[:-1][is_filled], dtype=np.float64)
        totals: NDArray[np.float64] = (sums * self.scales).reshape(4, -1).sum(axis=0)
        return totals

    def spread(self, by_message: NDArray[np.floating]) -> NDArray[np.float32]:
        """One value for each message, repeated for each of its features and scaled by its field."""
        by_segment = by_message * self.scales.reshape(4, -1)
        values: NDArray[np.float32] = by_segment.astype(np.float32).repeat(self.counts)
        return values


Weigh = Callable[[Encoded, Bag], NDArray[np.float32]]  # a model's value for each feature


def prose_scale(words: int) -> float:
    """The scale of prose whose words, and so whose pairs, all differ."""
    return float(_GAIN[PROSE, 0] / (2 * words + _SLACK[PROSE, 0]) ** 0.5)


def encode(batch: Sequence[Evidence]) -> tuple[Encoded, Tokens]:
    tokens = tokenize([each.heading for each in batch] + [each.prose for each in batch])
    mask = (1 << _FACT_BITS) - 1
    named = [
        FIRST_FACT + (crc32(fact.encode(errors="replace")) & mask)
        for each in batch
        for fact in each.facts
    ]
    named += [FIRST_SIGNAL + signal.position for each in batch for signal, _ in each.signs]
    counts = [len(each.facts) for each in batch] + [len(each.signs) for each in batch]
    items = np.concatenate((tokens.hashes, np.array(named, np.uint64)))
    bounds = np.concatenate((tokens.bounds, tokens.bounds[-1] + np.cumsum(counts, dtype=np.intp)))
    return Encoded(items, bounds), tokens


def concatenate(parts: Sequence[Encoded]) -> Encoded:
    items, lengths = [], []
    for field in range(4):
        for part in parts:
            bounds = part.bounds[field * part.size : (field + 1) * part.size + 1]
            items.append(part.items[bounds[0] : bounds[-1]])
            lengths.append(np.diff(bounds))
    return Encoded(np.concatenate(items), np.concatenate(([0], np.cumsum(np.concatenate(lengths)))))


def as_bytes(data: Encoded) -> Iterator[bytes]:
    """Each message as the lengths of its fields, and then their items."""
    for row in range(data.size):
        items, bounds = data.select(np.array([row]))
        yield np.diff(bounds).tobytes() + items.tobytes()


def from_bytes(messages: Sequence[bytes]) -> Encoded:
    """Undo `as_bytes`."""
    flat = np.frombuffer(b"".join(messages), np.uint64)
    heads = np.cumsum([0, *map(len, messages[:-1])]) // flat.itemsize
    lengths = flat[heads + np.arange(4)[:, None]].astype(np.intp)
    ends = heads + 4 + lengths.cumsum(axis=0)
    return Encoded(flat, heads).cut((ends - lengths).ravel(), ends.ravel())


def word_buckets(hashes: Hashes) -> Hashes:
    return hashes >> np.uint64(64 - _WORD_BITS)


def bag(encoded: Encoded) -> Bag:
    """Words, neighbouring pairs of words, facts and signs, each once in its segment."""
    items, bounds = encoded
    text_ends = bounds[1 : 2 * encoded.size + 1]
    words = items[: text_ends[-1]]
    pairs = words * PAIR_MIX
    pairs[:-1] += words[1:]
    last = text_ends[text_ends > 0] - 1
    pairs[last] = words[last]  # a segment's last word starts no pair, and so repeats itself

    first_keys = np.arange(len(bounds), dtype=np.uint64) << np.uint64(_PLACE_BITS + _BUCKET_BITS)
    base = first_keys[:-1].repeat(bounds[1:] - bounds[:-1])
    base += np.arange(0, 2 * len(items), 2, dtype=np.uint64)
    keys = np.concatenate((word_buckets(words), items[len(words) :], word_buckets(pairs)))
    keys <<= np.uint64(_PLACE_BITS)
    keys[: len(items)] += base
    keys[len(items) :] += base[: len(words)] + np.uint64(1)
    keys.sort()

    features = keys >> np.uint64(_PLACE_BITS)
    is_first = np.ones(len(keys), bool)
    np.not_equal(features[1:], features[:-1], out=is_first[1:])
    keys = keys.compress(is_first)
    starts = keys.searchsorted(first_keys)
    counts = starts[1:] - starts[:-1]
    signed = keys.view(np.int64)
    return Bag(
        (signed >> _PLACE_BITS) & ((1 << _BUCKET_BITS) - 1),
        signed & ((1 << _PLACE_BITS) - 1),
        starts,
        counts,
        (_GAIN / np.sqrt(counts.reshape(4, -1) * _IS_SCALED + _SLACK)).ravel(),
    )


def encode_all(stream: Iterable[Evidence]) -> Encoded:
    """Encode any number of messages to learn from. A very long one gives its two ends."""

    def shortened(each: Evidence) -> Evidence:
        if len(each.prose) <= 2 * _LEARNED_CHARS:
            return each
        return each._replace(prose=f"{each.prose[:_LEARNED_CHARS]} {each.prose[-_LEARNED_CHARS:]}")

    groups = batches.of(map(shortened, stream), lambda each: len(each.prose))
    return concatenate([encode(batch)[0] for batch in groups] or [encode([])[0]])


def bags(data: Encoded, rows: Indexes) -> Iterator[tuple[Indexes, Encoded, Bag]]:
    """The bags of any number of messages, a batch at a time."""
    for start in range(0, len(rows), batches.MESSAGES):
        some = rows[start : start + batches.MESSAGES]
        batch = data.select(some)
        yield some, batch, bag(batch)


def sums(data: Encoded, rows: Indexes, weigh: Weigh) -> NDArray[np.float64]:
    """The total of each message's scaled values."""
    found = [bag.sum_by_message(weigh(batch, bag)) for _, batch, bag in bags(data, rows)]
    return np.concatenate([np.empty(0), *found])
