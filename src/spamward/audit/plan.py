"""What an audit is to try."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from spamward.audit.attacks import ATTACKS
from spamward.audit.attacks.registry import Attack, Side
from spamward.audit.scorers import SCORERS
from spamward.errors import InputError

WORD_STEPS = {"corpus": (1, 2, 3, 4, 5), "message": (5, 10, 15, 20, 25)}
CHARACTER_STEPS = 10, 20, 30, 40, 50


class Setting(NamedTuple):
    """One attack at one strength."""

    attack: str
    level: str
    scorer: str | None = None
    ranked_by: str | None = None
    words: float | None = None  # percent
    characters: float | None = None
    is_curve_point: bool = False  # at another strength than the plan's


@dataclass(frozen=True)
class Plan:
    """The defaults are the study's. Strengths are percentages."""

    attacks: Sequence[str] | None = None  # names or levels; None for all
    scorers: Sequence[str] | None = None  # None for all that the ranking filter allows
    scope: Literal["corpus", "message"] = "corpus"  # where the top words are counted
    words: float | None = None  # 3 of the vocabulary, or 15 of a message's distinct words
    characters: float = 30
    classes: Literal["spam", "both"] = "both"
    curves: bool = True
    sample: int | None = 1000
    seed: int = 0
    budget: int | None = None  # queries sent to each filter
    examples: bool = True

    def __post_init__(self) -> None:
        levels = dict.fromkeys(attack.level for attack in ATTACKS.values())
        _require_known("attack", self.attacks or (), [*levels, *ATTACKS])
        _require_known("scorer", self.scorers or (), list(SCORERS))
        _require_known("scope", [self.scope], list(WORD_STEPS))
        _require_known("choice of classes", [self.classes], ["spam", "both"])
        for name, value in (("words", self.words), ("characters", self.characters)):
            if value is not None and not 0 < value <= 100:
                raise InputError(f"{name} is a percentage above 0 and up to 100, not {value}")
        for name, value in (("sample", self.sample), ("budget", self.budget)):
            if value is not None and value < 1:
                raise InputError(f"{name} must be 1 or more, not {value}")

    @property
    def word_share(self) -> float:
        return WORD_STEPS[self.scope][2] if self.words is None else self.words

    def side(self, attack: Attack) -> Side:
        """The mail that `attack` alters in this run."""
        return self.classes if attack.side == "both" else attack.side

    def settings(self, attack: Attack) -> list[Setting]:
        """`attack` at this plan's strength, and then at the other points of its curve."""
        main = Setting(attack.name, attack.level)
        if attack.level == "word":
            main = main._replace(words=self.word_share)
            curve = [main._replace(words=step) for step in WORD_STEPS[self.scope]]
        elif attack.level == "character":
            main = main._replace(words=self.word_share, characters=self.characters)
            curve = [main._replace(characters=step) for step in CHARACTER_STEPS]
        else:
            curve = []
        points = [each._replace(is_curve_point=True) for each in curve if each != main]
        return [main, *points] if self.curves else [main]

    def chosen_attacks(self) -> list[Attack]:
        """An attack that exists to alter ham is left out of a run on spam alone, unless named."""
        named = self.attacks or ()
        return [
            attack
            for attack in ATTACKS.values()
            if attack.name in named
            or (
                (self.attacks is None or attack.level in named)
                and (self.classes == "both" or "spam_sentences" not in attack.borrows)
            )
        ]


def _require_known(kind: str, names: Sequence[str], known: list[str]) -> None:
    if isinstance(names, str):
        raise TypeError(f"{kind}s are a list of names, not one str")
    for name in names:
        if name not in known:
            raise InputError(f"no {kind} is called {name!r}; there are {', '.join(known)}")
