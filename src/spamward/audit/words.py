"""Text cut into the words that an attack may change and the rest, which it may not."""

import re
from collections.abc import Callable, Container
from html import escape
from sys import intern

Change = Callable[[str], str]
UNKNOWN = "xqzvuk"  # the study's UNK: a word that no filter has met

# Spam that breaks its own links and addresses has gained nothing, so they hold no words.
_KEPT = r"(?i:https?://|www\.)[^\s<>\"]*+|[\w.+-]{1,64}+@[\w.-]++|\d++(?![^\W_])"
_MARKUP = (
    r"<!--.*?(?:-->|\Z)|<(?i:script)\b.*?(?:</(?i:script)|\Z)|<(?i:style)\b.*?(?:</(?i:style)|\Z)"
    r"""|<[a-zA-Z/!?](?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+|&#?\w++"""
)
_IN_TEXT = re.compile(rf"{_KEPT}|([^\W_]++)")
_IN_HTML = re.compile(rf"{_MARKUP}|{_KEPT}|([^\W_]++)", re.DOTALL)


def find(text: str, is_html: bool = False) -> list[re.Match[str]]:
    return [found for found in (_IN_HTML if is_html else _IN_TEXT).finditer(text) if found[1]]


def distinct(text: str) -> tuple[str, ...]:
    """The words of a plain text in lower case, each once, in order."""
    return tuple(dict.fromkeys([intern(word.lower()) for word in _IN_TEXT.findall(text) if word]))


class Words:
    """A text that is cut up once and changed many times."""

    __slots__ = "_is_html", "_pieces", "lowered"

    def __init__(self, text: str, is_html: bool = False) -> None:
        self._is_html = is_html
        self._pieces: list[str] = []  # they join to the text, with its words at the odd places
        done = 0
        for found in find(text, is_html):
            self._pieces += intern(text[done : found.start()]), intern(found[1])
            done = found.end()
        self._pieces.append(text[done:])
        self.lowered = [intern(word.lower()) for word in self._pieces[1::2]]

    def changed(self, change: Change, only: Container[str] | None = None) -> str:
        """The text with `change` applied to each word, or to those in `only`."""
        pieces = self._pieces.copy()
        for at, word in enumerate(self.lowered):
            if only is None or word in only:
                new = change(pieces[2 * at + 1])
                pieces[2 * at + 1] = escape(new, quote=False) if self._is_html else new
        return "".join(pieces)
