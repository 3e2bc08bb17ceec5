"""Close up words that are spelt out letter by letter, as in "f r e e" or "c.a.s.h"."""

import re
from collections import Counter
from string import ascii_letters

# Four lone letters in a row are looked for in a text's outline first, which is ten times as fast.
# There, a letter is the first byte of its UTF-8; C2 and E2 start punctuation.
_LETTERS = ascii_letters.encode() + bytes(range(0xC3, 0x100)).replace(b"\xe2", b"")
_OUTLINE = bytes(
    ord("a" if byte in _LETTERS else "0" if byte in b"0123456789" else " ") for byte in range(256)
)
_LATER_BYTES = bytes(range(0x80, 0xC0))
_HINT = re.compile(rb" a  {0,2}+a {1,3}+a {1,3}+a(?!a)")
_RUN = re.compile(r"(?<![^\W_])[^\W_](?:[\W_]{1,5}+[^\W_](?![^\W_])){3,}+")
_GAP = re.compile(r"[\W_]+")


def close_up(text: str) -> str:
    data = f" {text}".encode(errors="replace")
    outline = data.translate(_OUTLINE, b"" if text.isascii() else _LATER_BYTES)
    return _RUN.sub(_closed, text) if _HINT.search(outline) else text


def _closed(found: re.Match[str]) -> str:
    """The commonest gap lies within words. Another ends a word only if it has a space in it."""
    run = found[0]
    gaps = _GAP.findall(run)
    if 2 * sum(map(str.isalpha, run)) <= len(gaps):  # numbers
        return run
    usual = Counter(gaps).most_common(1)[0][0]
    is_spaced = _has_space(usual)
    return _GAP.sub(
        lambda gap: "" if gap[0] == usual or not (is_spaced or _has_space(gap[0])) else gap[0], run
    )


def _has_space(gap: str) -> bool:
    return any(map(str.isspace, gap))
