"""Cut many texts into hashed words at once.

Each character becomes a one-byte code, so offsets carry over to the text and a word's first six
letters are one integer load. Six letters do as well as whole words on held-out mail, and serve as
a stem in any language. The codes fold away what disguises vary: letter case, accents, and digits
that pass for letters. Scripts without spaces give a token for each character.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Indexes = NDArray[np.intp]

_GAP = 0
_UNSPACED = 1  # a token alone, told apart by its code point
_SIGNS = {"$": 2, "€": 2, "£": 2, "¥": 2, "%": 3, "!": 4, "！": 4}
_LETTER = 0x40  # this code and all above it join into words
_DIGIT = 0x20  # the bit that marks a digit; the other bits are those of the letter it resembles
_FOREIGN = 0x80
_UNSEEN = 0xFF
_LATIN = "abcdefghijkmnopqrstuvwxyz2689"
_SAME_AS = dict(zip("l013457øłđıßæœþð", "ioieastoidisaotd", strict=True))
_UNSPACED_RANGES = (
    (0x0E00, 0x0EFF),  # Thai and Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x2E80, 0x9FFF),  # kana and Chinese characters
    (0xAC00, 0xD7AF),  # Hangul, whose words carry their particles
    (0xF900, 0xFAFF),
    (0xFF66, 0xFF9F),
    (0x20000, 0x323AF),
)
_LOW_BYTES = np.array([(1 << 8 * length) - 1 for length in range(7)], np.uint64)
KEPT_LETTERS = _LOW_BYTES[-1]
LATIN_CODES = _LETTER + np.arange(_LATIN.index("z") + 1, dtype=np.uint64)
_DIGIT_BITS = np.uint64(0x2020202020202020)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_REMIX = np.uint64(0xC2B2AE3D27D4EB4F)
_PADDING = bytes(8)


def _code(character: str) -> int:
    if character in _SIGNS:
        return _SIGNS[character]
    point, category = ord(character), unicodedata.category(character)
    if category == "So" and point >= 0x2600 and not 0xFFFC <= point <= 0xFFFD:  # emoji
        return _UNSPACED
    if category == "Nd":
        digit = str(unicodedata.digit(character))
        return _LETTER | _DIGIT | _LATIN.index(_SAME_AS.get(digit, digit))
    if category[0] not in "LM" or 0xFE00 <= point <= 0xFE0F:
        return _GAP
    if any(low <= point <= high for low, high in _UNSPACED_RANGES):
        return _UNSPACED
    base = unicodedata.normalize("NFD", character.casefold())[0]
    base = _SAME_AS.get(base, base)
    if base in _LATIN:
        return _LETTER | _LATIN.index(base)
    return _FOREIGN | (ord(base) & 0x1F) | (ord(base) & 0x20) << 1


_ASCII_CODES = bytes(_code(chr(point)) for point in range(128)) + bytes(128)
_codes = np.full(0x110000, _UNSEEN, np.uint8)  # filled in as characters turn up


class Tokens(NamedTuple):
    """The tokens of several texts, end to end."""

    hashes: Hashes
    bounds: Indexes  # text i has the tokens bounds[i]:bounds[i + 1]
    starts: Indexes  # where each token starts and ends, counted through all the texts
    ends: Indexes
    offsets: Indexes  # where each text starts, by the same count


def tokenize(texts: Sequence[str]) -> Tokens:
    unspaced: list[NDArray[np.uint32]] = []
    coded = [
        text.encode().translate(_ASCII_CODES) if text.isascii() else _encode(text, unspaced)
        for text in texts
    ]
    buffer = b"\0".join([b"", *coded, _PADDING])
    codes = np.frombuffer(buffer, np.uint8)[:-8]
    offsets = np.cumsum([0, *map(len, coded)]) + np.arange(len(coded) + 1)

    # Positions from here on are counted from the byte after the leading gap.
    joins = codes >= _LETTER
    apart = ~(joins[1:] & joins[:-1])
    present = codes != _GAP
    starts = np.flatnonzero(apart & present[1:])
    ends = np.flatnonzero(apart & present[:-1])

    eights = np.ndarray(len(buffer) - 8, "<u8", buffer, 1, (1,))
    mask = _LOW_BYTES.take(ends - starts, mode="clip")
    hashes = eights[starts]
    hashes &= mask
    alone = np.flatnonzero(hashes == _UNSPACED) if unspaced else None
    # A number counts by its length alone: years and prices would date a corpus.
    numbers = np.flatnonzero((~hashes & mask & _DIGIT_BITS) == 0)
    hashes &= ~_DIGIT_BITS
    hashes[numbers] = mask[numbers]
    if alone is not None:
        hashes[alone] = np.concatenate(unspaced).astype(np.uint64) << 8
    return Tokens(hashed(hashes), np.searchsorted(starts, offsets), starts, ends, offsets)


def hashed(codes: Hashes) -> Hashes:
    """The hash of each word, given the codes of its letters with the first in the lowest byte."""
    mixed = codes * _MIX
    mixed ^= mixed >> 29
    mixed *= _REMIX
    return mixed


def codes_of(hashes: Hashes) -> Hashes:
    """Undo `hashed`."""
    mixed = hashes * np.uint64(pow(int(_REMIX), -1, 1 << 64))
    mixed ^= mixed >> 29 ^ mixed >> 58
    return mixed * np.uint64(pow(int(_MIX), -1, 1 << 64))


def _encode(text: str, unspaced: list[NDArray[np.uint32]]) -> bytes:
    """The codes of a text outside ASCII. Adds its unspaced characters to `unspaced`."""
    points = np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")
    codes = _codes.take(points)
    if _UNSEEN in codes.tobytes():
        for point in set(points[codes == _UNSEEN].tolist()):
            _codes[point] = _code(chr(point))
        codes = _codes.take(points)
    coded = codes.tobytes()
    if _UNSPACED in coded:
        unspaced.append(points[codes == _UNSPACED])
    return coded
