"""Links: finding them in plain text, and the host that one leads to."""

import re
from typing import NamedTuple

_REST = r"""[^\s<>"'\[\]()\u3000-\u9fff\uff00-\uffef]*+"""
# A rare first character lets the regex engine pass over prose quickly.
_AFTER_SCHEME = re.compile(rf"(://(?i:(?<=http://)|(?<=https://)){_REST})")
_WITHOUT_SCHEME = re.compile(rf"(www\.(?=\w){_REST})")
# Browsers skip a user name, and read a backslash as a slash.
_HOST = re.compile(r"(?:https?:[/\\]*+(?:[^/\\?#]*@)?|//|(?=www\.))([^/\\?#:\s]++)", re.IGNORECASE)


class Link(NamedTuple):
    """What a link says and where it leads. A bare address has no label."""

    label: str
    target: str


def extract(text: str) -> tuple[str, list[str]]:
    """Split `text` into its prose and the web addresses written out in it."""
    pieces = _AFTER_SCHEME.split(text)
    for at in range(1, len(pieces), 2):
        before = pieces[at - 1]
        scheme = -5 if before[-1:] in "sS" else -4
        pieces[at - 1], pieces[at] = before[:scheme], before[scheme:] + pieces[at]
    text, targets = " ".join(pieces[::2]), pieces[1::2]
    if "www." in text:
        pieces = _WITHOUT_SCHEME.split(text)
        text, targets = " ".join(pieces[::2]), targets + pieces[1::2]
    return text, [target.rstrip(".,;:!?") for target in targets]


def host(target: str) -> str:
    """The lower-case host of a web link, or "" for any other kind of link."""
    found = _HOST.match(target)
    return found[1].lower().rstrip(".")[-253:] if found else ""
