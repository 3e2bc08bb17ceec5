"""spamward's own filter as a target, with its linear model or with one of the study's networks."""

import hashlib
from collections.abc import Sequence
from copy import copy
from pathlib import Path

from spamward.audit.targets import plain
from spamward.audit.targets.base import Target, digest_of_files
from spamward.engine.model import Model
from spamward.engine.verdict import REQUIRED_POINTS
from spamward.filter import Filter
from spamward.mail import batches
from spamward.mail.item import Item
from spamward.workers import Workers

_PACKAGE = Path(__file__).parents[2]


class Own(Target):
    """Scores are the log-odds behind those of `scan`. `unsure` is not spam."""

    batch_size = 2048

    def __init__(self, spam_filter: Filter, name: str = "spamward") -> None:
        self._filter = copy(spam_filter)  # what the original learns later would belie `identity`
        self._model = self._filter.model
        super().__init__(name, _identity(spam_filter))
        self._cut = self._model.spam_log_odds
        self.threshold = self.shown(self._cut)
        self.has_attention = not isinstance(self._model, Model) and self._model.has_attention

    @property
    def cut(self) -> float:
        return self._cut

    def set_threshold(self, threshold: float) -> None:
        super().set_threshold(threshold)
        self._cut = super().cut

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        per_point = self._model.spam_log_odds / REQUIRED_POINTS
        return [
            self.failed(result.error) if result.error else result.points * per_point
            for batch in batches.of(messages, batches.chars_in)
            for result in self._filter.scan_batch([Item("", raw) for raw in batch], explains=False)
        ]

    def runs_on(self, workers: Workers) -> bool:
        return workers.scheduler is not None or self._filter.suitable(workers) == workers

    def score_texts(self, texts: Sequence[str]) -> Sequence[float]:
        if not isinstance(self._model, Model):
            return super().score_texts(texts)
        return plain.log_odds(self._model, texts, super().score_texts)

    def fold(self, word: str) -> str:
        return word if isinstance(self._model, Model) else self._model.fold(word)

    def attention(self, texts: Sequence[str]) -> list[list[tuple[str, float]]]:
        if isinstance(self._model, Model):
            return super().attention(texts)
        return self._model.attention(texts)


def _identity(spam_filter: Filter) -> str:
    """Covers all that a score depends on: the code, the corrected weights and the lists."""
    model, settings, store = spam_filter.model, spam_filter.settings, spam_filter.store()
    layers = "filter.py", "baselines/*", "engine/*", "mail/*"
    lists = settings.allow, settings.block, settings.trusted_servers
    about = (
        digest_of_files(path for layer in layers for path in _PACKAGE.glob(layer)),
        (model.fingerprint, model.bias, model.spam_log_odds),
        [sorted(each) for each in (*lists, store.correspondents() if store else ())],
    )
    weights = b"".join(map(bytes, model.tables)) if isinstance(model, Model) else b""
    return hashlib.sha256(repr(about).encode() + weights).hexdigest()
