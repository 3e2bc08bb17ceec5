"""Sentences of the audited mail, for the attacks that add text."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from spamward.audit import words
from spamward.audit.letter import Letter

_BREAK = re.compile(r"(?<=[.!?])\s+|\n[ \t]*+\n|(?<=[。！？])")
_FEWEST_WORDS, _MOST_WORDS = 3, 40  # a longer sentence is cut
_READ_CHARS = 5000  # of each message


class Sentence(NamedTuple):
    text: str
    words: tuple[str, ...]


class Borrowed:
    def __init__(self, letters: Sequence[Letter]) -> None:
        self._letters = letters

    @cached_property
    def spam(self) -> list[Sentence]:
        return self._sentences(True)

    @cached_property
    def ham(self) -> list[Sentence]:
        return self._sentences(False)

    @cached_property
    def innocent(self) -> list[str]:
        return [sentence.text for sentence in self.ham]

    def _sentences(self, is_spam: bool) -> list[Sentence]:
        texts = dict.fromkeys(
            " ".join(piece.split()[:_MOST_WORDS])
            for letter in self._letters
            if letter.is_spam == is_spam
            for piece in _BREAK.split(letter.text.partition("\n")[2][:_READ_CHARS])
        )
        found = (Sentence(text, words.distinct(text)) for text in texts)
        return [sentence for sentence in found if len(sentence.words) >= _FEWEST_WORDS]
