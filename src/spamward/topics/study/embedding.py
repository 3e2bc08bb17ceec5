"""Train word vectors with gensim."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH

from spamward.errors import InputError
from spamward.topics import checks
from spamward.topics.method import Progress, Settings


class _EachEpoch(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, progress: Progress) -> None:
        self._progress = progress

    def on_epoch_end(self, model: Any) -> None:
        self._progress(1 / model.epochs)


def options(settings: Settings) -> dict[str, Any]:
    """The settings that Word2Vec and FastText share, under gensim's names."""
    checks.within(
        settings,
        dimensions=(1, 1_000),
        window=(1, 100),
        epochs=(1, 100_000),
        learning_rate=(0.0001, 0.5),
        sample=(0, 0.5),
        workers=(1, 256),
        other_share=(0, 1),
    )
    checks.one_of(settings, "loss", "hs", "ns")
    hierarchical = settings["loss"] == "hs"
    return {
        "vector_size": settings["dimensions"],
        "alpha": settings["learning_rate"],
        "sg": int(settings["skip_gram"]),
        "hs": int(hierarchical),
        "negative": 0 if hierarchical else 5,
        **{name: settings[name] for name in ("window", "min_count", "epochs", "sample", "workers")},
    }


def train(
    kind: Any, documents: Sequence[list[str]], random_seed: int, progress: Progress, **given: Any
) -> Any:
    """Train a gensim model of this class, and return its vectors."""
    # gensim drops whatever a document has past this length.
    pieces = [
        document[start : start + MAX_WORDS_IN_BATCH]
        for document in documents
        for start in range(0, len(document), MAX_WORDS_IN_BATCH)
    ]
    model = kind(seed=random_seed % 2**32, **given)
    # With fewer than two words gensim fails in a thread of its own, and then waits for ever.
    counts = Counter(term for piece in pieces for term in piece)
    if sum(count >= model.min_count for count in counts.values()) < 2:
        raise InputError(
            f"too little mail for word vectors: fewer than two words occur {model.min_count} times"
        )
    model.build_vocab(pieces)
    model.train(
        pieces, total_examples=len(pieces), epochs=model.epochs, callbacks=[_EachEpoch(progress)]
    )
    if not np.isfinite(model.wv.vectors).all():
        raise InputError("the word vectors grew without bound; lower learning_rate")
    return model.wv
