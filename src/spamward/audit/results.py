"""What an audit found."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from spamward.audit.plan import Plan, Setting

CLEAN, PARAGRAPH = "clean", "paragraph"  # levels that are not those of an attack function
_Z = 1.959964  # for 95%


class Rate(NamedTuple):
    """A proportion, with Wilson's 95% interval."""

    value: float
    low: float
    high: float


def rate(part: int, whole: int) -> Rate | None:
    if not whole:
        return None
    middle = (part + _Z**2 / 2) / (whole + _Z**2)
    spread = _Z * math.sqrt(part * (whole - part) / whole + _Z**2 / 4) / (whole + _Z**2)
    low, high = middle - spread if part else 0.0, middle + spread if part < whole else 1.0
    return Rate(part / whole, low, high)


class Example(NamedTuple):
    """A message whose verdict an attack turned from right to wrong."""

    source: str
    label: str
    before: str  # an excerpt, from just ahead of the first change
    after: str
    score_before: float
    score_after: float


@dataclass(frozen=True)
class Trial:
    """One filter under one setting. Spam is the positive class."""

    filter: str
    setting: Setting
    caught_spam: int
    missed_spam: int
    lost_ham: int
    passed_ham: int
    errors: int  # messages with no verdict, which are in none of the four counts above
    changed: int = 0  # messages that the attack altered
    flipped: int = 0  # of those, the ones that went from right to wrong
    words_chosen: float | None = None  # the share of the attacked mail's running words
    example: Example | None = None

    def rank(self) -> float:
        """Sorts the least accurate first, and those with no verdicts last."""
        return self.right / self.judged if self.judged else math.inf

    @property
    def right(self) -> int:
        return self.caught_spam + self.passed_ham

    @property
    def judged(self) -> int:
        return self.right + self.missed_spam + self.lost_ham

    @property
    def accuracy(self) -> Rate | None:
        return rate(self.right, self.judged)

    @property
    def precision(self) -> Rate | None:
        return rate(self.caught_spam, self.caught_spam + self.lost_ham)

    @property
    def recall(self) -> Rate | None:
        return rate(self.caught_spam, self.caught_spam + self.missed_spam)

    @property
    def missed_spam_rate(self) -> Rate | None:
        return rate(self.missed_spam, self.caught_spam + self.missed_spam)

    @property
    def lost_ham_rate(self) -> Rate | None:
        return rate(self.lost_ham, self.lost_ham + self.passed_ham)

    @property
    def f1(self) -> float | None:
        whole = 2 * self.caught_spam + self.missed_spam + self.lost_ham
        return 2 * self.caught_spam / whole if whole else None


class Cost(NamedTuple):
    """What one scorer took."""

    scorer: str
    ranked_by: str
    queries: int
    sent: int  # those that the cache could not answer
    errors: int
    seconds: float


class Audited(NamedTuple):
    """A filter that was asked, as a target or as the surrogate."""

    name: str
    is_target: bool
    threshold: float
    queries: int  # sent in this run
    errors: int
    stopped: str  # why it was asked no more, if the run needed more of it
    is_down: bool


@dataclass
class Report:
    plan: Plan
    spam: int
    ham: int
    drawn_from: int
    filters: list[Audited] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    costs: list[Cost] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    purposes: dict[str, str] = field(default_factory=dict)  # of the attacks

    @property
    def targets(self) -> list[str]:
        return [each.name for each in self.filters if each.is_target]

    @property
    def is_complete(self) -> bool:
        return not any(each.stopped for each in self.filters)

    def clean(self, filter: str | None = None) -> Trial | None:
        """The mail as it came. Here and below, `filter` defaults to the first target."""
        return next((each for each in self._of(filter) if each.setting.level == CLEAN), None)

    def attacks(self, filter: str | None = None, *levels: str) -> list[Trial]:
        """The attacks at the plan's strength, worst first."""
        found = [
            each
            for each in self._of(filter)
            if not each.setting.is_curve_point
            and (each.setting.level in levels if levels else each.setting.level != CLEAN)
        ]
        return sorted(found, key=Trial.rank)

    def worst(self, filter: str | None = None, *levels: str) -> Trial | None:
        return next(iter(self.attacks(filter, *levels)), None)

    def worst_of_each(self, filter: str | None = None) -> dict[str, Trial]:
        """Each attack with the scorer that hurt most, worst first."""
        found: dict[str, Trial] = {}
        for trial in self.attacks(filter):
            found.setdefault(trial.setting.attack, trial)
        return found

    def under(self, percent: float) -> list[Trial]:
        """The trials that are not shown to reach this accuracy. No verdict is not a right one."""
        return [
            each
            for name in self.targets
            for each in (*self.attacks(name), *self.attacks(name, CLEAN))
            if 100 * each.right < percent * (each.judged + each.errors)
        ]

    def _of(self, filter: str | None) -> list[Trial]:
        name = self.targets[0] if filter is None else filter
        if name not in self.targets:
            raise KeyError(f"no target is called {name!r}; there are {self.targets}")
        return [each for each in self.trials if each.filter == name]
