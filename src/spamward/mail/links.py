"""Links: finding them in plain text, and the host that one leads to."""

import re
from typing import NamedTuple

_REST = r"""[^\s<>"'\[\]()\u3000-\u9fff\uff00-\uffef]*"""
# One pattern for each literal prefix, which the regex engine finds far faster than a choice.
_PATTERNS = [
    (prefix, re.compile(f"({start}{_REST})"))
    for prefix, start in (("http", "https?://"), ("HTTP", "HTTPS?://"), ("www.", r"www\.(?=\w)"))
]
# Browsers skip a user name, and read a backslash as a slash.
_HOST = re.compile(r"(?:https?:[/\\]*+(?:[^/\\?#]*@)?|//|(?=www\.))([^/\\?#:\s]++)", re.IGNORECASE)


class Link(NamedTuple):
    """What a link says and where it leads. A bare address has no label."""

    label: str
    target: str


def extract(text: str) -> tuple[str, list[str]]:
    """Split `text` into its prose and the web addresses written out in it."""
    targets: list[str] = []
    for prefix, pattern in _PATTERNS:
        if prefix in text:
            pieces = pattern.split(text)
            text = " ".join(pieces[::2])
            targets += [target.rstrip(".,;:!?") for target in pieces[1::2]]
    return text, targets


def host(target: str) -> str:
    """The lower-case host of a web link, or "" for any other kind of link."""
    found = _HOST.match(target)
    return found[1].lower().rstrip(".")[-253:] if found else ""
