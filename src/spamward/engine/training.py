"""Make a model from labelled messages alone."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from spamward.engine import calibration, descent, features, model, passages
from spamward.engine.descent import Flags, Floats, Linear, Recipe
from spamward.engine.evidence import Evidence
from spamward.engine.features import Encoded
from spamward.engine.metrics import Metrics, measure
from spamward.engine.tokens import Indexes
from spamward.errors import InputError

_FOLDS = 5
LEAST_SPAM_LOG_ODDS, _MOST_SPAM_LOG_ODDS = 2.2, 6.9  # scores of 0.9 and 0.999
_HAM_KEPT = 0.999
_ENOUGH_HAM = 100
_LONG_HAM_KEPT = 0.995  # the share of long wanted mail whose worst passage stays short of `spam`
_LEAST_PASSAGE_PENALTY = 1.0
_UNMEASURED_PASSAGE_PENALTY = 4.0
_ANCHORS_A_CLASS = 1_000
_ANCHOR_WORDS = 150


class HeldOut(NamedTuple):
    """Each message's raw sums by the fold that did not learn it."""

    whole: Floats
    passage: Floats  # NaN for a message that is not long


class Examples(NamedTuple):
    data: Encoded
    is_spam: Flags
    group: Indexes  # equal for copies of one text


def collect(labelled: Iterable[tuple[Evidence, bool]]) -> Examples:
    """Encode pairs of evidence and whether it is spam. No text is kept."""
    labels: list[bool] = []
    texts: dict[int, int] = {}
    groups: list[int] = []

    def recorded() -> Iterator[Evidence]:
        for evidence, is_spam in labelled:
            labels.append(is_spam)
            groups.append(texts.setdefault(hash(evidence.prose or evidence.heading), len(texts)))
            yield evidence

    data = features.encode_all(recorded())
    return Examples(data, np.array(labels, bool), np.array(groups, np.intp))


def train(
    examples: Examples, advance: Callable[[float], None] = lambda _: None, threads: int = 1
) -> tuple[model.Model, model.Anchors, Metrics]:
    """The mean of five fits, each of which leaves a fifth of the mail out.

    What they make of that mail sets the calibration and the `spam` threshold, and gives the
    metrics returned.
    """
    data, is_spam, group = examples
    for name, count in (("spam", is_spam.sum()), ("ham", (~is_spam).sum())):
        if not count:
            raise InputError(f"there is no {name} to train on; name some with --{name}")
    importance = 1 / np.sqrt(np.bincount(group)[group])  # a hundred copies count as ten
    folds = _deal(group, is_spam)
    fits, held_out = cross_fit(data, is_spam, importance, folds, Recipe(), advance, threads)

    slope, intercept = calibration.platt(held_out.whole, is_spam, importance)
    log_odds = held_out.whole * slope + intercept
    threshold = spam_threshold(log_odds[~is_spam])
    penalty = passage_penalty(held_out.passage[~is_spam] * slope + intercept, threshold)
    counts = int(is_spam.sum()), int((~is_spam).sum())
    weights, bias, bound = mean_of(fits).calibrated(slope, intercept)
    trained = model.Model(model.quantize(weights), bias, threshold, penalty, bound, *counts)
    anchors = choose_anchors(data, is_spam, np.arange(data.size))
    return trained, anchors, measure(is_spam, descent.sigmoid(log_odds))


def spam_threshold(unseen_ham: Floats) -> float:
    """Where `spam` starts, given the log-odds of wanted mail. Little mail calls for a margin."""
    cut = max(calibration.quantile(unseen_ham, _HAM_KEPT), LEAST_SPAM_LOG_ODDS)
    return min(cut + max(math.log(_ENOUGH_HAM / len(unseen_ham)), 0), _MOST_SPAM_LOG_ODDS)


def _deal(group: Indexes, is_spam: Flags) -> Indexes:
    """Deal each class out over the folds, with copies of a text kept together."""
    _, first = np.unique(group, return_index=True)
    shuffled = np.random.default_rng(0).permutation(len(first))
    folds = np.empty(len(first), np.intp)
    folds[shuffled[np.argsort(is_spam[first][shuffled], kind="stable")]] = np.arange(len(first))
    return folds[group] % _FOLDS


def cross_fit(
    data: Encoded,
    is_spam: Flags,
    importance: Floats,
    folds: Indexes,
    recipe: Recipe,
    advance: Callable[[float], None] = lambda _: None,
    threads: int = 1,
) -> tuple[list[Linear], HeldOut]:
    """Fit once without each fold. Returns the fits and what each made of its fold."""
    held_out = HeldOut(np.zeros(data.size), np.full(data.size, np.nan))
    long = passages.long_rows(data)

    def without(fold: int) -> Linear:
        kept = folds != fold
        if is_spam[kept].all() or not is_spam[kept].any():  # a class of one cannot be left out
            kept[:] = True
        fit = descent.fit(
            data, is_spam, importance * kept, recipe, fold, lambda share: advance(share / _FOLDS)
        )
        rows, long_rows = np.flatnonzero(folds == fold), long[folds[long] == fold]
        held_out.whole[rows] = fit.log_odds(data, rows)
        cut = passages.worst_of_all(data, long_rows, fit.weigh)
        held_out.passage[long_rows] = fit.log_odds(cut, np.arange(cut.size))
        return fit

    pool = ThreadPoolExecutor(threads)  # NumPy lets go of the interpreter for most of a step
    try:
        return list(pool.map(without, range(_FOLDS))), held_out
    finally:
        pool.shutdown(wait=False)  # or Ctrl-C would wait for the folds under way


def mean_of(fits: list[Linear]) -> Linear:
    total = np.zeros(features.TABLE_SIZE, np.float32)
    for fit in fits:
        total += fit.weights / len(fits)
    return Linear(total, sum(fit.bias for fit in fits) / len(fits), fits[0].bound)


def passage_penalty(ham_passages: Floats, threshold: float) -> float:
    """How far to discount a worst passage, given the log-odds of those in unseen wanted mail."""
    known = ham_passages[~np.isnan(ham_passages)]
    measured = calibration.quantile(known, _LONG_HAM_KEPT) - threshold if len(known) else 0.0
    floor = _LEAST_PASSAGE_PENALTY if len(known) >= _ENOUGH_HAM else _UNMEASURED_PASSAGE_PENALTY
    return max(measured, floor)


def choose_anchors(data: Encoded, is_spam: Flags, candidates: Indexes) -> model.Anchors:
    """A sample of each class from among `candidates`."""
    shuffled = np.random.default_rng(0).permutation(candidates)
    rows = np.concatenate(
        [shuffled[is_spam[shuffled] == side][:_ANCHORS_A_CLASS] for side in (True, False)]
    )
    segments = data.segments(rows)
    starts = data.bounds[segments]
    ends = np.minimum(data.bounds[segments + 1], starts + _ANCHOR_WORDS)
    return model.Anchors(data.cut(starts, ends), is_spam[rows])
