"""Apply one attack to the mail, and count what each filter makes of it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np

from spamward.audit import excerpts
from spamward.audit.attacks.registry import Attack, Kit, Material
from spamward.audit.borrowed import Borrowed
from spamward.audit.letter import Draft, Letter
from spamward.audit.oracle import Oracle, Scores, Stopped
from spamward.audit.plan import Plan, Setting
from spamward.audit.progress import Advance, in_groups
from spamward.audit.ranking import Ranking
from spamward.audit.results import Example, Trial
from spamward.errors import InputError

_LETTERS_AT_ONCE = 128
_EXAMPLE_CHARS = 400  # a message of about this length shows an attack best


class Assault(NamedTuple):
    attack: Attack
    setting: Setting
    ranking: Ranking | None = None  # a disguise has none


class Bench:
    """The mail under audit, and each filter's scores for it as it came."""

    def __init__(self, letters: Sequence[Letter], plan: Plan) -> None:
        self.letters, self._plan = letters, plan
        self.borrowed = Borrowed(letters)
        self.clean: dict[Oracle, Scores] = {}

    def score_clean(self, oracles: Sequence[Oracle], advance: Advance) -> None:
        scores = {oracle: np.full(len(self.letters), np.nan) for oracle in oracles}
        for rows in in_groups(range(len(self.letters)), _LETTERS_AT_ONCE, advance):
            _ask(scores, {at: self.letters[at].raw for at in rows})
        self.clean = scores

    def clean_trials(self, setting: Setting) -> list[Trial]:
        return [self._count(oracle, setting, scores) for oracle, scores in self.clean.items()]

    def attack(self, assault: Assault, oracles: Sequence[Oracle], advance: Advance) -> list[Trial]:
        """A trial for each filter that lasts to the end. All of them get the same messages."""
        scores = {each: self.clean[each].copy() for each in oracles if not each.stopped}
        changed = 0
        for rows in in_groups(self._rows(assault.attack), _LETTERS_AT_ONCE, advance):
            if not scores:
                break
            drafts = ((at, self.letters[at], self._draft(assault, at)) for at in rows)
            altered = {at: letter.write(new) for at, letter, new in drafts if new != letter.draft}
            changed += len(altered)
            _ask(scores, altered)
        share = self._share_chosen(assault)
        return [
            replace(self._compare(oracle, assault, after), changed=changed, words_chosen=share)
            for oracle, after in scores.items()
        ]

    def _rows(self, attack: Attack) -> list[int]:
        side = self._plan.side(attack)
        return [
            at
            for at, letter in enumerate(self.letters)
            if side in ("both", "spam" if letter.is_spam else "ham")
        ]

    def _draft(self, assault: Assault, at: int) -> Draft:
        (attack, setting, ranking), plan, letter = assault, self._plan, self.letters[at]
        kit = Kit(
            Random(f"{plan.seed} {attack.name} {at}"),
            (setting.characters or plan.characters) / 100,
            ranking.words(setting.words or plan.word_share)[at] if ranking else None,
            ranking.material if ranking else Material(innocent=self.borrowed.innocent),
        )
        try:
            draft = attack.apply(letter, kit)
        except Exception as error:  # the attack may be the user's own
            problem = f"{type(error).__name__}: {error}"
            raise InputError(f"the attack {attack.name} failed on a message: {problem}") from error
        if not isinstance(draft, Draft) or len(draft.parts) != len(letter.draft.parts):
            raise InputError(f"the attack {attack.name} must return a Draft with the same parts")
        return draft

    def _share_chosen(self, assault: Assault) -> float | None:
        """How much of the attacked mail's text the ranking's choice of words covers."""
        if not (assault.ranking and assault.setting.words):
            return None
        words = assault.ranking.words(assault.setting.words)
        counts = [self.letters[at].count(words[at]) for at in self._rows(assault.attack)]
        return sum(chosen for chosen, _ in counts) / max(sum(every for _, every in counts), 1)

    def _outcomes(self, oracle: Oracle, scores: Scores) -> list[int]:
        """For each letter: 0 ham passed, 1 ham lost, 2 spam missed, 3 spam caught, 4 no verdict."""
        is_spam = np.array([letter.is_spam for letter in self.letters], bool)
        codes = np.where(np.isnan(scores), 4, 2 * is_spam + (scores >= oracle.target.cut))
        found: list[int] = codes.tolist()
        return found

    def _count(self, oracle: Oracle, setting: Setting, scores: Scores) -> Trial:
        passed, lost, missed, caught, errors = map(self._outcomes(oracle, scores).count, range(5))
        return Trial(oracle.name, setting, caught, missed, lost, passed, errors)

    def _compare(self, oracle: Oracle, assault: Assault, after: Scores) -> Trial:
        before, shown = self.clean[oracle], oracle.target.shown
        moves = zip(self._outcomes(oracle, before), self._outcomes(oracle, after), strict=True)
        flipped = [at for at, move in enumerate(moves) if move in ((0, 1), (3, 2))]
        trial = self._count(oracle, assault.setting, after)
        example = None
        if flipped and self._plan.examples and not assault.setting.is_curve_point:
            at = min(flipped, key=lambda at: abs(len(self.letters[at].text) - _EXAMPLE_CHARS))
            letter = self.letters[at]
            example = Example(
                letter.source.encode(errors="backslashreplace").decode(),
                "spam" if letter.is_spam else "ham",
                *excerpts.compare(letter.draft, self._draft(assault, at)),
                shown(float(before[at])),
                shown(float(after[at])),
            )
        return replace(trial, flipped=len(flipped), example=example)


def _ask(scores: dict[Oracle, Scores], messages: dict[int, bytes]) -> None:
    """Fill in each filter's scores, and drop a filter that stops."""
    for oracle in list(scores):
        try:
            scores[oracle][list(messages)] = oracle.messages(messages.values())
        except Stopped:
            del scores[oracle]
