"""A Python function or a scikit-learn classifier as a target."""

import pkgutil
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from spamward.audit.targets.base import TextTarget, log_odds
from spamward.audit.targets.labels import spam_among
from spamward.errors import InputError
from spamward.mail import labels


class Function(TextTarget):
    """Takes one text. Returns the probability of spam, True or False, or a label."""

    batch_size = 32

    def __init__(self, function: Callable[[str], object], name: str) -> None:
        super().__init__(name)
        self._function = function

    def score_texts(self, texts: Sequence[str]) -> Sequence[float]:
        return log_odds(list(map(self._probability, texts)))

    def _probability(self, text: str) -> float:
        try:
            answer: Any = self._function(text)
        except Exception as error:  # the user's code may fail on one text and not on the next
            return self.failed(f"{type(error).__name__}: {error}")
        if isinstance(answer, str) and (label := labels.of_cell(answer)):
            return label == "spam"
        value = np.asarray(answer) if np.isscalar(answer) or hasattr(answer, "shape") else None
        if value is None or value.size != 1 or value.dtype.kind not in "biuf":
            return self.failed(f"it returned {answer!r:.60}, not the probability of spam")
        if not 0 <= (probability := float(value.item())) <= 1:
            return self.failed(f"it returned {probability:g}, which is no probability")
        return probability


class Estimator(TextTarget):
    """A fitted pipeline that takes texts. Without probabilities, its margins are the scores."""

    def __init__(self, estimator: Any, name: str) -> None:
        super().__init__(name)
        self._estimator = estimator
        if (classes := getattr(estimator, "classes_", None)) is None:
            raise InputError(f"{name} has no classes_; audit a classifier that has been fitted")
        self._spam = spam_among(list(classes), name)
        if not hasattr(estimator, "predict_proba") and hasattr(estimator, "decision_function"):
            self.is_probability, self.threshold = False, 0.0
        try:
            self._scores(["A subject\nand a body"])
        except Exception as error:
            raise InputError(
                f"{name} cannot score a list of texts; does its pipeline start with a vectorizer? "
                f"({type(error).__name__}: {str(error)[:100]})"
            ) from error

    def score_texts(self, texts: Sequence[str]) -> Sequence[float]:
        try:
            return self._scores(list(texts)) if texts else []
        except Exception as error:
            if len(texts) == 1:
                return [self.failed(f"{type(error).__name__}: {error}")]
            return [self.score_texts([text])[0] for text in texts]  # only the culprit fails

    def _scores(self, texts: list[str]) -> list[float]:
        if not self.is_probability:
            margins = np.asarray(self._estimator.decision_function(texts), np.float64)
            if margins.ndim == 1:
                margins = np.stack([np.zeros_like(margins), margins], 1)
            scores = margins[:, self._spam] - np.delete(margins, self._spam, 1).max(1)
        elif hasattr(self._estimator, "predict_proba"):
            # The other columns keep the digits that a probability near 1 has lost.
            shares = np.asarray(self._estimator.predict_proba(texts), np.float64)
            sides = np.stack([shares[:, self._spam], np.delete(shares, self._spam, 1).sum(1)])
            scores = np.subtract(*np.log(np.maximum(sides, np.finfo(np.float64).tiny)))
        else:
            spam = self._estimator.classes_[self._spam]
            return log_odds(np.asarray(self._estimator.predict(texts)) == spam)
        found: list[float] = scores.tolist()
        return found


def imported(path: str) -> object:
    """What `module:name` names. As for `python -m`, the current folder is searched first."""
    module, _, name = path.partition(":")
    if not name or module.endswith((".py", ".pkl", ".pickle", ".joblib")):
        raise InputError(
            f"python:{path} is not python:MODULE:NAME; for `model` in my_filter.py, write "
            "python:my_filter:model. A pickle is never opened here; let that module load it"
        )
    if "" not in sys.path:
        sys.path.insert(0, "")
    try:
        return pkgutil.resolve_name(path)
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {path} ({type(error).__name__}: {error})") from error
