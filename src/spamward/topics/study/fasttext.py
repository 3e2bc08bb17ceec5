"""FastText: as Word2Vec, but a word's letter n-grams give it a vector even if it is new."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gensim.models.fasttext import FastText, ft_ngram_hashes
from numpy.typing import NDArray

from spamward.topics import checks
from spamward.topics.method import Progress, Saved, Seeds, Settings
from spamward.topics.study import embedding, nearest
from spamward.topics.study.nearest import Floats, NearestTopic, WordVectors
from spamward.topics.study.terms import fit_reader

# The study also sets wordNgrams, which only supervised fastText reads.
SETTINGS: Settings = {
    # The study's.
    "dimensions": 50,
    "learning_rate": 0.05,
    "loss": "hs",
    "epochs": 600,
    # The defaults of fastText's train_unsupervised, which the study leaves alone.
    "skip_gram": True,
    "window": 5,
    "min_count": 5,
    "sample": 0.0001,
    "min_n": 3,
    "max_n": 6,
    "buckets": 2_000_000,
    "workers": 1,
    "stems": True,
    "other_share": 0.05,
}


class SubwordVectors(WordVectors):
    """Holds only the buckets that training reached. The others would add nothing but noise."""

    def __init__(
        self,
        terms: list[str],
        vectors: Floats,
        buckets: NDArray[np.uint32],
        ngrams: Floats,
        settings: Settings,
    ) -> None:
        super().__init__(terms, vectors)
        self._buckets, self._ngrams = buckets, ngrams
        self._bucket_rows = {bucket: row for row, bucket in enumerate(buckets.tolist())}
        self._hashing = settings["min_n"], settings["max_n"], settings["buckets"]

    def unseen(self, term: str) -> Floats:
        buckets = ft_ngram_hashes(term, *self._hashing)
        rows = [self._bucket_rows[bucket] for bucket in buckets if bucket in self._bucket_rows]
        vector: Floats = self._ngrams[rows].sum(axis=0) / max(len(buckets), 1)
        return vector

    def tensors(self) -> dict[str, NDArray[Any]]:
        return {**super().tensors(), "buckets": self._buckets, "ngrams": self._ngrams}


def fit(
    texts: Sequence[str], seeds: Seeds, settings: Settings, random_seed: int, progress: Progress
) -> NearestTopic:
    checks.within(settings, min_n=(1, 20), max_n=(settings["min_n"], 20), buckets=(1, 10_000_000))
    options = embedding.options(settings)
    options.update(min_n=settings["min_n"], max_n=settings["max_n"], bucket=settings["buckets"])
    reader = fit_reader(texts, seeds, settings["stems"])
    documents = [reader.terms(text) for text in texts]
    trained = embedding.train(FastText, documents, random_seed, progress, **options)
    buckets = np.unique(np.concatenate(trained.buckets_word))
    vectors = SubwordVectors(
        trained.index_to_key, trained.vectors, buckets, trained.vectors_ngrams[buckets], settings
    )
    return nearest.fit(reader, vectors, documents, seeds, settings)


def load(saved: Saved, seeds: Seeds, settings: Settings) -> NearestTopic:
    terms, vectors = nearest.saved_words(saved)
    buckets = checks.tensor(saved, "buckets", None)
    ngrams = checks.tensor(saved, "ngrams", len(buckets), vectors.shape[1])
    subwords = SubwordVectors(terms, vectors, buckets, ngrams, settings)
    return nearest.load(saved, seeds, settings, subwords)
