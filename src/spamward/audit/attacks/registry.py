"""What an attack is, and the decorators that make a function one."""

from collections.abc import Callable, Container, Sequence
from random import Random
from typing import Literal, NamedTuple

from spamward.audit.letter import Draft, Letter

Level = Literal["character", "word", "sentence", "disguise"]
Side = Literal["spam", "ham", "both"]


class Material(NamedTuple):
    """Text from the audited mail that an attack may borrow."""

    ham_sentences: Sequence[str] = ()  # those that the ranking finds most like ham
    spam_sentences: Sequence[str] = ()
    innocent: Sequence[str] = ()  # sentences of ham, in their order


class Kit(NamedTuple):
    """What an attack has to work with on one message."""

    rng: Random  # seeded by the run, the attack and the message
    rate: float  # the share of a word's characters to change
    words: Container[str] | None  # those that the ranking chose; None for all
    material: Material


class Attack(NamedTuple):
    name: str
    level: Level
    purpose: str
    apply: Callable[[Letter, Kit], Draft]
    side: Side  # the mail that it can attack
    borrows: tuple[str, ...]  # the fields of Material that it cannot do without
    is_ours: bool  # and so known to every worker

    @property
    def is_ranked(self) -> bool:
        return self.level != "disguise"


ATTACKS: dict[str, Attack] = {}


def message_attack[F: Callable[[Letter, Kit], Draft]](
    level: Level, side: Side | None = None, borrows: tuple[str, ...] = ()
) -> Callable[[F], F]:
    """Register `function(letter, kit) -> Draft` under its name, with - for _."""

    def register(function: F) -> F:
        _add(function, level, function, side, borrows)
        return function

    return register


def word_attack[F: Callable[[str, Kit], str]](level: Level) -> Callable[[F], F]:
    """Register `function(word, kit) -> str`, for the chosen words or, as a disguise, for all."""

    def register(function: F) -> F:
        def apply(letter: Letter, kit: Kit) -> Draft:
            return letter.with_words(lambda word: function(word, kit), kit.words)

        _add(function, level, apply, None, ())
        return function

    return register


def _add(
    function: Callable[..., object],
    level: Level,
    apply: Callable[[Letter, Kit], Draft],
    side: Side | None,
    borrows: tuple[str, ...],
) -> None:
    name = function.__name__.replace("_", "-")
    purpose = (function.__doc__ or "").strip().partition("\n")[0]
    side = side or ("spam" if level == "disguise" else "both")
    is_ours = function.__module__.startswith(f"{__package__}.")
    ATTACKS[name] = Attack(name, level, purpose, apply, side, borrows, is_ours)
