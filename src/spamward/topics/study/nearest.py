"""Give a message the topic whose mean seed vector has the highest cosine with its own mean."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spamward.errors import InputError
from spamward.topics import checks
from spamward.topics.method import Saved, Scores, Seeds, Settings
from spamward.topics.study import ranking
from spamward.topics.study.terms import Reader

Floats = NDArray[np.float32]


class WordVectors:
    def __init__(self, terms: list[str], vectors: Floats) -> None:
        self.terms, self.vectors = terms, vectors
        self._rows = {term: row for row, term in enumerate(terms)}

    def direction(self, terms: Iterable[str]) -> Floats:
        """The mean of the terms' vectors at unit length, or zeros if none has a vector."""
        total = np.zeros(self.vectors.shape[1], np.float32)
        for term, count in Counter(terms).items():
            row = self._rows.get(term)
            total += count * (self.unseen(term) if row is None else self.vectors[row])
        return total / (np.linalg.norm(total) or 1)

    def unseen(self, term: str) -> Floats:
        return np.zeros(self.vectors.shape[1], np.float32)

    def tensors(self) -> dict[str, NDArray[Any]]:
        return {"vectors": self.vectors}


@dataclass
class NearestTopic:
    reader: Reader
    vectors: WordVectors
    topics: Floats  # a direction for each
    learned: list[list[str]]
    floor: float = 0.0  # a message whose best score is lower fits nothing

    def score(self, texts: Sequence[str]) -> Scores:
        return self.score_terms([self.reader.terms(text) for text in texts])

    def score_terms(self, documents: Sequence[list[str]]) -> Scores:
        scores = np.zeros((len(documents), len(self.topics)), np.float32)
        seeded = self.topics.any(axis=1)
        for row, direction in zip(scores, map(self.vectors.direction, documents), strict=True):
            if direction.any():
                row[:] = np.clip((1 + self.topics @ direction) / 2, 0, 1) * seeded
        best = scores.max(axis=1)
        return Scores(scores, (best == 0) | (best < self.floor))

    def words(self, count: int) -> list[list[str]]:
        return [words[:count] for words in self.learned]

    def save(self) -> Saved:
        about = {
            "prefixes": self.reader.prefixes,
            "terms": self.vectors.terms,
            "learned": self.learned,
            "floor": self.floor,
        }
        return Saved(about, {"topics": self.topics, **self.vectors.tensors()})


def fit(
    reader: Reader,
    vectors: WordVectors,
    documents: Sequence[list[str]],
    seeds: Seeds,
    settings: Settings,
) -> NearestTopic:
    topics = np.array([vectors.direction(own) for own in seeds.values()])
    if not topics.any():
        raise InputError(f"no seed occurs {settings['min_count']} times; lower min_count")
    fitted = NearestTopic(reader, vectors, topics, _neighbours(vectors, topics, documents))
    best = fitted.score_terms(documents).by_topic.max(axis=1)
    fitted.floor = float(np.quantile(best, settings["other_share"], method="lower"))
    return fitted


def _neighbours(
    vectors: WordVectors, topics: Floats, documents: Sequence[list[str]]
) -> list[list[str]]:
    """For each topic, the common words that are nearer to it than to any other."""
    holding = Counter(term for document in documents for term in set(document))
    enough = ranking.common_enough(len(documents))
    common = [term for term in vectors.terms if holding[term] >= enough]
    cosines = np.reshape([topics @ vectors.direction([term]) for term in common], (-1, len(topics)))
    nearest = cosines.argmax(axis=1)
    return [
        [
            common[row]
            for row in np.argsort(-column, kind="stable")
            if nearest[row] == topic and column[row] > 0
        ][: ranking.KEPT]
        for topic, column in enumerate(cosines.T)
    ]


def saved_words(saved: Saved) -> tuple[list[str], Floats]:
    terms = checks.strings(saved.about["terms"])
    return terms, checks.tensor(saved, "vectors", len(terms), None)


def load(saved: Saved, seeds: Seeds, settings: Settings, vectors: WordVectors) -> NearestTopic:
    return NearestTopic(
        Reader(seeds, settings["stems"], checks.strings(saved.about["prefixes"])),
        vectors,
        checks.tensor(saved, "topics", len(seeds), vectors.vectors.shape[1]),
        checks.learned(saved, seeds),
        float(saved.about["floor"]),
    )
