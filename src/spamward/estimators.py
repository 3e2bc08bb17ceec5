"""The filter and the topic methods as scikit-learn estimators. See docs/python.md."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spamward import extra
from spamward.audit.targets.labels import spam_among
from spamward.engine import descent, model, scoring, training
from spamward.engine.evidence import Evidence, gather
from spamward.errors import InputError
from spamward.mail import batches, inputs
from spamward.mail.inputs import Mail, Read
from spamward.mail.sources import PathName
from spamward.topics import method, seeds
from spamward.topics.api import fit_parsed
from spamward.topics.model import text_of

with extra.required("sklearn"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.validation import check_is_fitted, column_or_1d

__all__ = ["SpamClassifier", "TopicClassifier"]


class _MailClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class SpamClassifier(_MailClassifier):
    """The filter that `spamward train` makes, or with `pretrained` the shipped one.

    `predict` says spam from a probability of `threshold`, or with None where the model's own
    `spam` verdict starts. No settings or corrections are read.
    """

    def __init__(self, *, pretrained: bool = False, threshold: float | None = 0.5) -> None:
        self.pretrained, self.threshold = pretrained, threshold

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Iterable[Mail], y: ArrayLike) -> Self:
        """`y` has two labels, such as spam and ham, or 1 and 0."""
        if self.threshold is not None and not 0 < self.threshold < 1:
            raise InputError(f"threshold must lie between 0 and 1, not {self.threshold}")
        classes, labels = np.unique(column_or_1d(y, warn=True), return_inverse=True)
        if len(classes) != 2:
            raise InputError(f"y must have two labels, spam and ham, and has {len(classes)}")
        spam = spam_among(classes.tolist(), "y")
        if self.pretrained:
            self.model_ = model.load()
            self._anchors = model.load_anchors(self.model_)
        else:
            examples = training.collect(zip(_evidence(X), labels == spam, strict=True))
            self.model_, self._anchors, _ = training.train(examples)
        self.classes_, self._spam = classes, spam
        return self

    def _log_odds(self, mail: Iterable[Mail]) -> descent.Floats:
        check_is_fitted(self)
        groups = batches.of(_evidence(mail), lambda each: len(each.prose))
        scores = (scoring.score(self.model_, batch, explains=False)[0] for batch in groups)
        return np.fromiter(chain.from_iterable(scores), np.float64)

    def decision_function(self, X: Iterable[Mail]) -> descent.Floats:
        """The log-odds of `classes_[1]`."""
        log_odds = self._log_odds(X)
        return log_odds if self._spam else -log_odds

    def predict_proba(self, X: Iterable[Mail]) -> descent.Floats:
        return descent.sigmoid(np.outer(self.decision_function(X), (-1, 1)))

    def predict(self, X: Iterable[Mail]) -> NDArray[Any]:
        log_odds, threshold = self._log_odds(X), self.threshold
        cut = (
            self.model_.spam_log_odds if threshold is None else np.log(threshold / (1 - threshold))
        )
        found: NDArray[Any] = self.classes_[np.where(log_odds >= cut, self._spam, 1 - self._spam)]
        return found

    def save(self, folder: PathName) -> None:
        """Write the model for `--model` and `Filter`."""
        check_is_fitted(self)
        model.write(self.model_, self._anchors, Path(folder))


class TopicClassifier(_MailClassifier):
    """Topics from seed words, by any method of `spamward topics fit`. It needs no labels."""

    def __init__(
        self,
        seeds: Mapping[str, list[str]] | PathName,
        *,
        method: str = method.DEFAULT,
        settings: Mapping[str, Any] | None = None,
        other: bool = False,
        random_state: int = 0,
    ) -> None:
        self.seeds, self.method, self.settings = seeds, method, settings
        self.other, self.random_state = other, random_state

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = False
        return tags

    def fit(self, X: Iterable[Mail], y: object = None) -> Self:
        """`y` is ignored, so a score against it measures what the seeds alone achieve."""
        self.model_ = fit_parsed(
            _read(X), self.seeds, self.method, self.settings, self.random_state
        )
        self.classes_ = np.unique([*self.model_.seeds, *[seeds.OTHER] * self.other])
        return self

    def predict_proba(self, X: Iterable[Mail]) -> descent.Floats:
        """Each topic's share of the scores. A message that is `other` is wholly so."""
        check_is_fitted(self)
        columns = self.classes_.searchsorted(list(self.model_.seeds))
        parts = [np.empty((0, len(self.classes_)))]
        for texts in batches.of(map(text_of, _read(X)), len):
            by_topic, fits_nothing = self.model_.fitted.score(texts)
            shares = np.zeros((len(texts), len(self.classes_)))
            shares[:, columns] = np.maximum(by_topic, 1e-12)
            if self.other:
                shares[fits_nothing] = self.classes_ == seeds.OTHER
            parts.append(shares / shares.sum(axis=1, keepdims=True))
        return np.concatenate(parts)

    def predict(self, X: Iterable[Mail]) -> NDArray[np.str_]:
        check_is_fitted(self)
        groups = batches.of(map(text_of, _read(X)), len)
        found = (self.model_.label_texts(texts, self.other) for texts in groups)
        return np.array([topic for topic, _ in chain.from_iterable(found)], self.classes_.dtype)

    def transform(self, X: Iterable[Mail]) -> descent.Floats:
        """`predict_proba`, as features for a later step."""
        return self.predict_proba(X)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        names: NDArray[np.object_] = self.classes_.astype(object)
        return names

    def save(self, folder: PathName) -> None:
        """Write the topics for `--topics` and `topics label --model`."""
        check_is_fitted(self)
        self.model_.save(folder)


def _read(mail: Iterable[Mail]) -> Iterator[Read]:
    """One message for each row, or an error."""
    if inputs.is_single(mail):
        raise TypeError("X must be a sequence of messages, not one")
    if len(shape := getattr(mail, "shape", ())) > 1:  # a table's iterator gives its column names
        if shape[1:] != (1,):
            raise InputError(f"X must be one column of messages, and has the shape {shape}")
        mail = np.asarray(mail, object)[:, 0]
    for read in map(inputs.read_one, mail):
        if read.item.error:
            inputs.refuse(read.item)
        yield read


def _evidence(mail: Iterable[Mail]) -> Iterator[Evidence]:
    return (gather(message) for _, message in _read(mail))
