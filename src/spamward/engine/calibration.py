"""Turn raw sums into log-odds at even odds, from messages that the model did not learn."""

import numpy as np

from spamward.engine.descent import Flags, Floats, balanced, sigmoid

_PRIOR_MESSAGES = 0.5  # the pull toward leaving the sums as they are
_LEAST_SLOPE = 0.05


def platt(sums: Floats, is_spam: Flags, importance: Floats) -> tuple[float, float]:
    """The slope and intercept of a logistic fit in which both classes weigh the same."""
    amounts = balanced(is_spam, importance) * len(sums)
    inputs = np.column_stack((sums, np.ones(len(sums))))
    prior = np.array([1.0, 0.0])
    fit = np.zeros(2)  # from here Newton's steps do not overshoot
    for _ in range(50):
        chances = sigmoid(inputs @ fit)
        gradient = inputs.T @ (amounts * (chances - is_spam)) + _PRIOR_MESSAGES * (fit - prior)
        curvature = (inputs.T * amounts * chances * (1 - chances)) @ inputs
        fit -= np.linalg.solve(curvature + _PRIOR_MESSAGES * np.eye(2), gradient)
    return max(float(fit[0]), _LEAST_SLOPE), float(fit[1])


def quantile(values: Floats, share: float, importance: Floats | None = None) -> float:
    """The least of `values` that at most `1 - share` of their weight lies above."""
    order = np.argsort(values)
    totals = np.cumsum(np.ones(len(values)) if importance is None else importance[order])
    return float(values[order][np.searchsorted(totals, share * totals[-1])])
