"""Tokens as the numbers that a small network reads."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, Protocol

PADDING, UNKNOWN = 0, 1
MOST_WORDS = 200_000
# A message without words has a token of its own. As UNKNOWN, it would teach the network that
# every word it has not met is spam.
_NO_WORDS = ("",)
Row = tuple[int, ...]


class Encoder(Protocol):
    def encode(self, tokens: Sequence[str]) -> Row:
        """At least one number and at most 350."""

    def stored(self) -> Any:
        """The encoder as JSON values."""


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self._numbers = {word: number for number, word in enumerate(words, UNKNOWN + 1)}
        self.size = len(words) + UNKNOWN + 1

    @classmethod
    def of(cls, messages: Iterable[Sequence[str]]) -> Vocabulary:
        """Every token, commonest first, as Keras's tokenizer keeps them."""
        counts = Counter(chain.from_iterable(tokens or _NO_WORDS for tokens in messages))
        return cls([word for word, _ in counts.most_common(MOST_WORDS)])

    def encode(self, tokens: Sequence[str]) -> Row:
        number = self._numbers.get
        return tuple([number(token, UNKNOWN) for token in tokens or _NO_WORDS])

    def stored(self) -> list[str]:
        return list(self._numbers)
