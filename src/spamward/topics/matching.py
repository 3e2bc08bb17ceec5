"""Find seeds in a corpus, in the forms that mail gives them."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spamward.engine.tokens import Indexes
from spamward.topics import terms
from spamward.topics.corpus import Corpus

_LOOKALIKES = str.maketrans("l013457", "ioieast")
_MOST_FORMS = 30
_SHORTEST_STEM = 3
_SHORTEST_SPLIT = 6  # letters in a seed that is still recognised when spaces break it up


class Form(NamedTuple):
    """One way in which the corpus writes a seed."""

    text: str
    is_certain: bool  # `loans` and `car` may be forms of `loan` and `card`; the corpus must tell
    tokens: Indexes  # where it starts


def _plain(word: str) -> str:
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFKD", word.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not "\u0300" <= c < "\u0370"))


def _skeleton(word: str) -> str:
    plain = _plain(word)
    return plain if plain.isdigit() else plain.translate(_LOOKALIKES)


class Index:
    """The words of a corpus in order of spelling, and where each one stands."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._skeletons = list(map(_skeleton, corpus.words))
        self._sorted = sorted(range(len(corpus.words)), key=self._skeletons.__getitem__)
        self._by_word = np.argsort(corpus.tokens, kind="stable")
        self._firsts = np.concatenate(([0], np.cumsum(np.bincount(corpus.tokens))))

    def forms(self, seed: str) -> list[Form]:
        """The seed as typed, with endings, with look-alike letters, and broken up by spaces."""
        text = seed.rstrip("*")
        found = terms.cut([text])
        words = [_skeleton(text[a:b]) for a, b in zip(found.starts, found.ends, strict=True)]
        if len(words) > 1 and found.starts[-1] < found.ends[-2]:  # the last pair holds it
            words.pop()
        if not words:
            return []
        forms = [*self._phrases(words, seed)] if len(words) > 1 else self._words(words[0], seed)
        whole = "".join(words)
        if len(whole) >= _SHORTEST_SPLIT and text.isascii():
            pieces = np.setdiff1d(self._split(whole), [at for form in forms for at in form.tokens])
            forms.append(Form(text, not forms, pieces.astype(np.intp)))
        return [form for form in forms if len(form.tokens)]

    def _words(self, word: str, seed: str) -> list[Form]:
        spelled, is_open = _plain(seed.rstrip("*")), seed.endswith("*")
        numbers = self._starting(word)
        if not is_open and len(word) < _SHORTEST_STEM and word.isascii():
            numbers = [each for each in numbers if self._skeletons[each] == word]
        places = {each: self._where(each) for each in numbers}
        exact = [each for each in numbers if _plain(self._corpus.words[each]) == spelled]
        longer = sorted(set(numbers) - set(exact), key=lambda each: (-len(places[each]), each))
        if is_open:
            return [Form(seed, True, np.concatenate([np.zeros(0, np.intp), *places.values()]))]
        # A seed that seldom stands alone is a stem, and then its commonest forms are the seed.
        alone = sum(len(places[each]) for each in exact)
        return [
            Form(self._corpus.words[each], each in exact or self._is_stem(word, each, alone), where)
            for each in (*exact, *longer[:_MOST_FORMS])
            if len(where := places[each])
        ]

    def _is_stem(self, word: str, number: int, alone: int) -> bool:
        return alone == 0 or (len(word) > 4 and len(self._where(number)) > alone)

    def _phrases(self, words: list[str], seed: str) -> Iterator[Form]:
        """Any word of a phrase may take an ending."""
        choices = [
            self._starting(word) if len(word) > _SHORTEST_STEM or seed.endswith(f"{word}*")
            else self._spelled(word)
            for word in words
        ]  # fmt: skip
        starts = np.concatenate([np.zeros(0, np.intp), *map(self._where, choices[0])])
        for step, numbers in enumerate(choices[1:], 1):
            starts = self._followed(starts, step, numbers)
        yield Form(seed, True, starts)

    def _split(self, whole: str) -> Indexes:
        """Where consecutive words spell `whole`."""
        # For each count of letters spelled so far: where each attempt began, and its next token.
        none = np.zeros((2, 0), np.intp)
        reached = [none] * (len(whole) + 1)
        for end in range(1, len(whole) + 1):
            begun = [self._where(each) for each in self._spelled(whole[:end])]
            found = [none, *(np.stack((where, where + 1)) for where in begun)]
            for cut in range(1, end):
                if reached[cut].size and (numbers := self._spelled(whole[cut:end])):
                    following = self._corpus.tokens.take(reached[cut][1], mode="clip")
                    found.append(reached[cut][:, np.isin(following, numbers)] + [[0], [1]])
            reached[end] = np.concatenate(found, axis=1)
        starts: Indexes = reached[-1][0]
        return starts

    def _followed(self, starts: Indexes, step: int, numbers: list[int]) -> Indexes:
        bounds = self._corpus.bounds
        starts = starts[starts + step < bounds[np.searchsorted(bounds, starts, "right")]]
        return starts[np.isin(self._corpus.tokens[starts + step], numbers)]

    def _starting(self, prefix: str, last: str = "\U0010ffff") -> list[int]:
        key = self._skeletons.__getitem__
        low, high = (bisect_left(self._sorted, each, key=key) for each in (prefix, prefix + last))
        return self._sorted[low:high]

    def _spelled(self, word: str) -> list[int]:
        return self._starting(word, "\0")

    def _where(self, number: int) -> Indexes:
        return self._by_word[self._firsts[number] : self._firsts[number + 1]]
