"""Damage training messages as an attacker would, so that no few words carry a verdict."""

import numpy as np
from numpy.typing import NDArray

from spamward.engine import features, tokens
from spamward.engine.features import PROSE, Encoded, word_buckets
from spamward.engine.tokens import Hashes, Indexes

Flags = NDArray[np.bool_]
Table = NDArray[np.float32]

# Shares of messages.
_WEAKENED, _STRIPPED, _SPLICED, _MISSPELT = 0.4, 0.15, 0.3, 0.5
_MOST_LOST = 0.25  # of a weakened message's words
_MAINSTAYS = 0.03  # of the vocabulary
_STEPS_BETWEEN_RANKINGS = 50
_SENTENCE_WORDS = 5, 41
_SENTENCES_TRIED = 16
_SEGMENT_GAP = 1e5  # wider than any weight


class Attacker:
    """Attacks each batch with the weights as they stand.

    `pool` holds the rows that may lend a sentence. `counts` says, for ham and then for spam, how
    many messages have each feature.
    """

    def __init__(
        self,
        data: Encoded,
        is_spam: Flags,
        pool: Indexes,
        counts: tuple[Table, Table],
        rng: np.random.Generator,
    ) -> None:
        self._data, self._is_spam, self._rng = data, is_spam, rng
        self._spam, self._ham = pool[is_spam[pool]], pool[~is_spam[pool]]
        is_word = np.zeros(features.FIRST_FACT, bool)
        is_word[word_buckets(data.items[: data.bounds[2 * data.size]])] = True
        self._words = np.flatnonzero(is_word)
        self._reach = np.sqrt([side[self._words] for side in counts]) * [[-1], [1]]
        self._is_mainstay = np.zeros((2, features.FIRST_FACT), bool)
        self._steps = 0

    def batch(self, rows: Indexes, weights: Table) -> Encoded:
        """These messages, some with words lost or misspelt and some with a sentence added."""
        if self._steps % _STEPS_BETWEEN_RANKINGS == 0 and len(self._words):
            support = weights[self._words] * self._reach
            least = np.maximum(np.quantile(support, 1 - _MAINSTAYS, axis=1, keepdims=True), 0)
            self._is_mainstay[:, self._words] = support > least
        self._steps += 1
        lots = self._rng.random(len(rows))
        batch, truth = self._data.select(rows), self._is_spam[rows]
        self._damage(batch, truth, weights, lots > 1 - _STRIPPED)
        return self._with_sentences(batch, truth, weights, np.flatnonzero(lots < _SPLICED))

    def _damage(self, batch: Encoded, truth: Flags, weights: Table, stripped: Flags) -> None:
        """A stripped message loses every word that its class leans on most."""
        bounds, rng = batch.bounds[: 2 * batch.size + 1], self._rng
        words = batch.items[: bounds[-1]]
        if not len(words):
            return
        owners = np.repeat(np.tile(np.arange(batch.size), 2), np.diff(bounds))
        buckets, sides = word_buckets(words), truth[owners].astype(np.intp)
        is_lost = _strongest(weights[buckets] * (2 * sides - 1), bounds, rng)
        is_lost |= stripped[owners] & self._is_mainstay[sides, buckets]
        lost = np.flatnonzero(is_lost)
        is_misspelt = (rng.random(batch.size) < _MISSPELT)[owners[lost]]
        unknown = rng.integers(0, 1 << 64, len(lost), np.uint64)
        words[lost] = np.where(is_misspelt, _misspelt(words[lost], rng), unknown)

    def _with_sentences(
        self, batch: Encoded, truth: Flags, weights: Table, chosen: Indexes
    ) -> Encoded:
        """End the `chosen` messages with the most misleading of some runs of the other class."""
        data, rng, shape = self._data, self._rng, (len(chosen), _SENTENCES_TRIED)
        is_spam = truth[chosen, None]
        donors = np.where(is_spam, rng.choice(self._ham, shape), rng.choice(self._spam, shape))
        first, last = (data.bounds[PROSE * data.size + donors + edge] for edge in (0, 1))
        lengths = np.minimum(rng.integers(*_SENTENCE_WORDS, (len(chosen), 1)), last - first)
        starts = rng.integers(first, last - lengths + 1).ravel()
        runs = data.cut(starts, starts + lengths.ravel())
        totals = np.concatenate(([0], np.cumsum(weights[word_buckets(runs.items)], dtype=float)))
        harm = np.diff(totals[runs.bounds]).reshape(shape) * np.where(is_spam, -1, 1)
        best = harm.argmax(axis=1) + np.arange(len(chosen)) * _SENTENCES_TRIED

        # Each segment is its own items and then a borrowed run, which is mostly empty.
        starts, ends = (np.repeat(edge, 2) for edge in (batch.bounds[:-1], batch.bounds[1:]))
        ends[1::2] = starts[1::2]
        after_prose = 2 * (PROSE * batch.size + chosen) + 1
        starts[after_prose] = len(batch.items) + runs.bounds[best]
        ends[after_prose] = len(batch.items) + runs.bounds[best + 1]
        joined = batch._replace(items=np.concatenate((batch.items, runs.items))).cut(starts, ends)
        return Encoded(joined.items, joined.bounds[::2])


def _strongest(strength: NDArray[np.floating], bounds: Indexes, rng: np.random.Generator) -> Flags:
    """In some messages, a random share of the words that best show their class."""
    lengths, size = np.diff(bounds), len(bounds) // 2
    shares = rng.uniform(0, _MOST_LOST, size) * (rng.random(size) < _WEAKENED)
    # Rounding at random lets a short subject lose a word now and then.
    lost = (np.tile(shares, 2) * lengths + rng.random(len(lengths))).astype(np.intp)
    # One sort ranks the words of every segment, strongest first.
    keys = np.repeat(np.arange(len(lengths)) * _SEGMENT_GAP, lengths) - strength
    first_kept = np.sort(keys).take(bounds[:-1] + lost, mode="clip")
    chosen: Flags = (keys < np.repeat(first_kept, lengths)) & (strength > 0)
    return chosen


def _misspelt(words: Hashes, rng: np.random.Generator) -> Hashes:
    """Each word with a letter deleted, inserted, replaced or swapped; a long one often with two."""
    codes = tokens.codes_of(words)
    kinds = rng.integers(0, 4, len(words))
    is_twice = (codes >> 32 > 0) & (rng.random(len(words)) < 0.7)
    codes = _edited(codes, kinds, rng)
    return tokens.hashed(np.where(is_twice, _edited(codes, kinds, rng), codes))


def _edited(codes: Hashes, kinds: Indexes, rng: np.random.Generator) -> Hashes:
    lengths = np.log2(codes + 1.0) // 8 + 1
    shifts = (rng.random(len(codes)) * lengths).astype(np.uint64) * 8
    rest, letters = codes >> shifts, rng.choice(tokens.LATIN_CODES, len(codes))
    swapped = np.where(rest > 0xFF, rest >> 16 << 16 | (rest & 0xFF) << 8 | rest >> 8 & 0xFF, rest)
    edited = np.choose(kinds, [rest >> 8, rest << 8 | letters, rest >> 8 << 8 | letters, swapped])
    whole: Hashes = (codes ^ (rest ^ edited) << shifts) & tokens.KEPT_LETTERS
    return whole
