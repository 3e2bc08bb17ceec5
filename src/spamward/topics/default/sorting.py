"""Sort a pile into topics, from its seeds and from which texts resemble which."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array as Matrix
from scipy.special import softmax

from spamward.topics import terms
from spamward.topics.corpus import Corpus
from spamward.topics.default.neighbours import Dense, spread
from spamward.topics.matching import Index
from spamward.topics.method import Seeds

_REACH = 0.85
_TRUST_ROUNDS = 3
_TRUST_POWER = 1.5
_FORM_POWER = 3.0
_HALF_EVIDENCE = 3.0  # about one mention of a rare seed
_SHARPNESS = 4
_DOUBT = 2  # times the mean evidence: a text with this much has half a say
_SMOOTHING = 0.15
# What a text's words, its own seeds, the seeds near it, its neighbours' topics and the topics'
# sizes count for.
_WORDS, _OWN, _NEAR, _PEERS, _SIZES = 1.5, 2.0, 0.3, 0.3, 0.25


class Clues(NamedTuple):
    """How strongly each text speaks for each topic, from 0 to 1."""

    own: Dense
    near: Dense  # mixed with its neighbours'


def clues(corpus: Corpus, seeds: Seeds, graph: Matrix) -> Clues:
    """Weigh each form of each seed by how well it agrees with the rest of its topic.

    So `free` fades if it stands everywhere, and `cars` counts for `car` while `card` does not.
    """
    index = Index(corpus)
    forms = [
        (topic, number, form)
        for number, (topic, seed) in enumerate(
            (topic, seed) for topic, words in enumerate(seeds.values()) for seed in words
        )
        for form in index.forms(seed)
    ]
    topic_of, seed_of = (np.array([each[at] for each in forms], np.intp) for at in (0, 1))
    is_certain = np.array([form.is_certain for *_, form in forms], bool)
    tokens = np.concatenate([np.zeros(0, np.intp), *(form.tokens for *_, form in forms)])
    columns = np.repeat(np.arange(len(forms)), [len(form.tokens) for *_, form in forms])
    texts = np.searchsorted(corpus.bounds, tokens, "right") - 1
    shape = corpus.size, len(forms)
    mentions = Matrix((terms.weights(corpus.places[tokens]) / 2, (texts, columns)), shape=shape)
    present = (mentions > 0).astype(np.float32)
    in_texts = present.sum(axis=0)
    mentions.data = np.log1p(mentions.data)
    rarity = np.log((corpus.size + 1) / (1 + np.bincount(seed_of, in_texts * is_certain)[seed_of]))
    topics = np.eye(len(seeds))[topic_of]

    trust = is_certain.astype(float)
    for _ in range(_TRUST_ROUNDS):
        own = mentions @ (topics * (trust * rarity)[:, None])
        own /= own.sum(axis=1, keepdims=True) + _HALF_EVIDENCE
        near = spread(graph, own, _REACH)
        sorted_so_far = _shares(_shares(near) ** _SHARPNESS)
        base = sorted_so_far.mean(axis=0)[topic_of]
        agreeing = (present.T @ sorted_so_far * topics).sum(axis=1) + base * ~is_certain
        gain = (agreeing / (in_texts + ~is_certain) - base) / np.maximum(1 - base, 1e-6)
        trust = np.maximum(gain, 0.02) ** _TRUST_POWER
        best = (topics * (trust * is_certain)[:, None]).max(axis=0, initial=1e-9)
        trust = np.minimum(trust / best[topic_of], 1) ** np.where(is_certain, 1, _FORM_POWER)
    return Clues(own, near)


def sort(rows: Matrix, graph: Matrix, found: Clues, rounds: int) -> Dense:
    """Each text's share in each topic. Every round learns the topics' words from the last."""
    shares = _shares(_shares(found.near) ** _SHARPNESS)
    # Texts that no seed comes near teach little, or a campaign of them would confirm any guess.
    evidence = found.near.sum(axis=1, keepdims=True)
    doubt = _DOUBT * evidence.mean() + 1e-9
    say = evidence**2 / (evidence**2 + doubt**2)
    near = _shares(found.near + evidence.mean() * (shares * say).mean(axis=0))
    fixed = _OWN * found.own + _NEAR * np.log(near + 0.02)
    is_missing = ~found.own.any(axis=0)
    fixed[:, is_missing] = -np.inf
    for _ in range(rounds):
        votes = shares * say
        peers = _PEERS * np.log(_shares(graph @ votes) + 0.02)
        sizes = _SIZES * np.log(votes.mean(axis=0) + 1e-3)
        shares = softmax(_WORDS * _judged_by_the_rest(rows, votes) + fixed + peers + sizes, axis=1)
    return shares


def _judged_by_the_rest(rows: Matrix, shares: Dense) -> Dense:
    """Naive Bayes with each text left out of its own counts, so that no mistake proves itself."""
    lengths = np.diff(rows.indptr)
    counts = rows.T @ shares
    taught = rows.data * np.repeat(shares.sum(axis=1), lengths)
    everywhere = np.maximum(counts.sum(axis=1)[rows.indices] - taught, 0)
    sizes = counts.sum(axis=0) / counts.sum() + 1e-9
    verdicts = np.zeros(shares.shape)
    for topic, size in enumerate(sizes):
        here = counts[rows.indices, topic] - rows.data * np.repeat(shares[:, topic], lengths)
        lift = np.log((np.maximum(here, 0) / size + _SMOOTHING) / (everywhere + _SMOOTHING))
        verdicts[:, topic] = Matrix((rows.data * lift, rows.indices, rows.indptr)).sum(axis=1)
    scaled: Dense = verdicts / np.sqrt(np.maximum(rows.sum(axis=1), 1))[:, None]
    return scaled


def _shares(values: Dense) -> Dense:
    padded = values + 1e-9
    shares: Dense = padded / padded.sum(axis=1, keepdims=True)
    return shares


def support(found: Clues, shares: Dense) -> Dense:
    """How well seeds back each text's topic, from 0 to 1, which is as well as is usual there."""
    topics = shares.argmax(axis=1)
    backing = found.near[np.arange(len(topics)), topics]
    usual = (shares * found.near).sum(axis=0) / (shares.sum(axis=0) + 1e-9)
    ratios: Dense = np.minimum(backing / (usual[topics] + 1e-9), 1)
    return ratios
