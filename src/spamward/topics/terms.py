"""Texts as weighted terms.

A term is one of the engine's tokens, which folds letter case, accents and endings away in any
language. In a script without spaces it is a pair of neighbouring characters.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spamward.engine.features import PAIR_MIX
from spamward.engine.tokens import Hashes, Indexes, Tokens, tokenize

_SUBJECT_WEIGHT = 8.0
_HALF_WEIGHT_AT = 200  # words into a text: footers, and padding against filters, come late
_PLACE_BITS = 16
_PLACE_WEIGHTS: NDArray[np.float32]
_PLACE_WEIGHTS = (2 / (1 + np.arange(1 << 12) / _HALF_WEIGHT_AT)).astype(np.float32)
_PLACE_WEIGHTS[0] = _SUBJECT_WEIGHT


class Bags(NamedTuple):
    """The distinct known terms of each text, as the rows of a sparse matrix."""

    values: NDArray[np.float32]
    terms: Indexes
    bounds: Indexes


def cut(texts: Sequence[str]) -> Tokens:
    """As the engine's tokens, with each character that touches the next paired with it."""
    tokens = tokenize(texts)
    if not all(map(str.isascii, texts)):
        hashes, _, starts, ends, _ = tokens
        first = np.flatnonzero(ends[1:] - starts[:-1] == 2)
        first = first[_is_wide("\0".join(texts), starts[first])]
        hashes[first] = hashes[first] * PAIR_MIX + hashes[first + 1]
        ends[first] += 1
    return tokens


def _is_wide(text: str, offsets: Indexes) -> NDArray[np.bool_]:
    if not len(offsets):
        return np.zeros(0, bool)
    points = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    is_wide: NDArray[np.bool_] = points[offsets] > 0xFF
    return is_wide


def of_words(words: Sequence[str]) -> Hashes:
    """The term that each word starts with, or 0 if it has none."""
    tokens = cut(words)
    firsts = np.append(tokens.hashes, np.uint64(0))[tokens.bounds[:-1]]
    return np.where(np.diff(tokens.bounds) > 0, firsts, np.uint64(0))


def places(texts: Sequence[str], tokens: Tokens) -> Indexes:
    """How many words into its body each token stands, from 1. Those of the subject get 0."""
    breaks = tokens.offsets[:-1] + [text.find("\n") for text in texts]
    before_body = np.searchsorted(tokens.starts, breaks) - 1
    counted = np.arange(len(tokens.hashes)) - np.repeat(before_body, np.diff(tokens.bounds))
    found: Indexes = np.clip(counted, 0, len(_PLACE_WEIGHTS) - 1)
    return found


def weights(where: NDArray[np.integer]) -> NDArray[np.float32]:
    found: NDArray[np.float32] = _PLACE_WEIGHTS.take(where)
    return found


def bags(terms: NDArray[np.integer], where: NDArray[np.integer], bounds: Indexes) -> Bags:
    """Sum each text's tokens by term. A term below zero is unknown, and is left out."""
    firsts = np.arange(len(bounds), dtype=np.int64) << 40
    keys = np.repeat(firsts[:-1], np.diff(bounds))
    keys |= terms.astype(np.int64) << _PLACE_BITS
    keys |= where
    keys.sort()
    keys = keys[np.searchsorted(keys, 0) :]
    cells = keys >> _PLACE_BITS
    is_first = np.ones(len(keys), bool)
    np.not_equal(cells[1:], cells[:-1], out=is_first[1:])
    starts = np.flatnonzero(is_first)
    sums = np.add.reduceat(weights(keys & (1 << _PLACE_BITS) - 1), starts)
    cells = cells[starts]
    return Bags(
        np.log1p(sums), cells & (1 << 24) - 1, np.searchsorted(cells, firsts >> _PLACE_BITS)
    )
