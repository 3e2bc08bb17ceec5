"""How well scores separate spam from wanted mail."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Metrics(NamedTuple):
    """Counts and rates at a score of 0.5. A rate that the mail cannot give is None."""

    true_positives: int  # spam caught
    false_negatives: int  # spam missed
    false_positives: int  # wanted mail flagged
    true_negatives: int
    accuracy: float | None
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None
    recall_at_fpr_0_1_percent: float | None
    recall_at_fpr_1_percent: float | None


def measure(is_spam: Sequence[bool] | NDArray[np.bool_], scores: ArrayLike) -> Metrics:
    truth, values = np.asarray(is_spam, bool), np.asarray(scores, float)
    spam, ham = values[truth], np.sort(values[~truth])
    caught, flagged = int((spam >= 0.5).sum()), int((ham >= 0.5).sum())
    missed, passed = len(spam) - caught, len(ham) - flagged
    has_both = len(spam) > 0 and len(ham) > 0
    # A tie between a spam and a ham counts as half a correct ordering.
    ordered = np.searchsorted(ham, spam, "left").sum() + np.searchsorted(ham, spam, "right").sum()

    def recall_at(rate: float) -> float | None:
        return float((spam > ham[-1 - int(rate * len(ham))]).mean()) if has_both else None

    return Metrics(
        caught,
        missed,
        flagged,
        passed,
        _ratio(caught + passed, len(values)),
        _ratio(caught, caught + flagged),
        _ratio(caught, len(spam)),
        _ratio(2 * caught, 2 * caught + flagged + missed),
        _ratio(int(ordered), 2 * len(spam) * len(ham)),
        recall_at(0.001),
        recall_at(0.01),
    )


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None
