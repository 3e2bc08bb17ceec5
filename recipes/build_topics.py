"""Rebuild the shipped topics: python -m recipes.build_topics CORPORA

The default method sorts the corpus's spam, with the project's own samples held to their kinds.
"""

import argparse
import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recipes import corpus
from recipes.corpus import Sample
from spamward.topics import default, model, seeds
from spamward.topics.default import fitting

_KINDS = {
    "medical": "health pills",
    "insurance": "loans loan",
    "investment": "crypto investment",
    "phishing": "phishing delivery",
    "sexual": "dating",
    "software": "software",
    "advance-fee": "advance-fee",
    "prize": "prize",
    "extortion": "extortion",
    "invoice": "invoice invoice-scam bec",
    "products": "gadgets counterfeit promotion home-services",
    "cold-pitch": "cold-pitch cold-sales academic-spam seminar directory-scam vanity",
    "jobs": "jobs job-scam work-from-home",
    "gambling": "gambling",
}
_OF_EACH_OLD_SOURCE = 1500
_SETTINGS = {**default.SETTINGS, "terms": 30_000}
_SAMPLE = 200


def text_of(sample: Sample) -> str:
    subject = sample.evidence.heading.partition("\n")[0]
    return f"{subject}\n{sample.evidence.prose[:5000]}"


def key(sample: Sample) -> str:
    return f"{zlib.crc32(text_of(sample).encode(errors='replace')):08x}"


def held_out(samples: Sequence[Sample]) -> list[Sample]:
    """Real recent spam, from each source in turn and from no campaign twice."""
    recent = [s for s in samples if s.is_spam and s.origin == "real" and s.source not in corpus.OLD]
    turns: dict[str, list[Sample]] = {}
    for sample in sorted({each.group: each for each in recent}.values(), key=key):
        turns.setdefault(sample.source, []).append(sample)
    ordered = sorted((at, key(s), s) for own in turns.values() for at, s in enumerate(own))
    return [sample for *_, sample in ordered[:_SAMPLE]]


def fit(samples: Sequence[Sample]) -> model.TopicModel:
    chosen = seeds.read(Path(__file__).with_name("topic_seeds.yaml"))
    left_out = {sample.group for sample in held_out(samples)}
    spam = sorted((s for s in samples if s.is_spam and s.group not in left_out), key=key)
    pile = [s for s in spam if s.origin == "real" and s.source not in corpus.OLD]
    for source in corpus.OLD:
        pile += [s for s in spam if s.source == source][:_OF_EACH_OLD_SOURCE]
    number = {kind: list(chosen).index(name) for name in _KINDS for kind in _KINDS[name].split()}
    written = [
        row
        for path in sorted(corpus.WRITTEN.glob("*.jsonl"))
        for row in map(json.loads, path.read_bytes().splitlines())
        if row["label"] == "spam" and row["kind"] in number
    ]
    texts = [*(f"{row['subject']}\n{row['body']}" for row in written), *map(text_of, pile)]
    known = np.array([number[row["kind"]] for row in written])
    fitted = fitting.fit(texts, chosen, _SETTINGS, 0, lambda _: None, known)
    fitted.learned = [[] for _ in chosen]  # the package holds none of the corpora's text
    return model.TopicModel("spamward", chosen, _SETTINGS, fitted)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that docs/model-card.md describes")
    parser.add_argument("--out", type=Path, default=model.SHIPPED)
    options = parser.parse_args()
    fit(corpus.load(options.corpora)).save(options.out)
