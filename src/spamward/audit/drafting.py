"""Apply one attack to some of the mail. The result does not depend on where this is done."""

from collections.abc import Container, Sequence
from random import Random
from typing import NamedTuple

from spamward.audit.attacks import ATTACKS
from spamward.audit.attacks.registry import Kit, Material
from spamward.audit.borrowed import Borrowed
from spamward.audit.letter import Draft, Letter
from spamward.errors import InputError


class Order(NamedTuple):
    attack: str
    rate: float
    words: dict[int, Container[str] | None]  # the letters to attack, and the words of each
    material: Material  # less its innocent sentences, which every drafter has
    counts_words: bool


class Altered(NamedTuple):
    messages: dict[int, bytes]  # of the letters that changed
    chosen_words: int  # running words, in all the order's letters
    all_words: int


class Drafter:
    def __init__(self, letters: Sequence[Letter], seed: int) -> None:
        self._letters, self._seed = letters, seed
        self.borrowed = Borrowed(letters)

    def fill(self, order: Order) -> Altered:
        messages, chosen, every = {}, 0, 0
        for at, words in order.words.items():
            letter, draft = self._letters[at], self.draft(order, at)
            if draft != letter.draft:
                messages[at] = letter.write(draft)
            if order.counts_words and words is not None:
                counts = letter.count(words)
                chosen, every = chosen + counts[0], every + counts[1]
        return Altered(messages, chosen, every)

    def draft(self, order: Order, at: int) -> Draft:
        name, letter = order.attack, self._letters[at]
        material = order.material._replace(innocent=self.borrowed.innocent)
        kit = Kit(Random(f"{self._seed} {name} {at}"), order.rate, order.words[at], material)
        try:
            draft = ATTACKS[name].apply(letter, kit)
        except Exception as error:  # the attack may be the user's own
            problem = f"{type(error).__name__}: {error}"
            raise InputError(f"the attack {name} failed on a message: {problem}") from error
        if not isinstance(draft, Draft) or len(draft.parts) != len(letter.draft.parts):
            raise InputError(f"the attack {name} must return a Draft with the same parts")
        return draft
