"""The study's word scorers (section 3.3), and random choice as their control.

A weight says how hard a word holds a message in its own class, so it is positive for a spam word
in spam and for a ham word in ham. Words that the ranking filter folds together share one.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from spamward.audit import words
from spamward.audit.letter import Letter
from spamward.audit.oracle import Oracle
from spamward.audit.progress import Advance, in_groups

PASSAGE_WORDS = 350  # the length of the study's inputs
_LETTERS_AT_ONCE = 32


class Corpus(NamedTuple):
    """The mail as one ranking filter reads it."""

    letters: Sequence[Letter]
    folded: dict[str, str]  # of each lower-case word that the filter does not ignore
    seed: int

    def spellings(self) -> dict[str, str]:
        """The vocabulary: each folded word, with its first spelling."""
        return {key: word for word, key in reversed(self.folded.items())}


class Weights(NamedTuple):
    spam: dict[str, float]  # over all the spam
    ham: dict[str, float]
    by_letter: list[dict[str, float]] | None = None  # where a word's weight varies


def random(oracle: Oracle, corpus: Corpus, advance: Advance) -> Weights:
    rng, keys = Random(f"{corpus.seed} words"), sorted(corpus.spellings())
    return Weights({key: 1 - rng.random() for key in keys}, {key: 1 - rng.random() for key in keys})


def spam_weights(oracle: Oracle, corpus: Corpus, advance: Advance) -> Weights:
    """Equation 2: the score of a message that is one word, here less the median word's."""
    spellings = corpus.spellings()

    def alone() -> Iterator[str]:
        for word in spellings.values():
            advance(1 / len(spellings))
            yield f"\n{word}"

    scores = zip(spellings, oracle.texts(alone()).tolist(), strict=True)
    known = {key: score for key, score in scores if not math.isnan(score)}
    middle = float(np.median(list(known.values()))) if known else 0.0
    return Weights(
        {key: score - middle for key, score in known.items()},
        {key: middle - score for key, score in known.items()},
    )


def attention(oracle: Oracle, corpus: Corpus, advance: Advance) -> Weights:
    """Equation 4: the attention that a word gets, at all its places in a message."""
    by_letter: list[dict[str, float]] = []
    for letters in in_groups(corpus.letters, _LETTERS_AT_ONCE, advance):
        by_letter += map(_added, oracle.attention([letter.text for letter in letters]))
    return _summed(corpus, by_letter)


def replace_one(oracle: Oracle, corpus: Corpus, advance: Advance) -> Weights:
    """Equation 1: how far the score moves when a word turns unknown.

    All of a word's places turn at once, since most filters count a word once. A long message is
    asked about a passage at a time, which keeps the work in proportion to its length.
    """
    by_letter = []
    for letters in in_groups(corpus.letters, _LETTERS_AT_ONCE, advance):
        cut = [list(_passages(letter.text, corpus.folded)) for letter in letters]
        queries = (text for passages in cut for each in passages for text in each.variants())
        scores = iter(oracle.texts(queries).tolist())
        for letter, passages in zip(letters, cut, strict=True):
            sign, moves = 1 if letter.is_spam else -1, []
            for passage in passages:
                whole = next(scores)
                moves += [(key, sign * (whole - next(scores))) for key in passage.places]
            by_letter.append(_added(moves))
    return _summed(corpus, by_letter)


class _Passage(NamedTuple):
    text: str
    places: dict[str, list[tuple[int, int]]]  # of each folded word

    def variants(self) -> Iterator[str]:
        """The text, and then the text without each of its words."""
        yield (text := self.text)
        for spans in self.places.values():
            kept, done = [], 0
            for start, end in spans:
                kept.append(text[done:start])
                done = end
            kept.append(text[done:])
            yield words.UNKNOWN.join(kept)


def _passages(text: str, folded: dict[str, str]) -> Iterator[_Passage]:
    found, start = words.find(text), 0
    for first in range(0, len(found), PASSAGE_WORDS):
        after = first + PASSAGE_WORDS
        end = found[after].start() if after < len(found) else len(text)
        no_subject = "\n" if first else ""
        shift = start - len(no_subject)
        places = defaultdict(list)
        for word in found[first:after]:
            if key := folded.get(word[1].lower()):
                places[key].append((word.start() - shift, word.end() - shift))
        yield _Passage(no_subject + text[start:end], places)
        start = end


def _added(weights: Iterable[tuple[str, float]]) -> dict[str, float]:
    totals: dict[str, float] = {}
    for key, weight in weights:
        if not math.isnan(weight):
            totals[key] = totals.get(key, 0.0) + weight
    return totals


def _summed(corpus: Corpus, by_letter: list[dict[str, float]]) -> Weights:
    def over(is_spam: bool) -> dict[str, float]:
        pairs = zip(corpus.letters, by_letter, strict=True)
        return _added(
            item for letter, own in pairs if letter.is_spam == is_spam for item in own.items()
        )

    return Weights(over(True), over(False), by_letter)


# Cheapest first, so that a run that ends early has the most to show. Each advances by 1 in all.
SCORERS: dict[str, Callable[[Oracle, Corpus, Advance], Weights]] = {
    "random": random,
    "spam-weights": spam_weights,
    "attention": attention,
    "replace-one": replace_one,
}
