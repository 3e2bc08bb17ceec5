"""spamward's own filter as a target."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from spamward.audit.targets.base import Target, digest_of_files
from spamward.engine.verdict import REQUIRED_POINTS
from spamward.filter import Filter
from spamward.mail.item import Item

_PACKAGE = Path(__file__).parents[2]


class Own(Target):
    """Scores are the log-odds behind those of `scan`. `unsure` is not spam."""

    def __init__(self, spam_filter: Filter, name: str = "spamward") -> None:
        super().__init__(name, _identity(spam_filter))
        self.filter = spam_filter
        self._cut = spam_filter.model.spam_log_odds
        self.threshold = self.shown(self._cut)

    @property
    def cut(self) -> float:
        return self._cut

    def set_threshold(self, threshold: float) -> None:
        super().set_threshold(threshold)
        self._cut = super().cut

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        per_point = self.filter.model.spam_log_odds / REQUIRED_POINTS
        return [
            self.failed(result.error) if result.error else result.points * per_point
            for batch in self.filter.scan_batches(Item("", raw) for raw in messages)
            for result in batch
        ]


def _identity(spam_filter: Filter) -> str:
    """Covers all that a score depends on: the code, the corrected weights and the lists."""
    model, settings, store = spam_filter.model, spam_filter.settings, spam_filter.store()
    code = [_PACKAGE / "filter.py", *_PACKAGE.glob("engine/*"), *_PACKAGE.glob("mail/*")]
    lists = settings.allow, settings.block, settings.trusted_servers
    about = (
        digest_of_files(code),
        model._replace(folder=None)[1:],
        [sorted(each) for each in (*lists, store.correspondents() if store else ())],
    )
    return hashlib.sha256(repr(about).encode() + model.weights.tobytes()).hexdigest()
