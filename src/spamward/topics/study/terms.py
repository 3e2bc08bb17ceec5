"""Cut text into terms: lower-case words less stop words, with each seed's forms as one term."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from spamward.engine.tokens import tokenize
from spamward.errors import InputError
from spamward.topics.method import Seeds

# NLTK's English list, which the study uses, cut at apostrophes as words are here. ConWea adds
# "would".
STOP_WORDS = frozenset(
    """a about above after again against ain all am an and any are aren as at be because been
    before being below between both but by can couldn d did didn do does doesn doing don down
    during each few for from further had hadn has hasn have haven having he her here hers herself
    him himself his how i if in into is isn it its itself just ll m ma me mightn more most mustn my
    myself needn no nor not now o of off on once only or other our ours ourselves out over own re s
    same shan she should shouldn so some such t than that the their theirs them themselves then
    there these they this those through to too under until up ve very was wasn we were weren what
    when where which while who whom why will with won would wouldn y you your yours yourself
    yourselves""".split()
)
_SHORTEST_STEM = 4  # a shorter seed starts too many unrelated words
_CACHED_WORDS = 100_000


class Term(NamedTuple):
    name: str
    start: int  # in the text


class _Pattern(NamedTuple):
    seed: str
    words: list[str]
    is_prefix: bool  # whether the last word stands for all that start so


def _words(text: str) -> list[Term]:
    found = tokenize([text])
    spans = zip(found.starts.tolist(), found.ends.tolist(), strict=True)
    return [Term(text[start:end].casefold(), start) for start, end in spans]


class Reader:
    """Reads texts for one set of seeds. Whatever matches a seed takes that seed as its name.

    With `stems`, a seed also matches the words that share its Porter stem. The seeds in `prefixes`
    are read as if they ended in *.
    """

    def __init__(self, seeds: Seeds, stems: bool, prefixes: Collection[str] = ()) -> None:
        self.prefixes = sorted(prefixes)
        self._stem = lru_cache(_CACHED_WORDS)(Stemmer.Stemmer("porter").stemWord if stems else str)
        self._by_initial: dict[str, list[_Pattern]] = {}
        for seed in distinct(seeds):
            if words := [word.name for word in _words(seed)]:
                pattern = _Pattern(seed, words, seed.endswith("*") or seed in prefixes)
                self._by_initial.setdefault(words[0][0], []).append(pattern)
        self._starting = lru_cache(_CACHED_WORDS)(self._find_starting)

    def terms(self, text: str) -> list[str]:
        return [term.name for term in self.locate(text)]

    def locate(self, text: str) -> Iterator[Term]:
        words = _words(text)
        at = 0
        while at < len(words):
            word = words[at]
            for pattern in self._starting(word.name):
                if at + len(pattern.words) <= len(words) and all(
                    self._matches(pattern, place, words[at + place].name)
                    for place in range(1, len(pattern.words))
                ):
                    yield Term(pattern.seed, word.start)
                    at += len(pattern.words)
                    break
            else:
                if word.name[0].isalnum() and word.name not in STOP_WORDS:
                    yield word
                at += 1

    def _find_starting(self, word: str) -> list[_Pattern]:
        """The seeds that may start at this word, the most specific first."""
        return sorted(
            (p for p in self._by_initial.get(word[0], ()) if self._matches(p, 0, word)),
            key=lambda p: (-len(p.words), p.is_prefix, p.words[0] != word, -len(p.seed)),
        )

    def _matches(self, pattern: _Pattern, place: int, word: str) -> bool:
        wanted = pattern.words[place]
        if word == wanted:
            return True
        if pattern.is_prefix and place == len(pattern.words) - 1:
            return word.startswith(wanted)
        # The stem of a stem can be shorter still, so a seed is tried both ways.
        return word not in STOP_WORDS and self._stem(word) in (wanted, self._stem(wanted))


def distinct(seeds: Seeds) -> list[str]:
    return list(dict.fromkeys(seed for topic in seeds.values() for seed in topic))


def fit_reader(texts: Sequence[str], seeds: Seeds, stems: bool) -> Reader:
    """A reader for this mail. A seed that matches no word may be a stem in another language."""
    reader = Reader(seeds, stems)
    absent = _absent(reader, texts, seeds)
    if prefixes := {seed for seed in absent if stems and len(seed) >= _SHORTEST_STEM}:
        reader = Reader(seeds, stems, prefixes)
    every = set(distinct(seeds))
    if absent == every and _absent(reader, texts, seeds) == every:
        raise InputError("none of the seeds occurs in this mail")
    return reader


def _absent(reader: Reader, texts: Sequence[str], seeds: Seeds) -> set[str]:
    absent = set(distinct(seeds))
    for text in texts:
        absent.difference_update(reader.terms(text))
        if not absent:
            break
    return absent
