"""The steps of the default method, from texts to a model that sorts new mail too."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.sparse.linalg import lsqr

from spamward.engine.tokens import Indexes
from spamward.errors import InputError
from spamward.topics import checks, corpus, terms
from spamward.topics.corpus import Table
from spamward.topics.default import neighbours, sorting
from spamward.topics.default.linear import TermWeights
from spamward.topics.default.neighbours import Dense
from spamward.topics.method import Progress, Seeds, Settings

_PENALTY = 0.4
_CERTAINTY = 5  # times the most that seeds can say
_KEPT_WORDS = 100
_FEW_TEXTS = 50  # under this, a term of one text alone is worth keeping


def fit(
    texts: Sequence[str],
    seeds: Seeds,
    settings: Settings,
    random_seed: int,
    progress: Progress,
    known: Indexes | None = None,
) -> TermWeights:
    """`known` gives the topics of the first texts. Only the shipped topics are fitted with any."""
    checks.within(
        settings, neighbours=(1, 100), rounds=(1, 100), terms=(100, 1_000_000), other_below=(0, 1)
    )
    pile = corpus.read(texts)
    table = corpus.tabulate(pile, 1 if len(texts) < _FEW_TEXTS else 2, settings["terms"])
    progress(0.3)
    graph = neighbours.link(table.rows, settings["neighbours"], np.random.default_rng(random_seed))
    progress(0.3)
    clues = sorting.clues(pile, seeds, graph)
    if known is not None:
        clues.near[: len(known)] = np.eye(len(seeds))[known]
        clues.own[: len(known)] = _CERTAINTY * clues.near[: len(known)]
    if not clues.own.any() or not table.words:
        raise InputError("none of the seeds occurs in this mail, or its messages share no words")
    shares = sorting.sort(table.rows, graph, clues, settings["rounds"])
    progress(0.3)
    support = sorting.support(clues, shares)
    fitted = distil(table, shares, support, settings["other_below"])
    progress(0.1)
    return fitted


def distil(table: Table, shares: Dense, support: Dense, floor: float) -> TermWeights:
    """Ridge regression from terms to each text's `shares` in the topics and to its `support`."""
    targets = np.column_stack((shares, support))
    starts = targets.mean(axis=0)
    columns = (targets - starts).T
    solve = partial(lsqr, table.rows, damp=_PENALTY**0.5, atol=1e-4, iter_lim=40)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        solved = [each[0] for each in pool.map(solve, columns)]
    hashes = terms.of_words(table.words)
    order = np.argsort(hashes)
    # Rounded as they are stored, so that a model scores the same once it is saved.
    weights = np.stack(solved, axis=1)[order].astype(np.float16).astype(np.float32)
    learned = corpus.telling(table, shares, _KEPT_WORDS)
    return TermWeights(
        hashes[order], table.rarity[order], weights, starts.astype(np.float32), floor, learned
    )
