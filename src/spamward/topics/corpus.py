"""A pile of texts as numbered words and terms."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array as Matrix

from spamward.engine.tokens import Indexes
from spamward.topics import terms

_BATCH = 256
_WORD_CHARS = 40


class Corpus(NamedTuple):
    words: list[str]  # each distinct word, in lower case
    tokens: NDArray[np.int32]  # the texts end to end, as positions in `words`
    places: NDArray[np.int16]  # as `terms.places`
    bounds: Indexes  # text i has the tokens bounds[i]:bounds[i + 1]

    @property
    def size(self) -> int:
        return len(self.bounds) - 1


class Table(NamedTuple):
    """The terms that several texts share."""

    rows: Matrix  # texts by terms, each row of length 1
    words: list[str]  # the commonest spelling of each term
    rarity: NDArray[np.float32]  # inverse document frequency


class Pile(list[str]):
    """Texts that are read once, however many steps ask. It must not be changed."""

    corpus: Corpus | None = None


def read(texts: Sequence[str]) -> Corpus:
    if not isinstance(texts, Pile):
        return _read(texts)
    texts.corpus = texts.corpus or _read(texts)
    return texts.corpus


def _read(texts: Sequence[str]) -> Corpus:
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    tokens, places, lengths = [np.zeros(0, np.int32)], [np.zeros(0, np.int16)], [np.zeros(1, int)]
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        found, joined = terms.cut(batch), "\0".join(batch)
        ends = np.minimum(found.ends, found.starts + _WORD_CHARS)
        spans = zip(found.starts.tolist(), ends.tolist(), strict=True)
        tokens.append(np.array([numbers[joined[a:b].lower()] for a, b in spans], np.int32))
        places.append(terms.places(batch, found).astype(np.int16))
        lengths.append(np.diff(found.bounds))
    bounds = np.cumsum(np.concatenate(lengths))
    return Corpus(list(numbers), np.concatenate(tokens), np.concatenate(places), bounds)


def tabulate(corpus: Corpus, least_texts: int, most_terms: int) -> Table:
    """Weigh the commonest `most_terms` terms of those that stand in `least_texts` texts."""
    hashes, term_of = np.unique(terms.of_words(corpus.words), return_inverse=True)
    bags = terms.bags(term_of[corpus.tokens], corpus.places, corpus.bounds)
    in_texts = np.bincount(bags.terms, minlength=len(hashes))
    kept = np.argsort(-in_texts, kind="stable")[:most_terms]
    kept = kept[in_texts[kept] >= least_texts]
    rarity = np.log((corpus.size + 1) / in_texts[kept]).astype(np.float32)
    rows = Matrix(tuple(bags), shape=(corpus.size, len(hashes)))[:, kept]
    rows.data *= rarity[rows.indices]
    rows.data /= np.repeat(np.sqrt((rows * rows).sum(axis=1)), np.diff(rows.indptr))

    by_use = np.argsort(-np.bincount(corpus.tokens), kind="stable")
    commonest = by_use[np.unique(term_of[by_use], return_index=True)[1]]
    return Table(rows, [corpus.words[at] for at in commonest[kept]], rarity)


def telling(table: Table, members: NDArray[np.floating], most: int) -> list[list[str]]:
    """The words that set each group apart, given each text's share in each group."""
    present = (table.rows > 0).astype(np.float32)
    inside = present.T @ members
    base = members.mean(axis=0)
    share = (inside + base) / (inside.sum(axis=1, keepdims=True) + 1)
    merit = np.maximum((share - base) / np.maximum(1 - base, 1e-6), 0) ** 2 * np.sqrt(inside)
    if members.shape[1] == 1:
        merit = inside * table.rarity[:, None] ** 2
    merit[[not _is_word(word) for word in table.words]] = 0
    merit[inside < 1.5] = 0
    return [
        [table.words[at] for at in np.argsort(-column, kind="stable")[:most] if column[at] > 0]
        for column in merit.T
    ]


def _is_word(word: str) -> bool:
    return word[0].isalpha() and len(word) > (2 if word.isascii() else 1)
