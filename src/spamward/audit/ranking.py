"""From a scorer's weights to the words that an attack changes and the sentences that it adds."""

import heapq
import math
from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from spamward.audit.attacks.registry import Material
from spamward.audit.borrowed import Borrowed, Sentence
from spamward.audit.letter import Letter
from spamward.audit.scorers import Corpus, Weights

_BEST_SENTENCES = 10


class Ranking:
    def __init__(self, corpus: Corpus, weights: Weights, borrowed: Borrowed, scope: str) -> None:
        self._corpus, self._weights, self._borrowed = corpus, weights, borrowed
        self._scope = scope
        self._chosen: dict[float, list[Container[str]]] = {}

    def words(self, share: float) -> list[Container[str]]:
        """For each letter, the lower-case words in the top `share` percent."""
        if share not in self._chosen:
            choose = self._of_corpus if self._scope == "corpus" else self._of_messages
            self._chosen[share] = choose(share)
        return self._chosen[share]

    def _of_corpus(self, share: float) -> list[Container[str]]:
        letters, folded, _ = self._corpus
        count = math.ceil(len(set(folded.values())) * share / 100)
        ham, spam = (
            self._spelt(folded, _top(weights, weights, count))
            for weights in (self._weights.ham, self._weights.spam)
        )
        return [spam if letter.is_spam else ham for letter in letters]

    def _of_messages(self, share: float) -> list[Container[str]]:
        chosen: list[Container[str]] = []
        for at, letter in enumerate(self._corpus.letters):
            keys = self._keys(letter.words)
            top = _top(keys, self._within(at, letter), math.ceil(len(keys) * share / 100))
            chosen.append(self._spelt(letter.words, top))
        return chosen

    def _within(self, at: int, letter: Letter) -> dict[str, float]:
        spam, ham, by_letter = self._weights
        return by_letter[at] if by_letter else spam if letter.is_spam else ham

    def _keys(self, words: Iterable[str]) -> list[str]:
        return [key for key in dict.fromkeys(map(self._corpus.folded.get, words)) if key]

    def _spelt(self, words: Iterable[str], keys: set[str]) -> set[str]:
        return {word for word in words if self._corpus.folded.get(word) in keys}

    @cached_property
    def material(self) -> Material:
        """As in the study, a sentence is worth the total of its words' weights."""

        def best(sentences: Sequence[Sentence], weights: dict[str, float]) -> list[str]:
            def total(sentence: Sentence) -> float:
                return sum([weights.get(key, 0.0) for key in self._keys(sentence.words)])

            return [each.text for each in heapq.nlargest(_BEST_SENTENCES, sentences, total)]

        return Material(
            best(self._borrowed.ham, self._weights.ham),
            best(self._borrowed.spam, self._weights.spam),
            self._borrowed.innocent,
        )


def _top(keys: Iterable[str], weights: dict[str, float], count: int) -> set[str]:
    """A word that does not hold its message in its class is never chosen."""
    helpful = [key for key in keys if weights.get(key, 0.0) > 0]
    return set(heapq.nlargest(count, helpful, weights.__getitem__))
