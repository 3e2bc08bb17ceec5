"""Word2Vec: word vectors trained on the mail itself, and the nearest topic by cosine."""

from collections.abc import Sequence

from gensim.models import Word2Vec

from spamward.topics.method import Progress, Saved, Seeds, Settings
from spamward.topics.study import embedding, nearest
from spamward.topics.study.nearest import NearestTopic, WordVectors
from spamward.topics.study.terms import fit_reader

SETTINGS: Settings = {
    # The study's.
    "dimensions": 110,
    "window": 5,
    "min_count": 1,
    "epochs": 800,
    # gensim's defaults, which the study leaves alone.
    "skip_gram": False,
    "loss": "ns",
    "learning_rate": 0.025,
    "sample": 0.001,
    "workers": 1,  # the study has 4, but only one gives the same vectors twice
    "stems": True,
    "other_share": 0.05,
}


def fit(
    texts: Sequence[str], seeds: Seeds, settings: Settings, random_seed: int, progress: Progress
) -> NearestTopic:
    options = embedding.options(settings)
    reader = fit_reader(texts, seeds, settings["stems"])
    documents = [reader.terms(text) for text in texts]
    trained = embedding.train(Word2Vec, documents, random_seed, progress, **options)
    vectors = WordVectors(trained.index_to_key, trained.vectors)
    return nearest.fit(reader, vectors, documents, seeds, settings)


def load(saved: Saved, seeds: Seeds, settings: Settings) -> NearestTopic:
    return nearest.load(saved, seeds, settings, WordVectors(*nearest.saved_words(saved)))
