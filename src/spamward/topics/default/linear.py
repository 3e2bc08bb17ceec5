"""A fitted model of the default method: a weight for each term in each topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from spamward.engine.tokens import Hashes, Indexes
from spamward.topics import checks, terms
from spamward.topics.method import Saved, Scores, Seeds, Settings

_SLOT_BITS = 18


@dataclass
class TermWeights:
    hashes: Hashes  # of the terms, in rising order
    rarity: NDArray[np.float32]
    weights: NDArray[np.float32]  # terms by topics, and a last column for fitting any topic at all
    starts: NDArray[np.float32]
    floor: float  # under this in the last column, a text fits nothing
    learned: list[list[str]]

    def score(self, texts: Sequence[str]) -> Scores:
        tokens = terms.cut(texts)
        found = self._find(tokens.hashes)
        values, known, bounds = terms.bags(found, terms.places(texts, tokens), tokens.bounds)
        values *= self.rarity[known]
        weights = self.weights.take(known, axis=0)
        sums = np.zeros((len(texts), len(self.starts)), np.float32)
        for row, start, end in zip(sums, bounds[:-1].tolist(), bounds[1:].tolist(), strict=True):
            own = values[start:end]
            row[:] = own @ weights[start:end] / (np.sqrt(own @ own) or 1)
        sums += self.starts
        shares = np.maximum(sums[:, :-1], 1e-6)
        is_empty = bounds[1:] == bounds[:-1]
        return Scores(
            shares / shares.sum(axis=1, keepdims=True), is_empty | (sums[:, -1] < self.floor)
        )

    @cached_property
    def _first_in_slot(self) -> Indexes:
        counts = np.bincount(
            (self.hashes >> 64 - _SLOT_BITS).astype(np.intp), None, 1 << _SLOT_BITS
        )
        return np.cumsum(counts) - counts

    def _find(self, hashes: Hashes) -> Indexes:
        """Each hash's row, or -1. Most are first in their slot, which spares them the search."""
        rows = self._first_in_slot.take((hashes >> 64 - _SLOT_BITS).view(np.intp))
        later = np.flatnonzero(self.hashes.take(rows, mode="clip") < hashes)
        rows[later] = np.searchsorted(self.hashes, hashes[later])
        return np.where(self.hashes.take(rows, mode="clip") == hashes, rows, -1)

    def words(self, count: int) -> list[list[str]]:
        return [words[:count] for words in self.learned]

    def save(self) -> Saved:
        tensors = {name: getattr(self, name) for name in ("hashes", "rarity", "starts")}
        tensors["weights"] = self.weights.astype(np.float16)
        return Saved({"floor": self.floor, "learned": self.learned}, tensors)


def load(saved: Saved, seeds: Seeds, settings: Settings) -> TermWeights:
    hashes = checks.tensor(saved, "hashes", None)
    if hashes.dtype != np.uint64 or not len(hashes):
        raise ValueError("it has no terms")
    return TermWeights(
        hashes,
        checks.tensor(saved, "rarity", len(hashes)),
        checks.tensor(saved, "weights", len(hashes), len(seeds) + 1).astype(np.float32),
        checks.tensor(saved, "starts", len(seeds) + 1),
        float(saved.about["floor"]),
        checks.learned(saved, seeds),
    )
