"""Apply one attack to the mail, and count what each filter makes of it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import batched, islice
from typing import NamedTuple

import numpy as np

from spamward.audit import excerpts
from spamward.audit.attacks import ATTACKS
from spamward.audit.attacks.registry import Attack, Material
from spamward.audit.drafting import Altered, Drafter, Order
from spamward.audit.letter import Letter
from spamward.audit.oracle import Oracle, Scores, Stopped
from spamward.audit.plan import Plan, Setting
from spamward.audit.progress import Advance, in_groups
from spamward.audit.ranking import Ranking
from spamward.audit.results import Example, Trial
from spamward.workers import Team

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
        self.drafter = Drafter(letters, plan.seed)
        self.clean: dict[Oracle, Scores] = {}

    def score_clean(self, oracles: Sequence[Oracle], advance: Advance) -> None:
        scores = {oracle: np.full(len(self.letters), np.nan) for oracle in oracles}
        for rows in in_groups(range(len(self.letters)), _LETTERS_AT_ONCE, advance):
            _ask(scores, {at: self.letters[at].raw for at in rows})
        self.clean = scores

    def clean_trials(self, setting: Setting) -> list[Trial]:
        return [self._count(oracle, setting, scores) for oracle, scores in self.clean.items()]

    def attack(
        self, assaults: Sequence[Assault], oracles: Sequence[Oracle], team: Team, advance: Advance
    ) -> Iterator[Trial]:
        """Workers alter the mail for the next assault while this one's is being scored."""
        rows = [(each, self._rows(each.attack)) for each in assaults]
        orders = (
            self._order(assault, some)
            for assault, own in rows
            for some in in_groups(own, _LETTERS_AT_ONCE, advance)
        )
        filled = team.map(self.drafter.fill, orders, lambda each: not ATTACKS[each.attack].is_ours)
        for assault, own in rows:
            if all(each.stopped for each in oracles):
                return
            parts = islice(filled, math.ceil(len(own) / _LETTERS_AT_ONCE))
            yield from self._trials(assault, oracles, batched(parts, team.size, strict=False))

    def _trials(
        self, assault: Assault, oracles: Sequence[Oracle], filled: Iterable[Sequence[Altered]]
    ) -> list[Trial]:
        """A trial for each filter that lasts to the end. All of them get the same messages."""
        scores = {each: self.clean[each].copy() for each in oracles if not each.stopped}
        changed = chosen = words = 0
        for parts in filled:
            _ask(scores, {at: raw for part in parts for at, raw in part.messages.items()})
            if not scores:
                break
            for messages, chosen_words, all_words in parts:
                changed += len(messages)
                chosen, words = chosen + chosen_words, words + all_words
        share = chosen / max(words, 1) if assault.ranking and assault.setting.words else None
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

    def _order(self, assault: Assault, rows: Sequence[int]) -> Order:
        (attack, setting, ranking), plan = assault, self._plan
        chosen = ranking.words(setting.words or plan.word_share) if ranking else None
        return Order(
            attack.name,
            (setting.characters or plan.characters) / 100,
            {at: chosen[at] if chosen else None for at in rows},
            ranking.material._replace(innocent=()) if ranking else Material(),
            bool(setting.words),
        )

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
                *excerpts.compare(letter.draft, self.drafter.draft(self._order(assault, [at]), at)),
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
