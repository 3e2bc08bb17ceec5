"""Fit the table of weights by gradient descent on hardened copies of the messages."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spamward.engine import features, hardening, passages, signals
from spamward.engine.features import Bag, Encoded
from spamward.engine.tokens import Indexes

Table = NDArray[np.float32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_STEP_MESSAGES = 64
_FEWEST_STEPS = 40


class Recipe(NamedTuple):
    """How to descend. The defaults were chosen on validation parts of the public corpora."""

    epochs: float = 6.0
    rate: float = 60.0
    margin: float = 2.0  # log-odds that a message must clear before it stops teaching
    smoothing: float = 0.3  # messages added to each side of a feature's spam-to-ham ratio
    damping: float = 0.5  # a feature seen n times learns n**-damping as fast
    signal_rate: float = 0.004  # signs are not scaled down as words are, and would overshoot
    bias_rate: float = 0.01
    doubt: float = 0.0  # a feature in no more than this many messages learns nothing
    new_rate: float = 20.0  # for what only hardening makes, such as a misspelt word
    bound: float = 15.0  # see `passages.damping`


class Linear(NamedTuple):
    """Log-odds of spam: the bias plus the scaled weights of a message's features."""

    weights: Table
    bias: float
    bound: float

    def weigh(self, data: Encoded, bag: Bag) -> Table:
        values = self.weights.take(bag.buckets)
        values *= passages.damping(data, bag, values, self.bound)
        return values

    def log_odds(self, data: Encoded, rows: Indexes) -> Floats:
        return features.sums(data, rows, self.weigh) + self.bias

    def calibrated(self, slope: float, intercept: float) -> Linear:
        return Linear(self.weights * slope, self.bias * slope + intercept, self.bound * slope)


def sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -700, 700)))
    return chances


def balanced(is_spam: Flags, importance: Floats) -> Floats:
    """Scale `importance` so that each class sums to a half."""
    totals: Floats = np.where(is_spam, importance[is_spam].sum(), importance[~is_spam].sum())
    return importance / totals / 2


def occurrences(data: Encoded, rows: Indexes, amounts: Floats) -> Table:
    """For each feature, the sum of `amounts` over those of `rows` that have it."""
    counts = np.zeros(features.TABLE_SIZE, np.float32)
    for some, _, bag in features.bags(data, rows):
        np.add.at(
            counts, bag.buckets, np.tile(amounts[some].astype(np.float32), 4).repeat(bag.counts)
        )
    return counts


def fit(
    data: Encoded,
    is_spam: Flags,
    importance: Floats,
    recipe: Recipe,
    seed: int = 0,
    advance: Callable[[float], None] = lambda _: None,
) -> Linear:
    """Fit the messages whose `importance` is above zero. `advance` gets each step's share."""
    rng = np.random.default_rng(seed)
    shares = balanced(is_spam, importance)
    count = np.count_nonzero(importance)
    ham, spam = (
        occurrences(data, np.flatnonzero(side & (shares > 0)), shares * count)
        for side in (~is_spam, is_spam)
    )
    rates = _rates(data, np.flatnonzero(shares), spam, ham, recipe)
    weights = np.zeros(features.TABLE_SIZE, np.float32)
    for signal in signals.DISGUISES:
        weights[features.FIRST_SIGNAL + signal.position] = signal.weight
    bias = 0.0

    # Each message is drawn as often as its importance asks, give or take one.
    steps = max(round(recipe.epochs * count / _STEP_MESSAGES), _FEWEST_STEPS)
    draws = steps * _STEP_MESSAGES
    order = np.searchsorted(np.cumsum(shares), (np.arange(draws) + 0.5) / draws)
    attacker = hardening.Attacker(data, is_spam, order, (ham, spam), rng)
    for step, rows in enumerate(rng.permutation(order).reshape(steps, -1)):
        batch, truth = attacker.batch(rows, weights), is_spam[rows]
        bag = features.bag(batch)
        values = weights.take(bag.buckets)
        damping = passages.damping(batch, bag, values, recipe.bound)
        log_odds = bag.sum_by_message(values * damping) + bias
        errors = sigmoid(log_odds - recipe.margin * (2.0 * truth - 1)) - truth
        errors *= 1 - step / steps
        np.subtract.at(weights, bag.buckets, bag.spread(errors) * rates.take(bag.buckets) * damping)
        bias -= recipe.bias_rate * float(errors.sum())
        advance(1 / steps)
    return Linear(weights, bias, recipe.bound)


def _rates(data: Encoded, rows: Indexes, spam: Table, ham: Table, recipe: Recipe) -> Table:
    """A feature learns in proportion to its naive Bayes log ratio, and slower if it is common."""
    seen = np.flatnonzero(spam + ham)
    spam, ham = spam[seen], ham[seen]
    # Equal totals, so that the class with the longer messages does not own every common word.
    even = np.sqrt((ham.sum() + 1) / (spam.sum() + 1))
    ratio = np.log((spam * even + recipe.smoothing) / (ham / even + recipe.smoothing))
    rates = np.zeros(features.TABLE_SIZE, np.float32)
    rates[: features.FIRST_FACT] = recipe.new_rate
    rates[seen] = recipe.rate * np.abs(ratio) * (spam + ham + 1) ** -recipe.damping
    rates[features.FIRST_SIGNAL :] *= recipe.signal_rate
    # With little mail a step holds each message many times over.
    rates *= min(1.0, len(rows) / _STEP_MESSAGES)
    if recipe.doubt:
        counts = occurrences(data, rows, np.ones(data.size))[seen]
        rates[seen] *= np.maximum(counts - recipe.doubt, 0) / (counts + recipe.doubt)
    return rates
