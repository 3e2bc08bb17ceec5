"""IR-TF-IDF: a message goes to the topic whose seeds have the highest sum of TF-IDF in it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from spamward.topics import checks
from spamward.topics.method import Progress, Saved, Scores, Seeds, Settings
from spamward.topics.study import ranking
from spamward.topics.study.terms import Reader, distinct, fit_reader

SETTINGS: Settings = {"stems": True, "average": False}


@dataclass
class SeedWeights:
    reader: Reader
    seeds: list[str]
    weights: NDArray[np.float64]  # seeds by topics
    learned: list[list[str]] = field(default_factory=list)

    def score(self, texts: Sequence[str]) -> Scores:
        return self.score_terms(map(self.reader.terms, texts))

    def score_terms(self, documents: Iterable[list[str]]) -> Scores:
        rows = [
            np.array([counts[seed] for seed in self.seeds]) @ self.weights
            for counts in map(Counter, documents)
        ]
        sums = np.reshape(rows, (len(rows), self.weights.shape[1]))
        totals = sums.sum(axis=1, keepdims=True)
        return Scores(sums / np.where(totals > 0, totals, 1), totals[:, 0] == 0)

    def words(self, count: int) -> list[list[str]]:
        return [words[:count] for words in self.learned]

    def save(self) -> Saved:
        about = {"prefixes": self.reader.prefixes, "learned": self.learned}
        return Saved(about, {"weights": self.weights})


def fit(
    texts: Sequence[str], seeds: Seeds, settings: Settings, random_seed: int, progress: Progress
) -> SeedWeights:
    reader = fit_reader(texts, seeds, settings["stems"])
    documents = []
    for text in texts:
        documents.append(reader.terms(text))
        progress(1 / len(texts))
    holding = Counter(term for document in documents for term in set(document))
    names = distinct(seeds)
    weights = np.zeros((len(names), len(seeds)))
    for topic, own in enumerate(seeds.values()):
        present = [seed for seed in own if holding[seed]]
        for seed in present:
            idf = np.log(len(texts) / holding[seed])
            weights[names.index(seed), topic] = idf / len(present) if settings["average"] else idf

    fitted = SeedWeights(reader, names, weights)
    scores = fitted.score_terms(documents)
    topics = np.where(scores.fits_nothing, -1, scores.by_topic.argmax(axis=1)).tolist()
    ranks = ranking.rank(documents, topics, len(seeds), ranking.common_enough(len(texts)))
    fitted.learned = [list(terms)[: ranking.KEPT] for terms in ranks]
    return fitted


def load(saved: Saved, seeds: Seeds, settings: Settings) -> SeedWeights:
    names = distinct(seeds)
    return SeedWeights(
        Reader(seeds, settings["stems"], checks.strings(saved.about["prefixes"])),
        names,
        checks.tensor(saved, "weights", len(names), len(seeds)),
        checks.learned(saved, seeds),
    )
