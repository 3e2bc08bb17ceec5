"""Splice headers into a message's own bytes, so that its signatures still verify."""

import re
from collections.abc import Iterable

from spamward.mail.layout import BLANK_LINE, header_start

# X-Spam and every X-Spam-*, with continuation lines and RFC 5322's obsolete space before ":".
_VERDICT = re.compile(rb"^x-spam(?:-[!-9;-~]*+)?[ \t]*+:.*+\n?(?:[ \t].*+\n?)*+", re.I | re.M)
_LEADING_CONTINUATION = re.compile(rb"(?:[ \t].*+\n)*+")
_LINE_CHARS = 78


def stamp(raw: bytes, fields: Iterable[tuple[str, str]]) -> list[bytes | memoryview]:
    """Put `fields` on top of the headers, and drop the `X-Spam` headers that came with them.

    Returns the new message in pieces, so that a large body is never copied.
    """
    start = header_start(raw)
    first_break = raw.find(b"\n", start)
    ending = "\r\n" if first_break > 0 and raw[first_break - 1] == ord("\r") else "\n"
    added = "".join(fold(name, value, ending) for name, value in fields).encode("ascii")
    # A message that opens with white space would otherwise continue the last added header.
    leading = _LEADING_CONTINUATION.match(raw, start)
    start = leading.end() if leading else start
    if raw.startswith((b"\n", b"\r\n"), start):
        end = start
    else:
        blank = BLANK_LINE.search(raw, start)
        end = blank.start() + 1 if blank else len(raw)
    view = memoryview(raw)
    return [view[:start], added, _VERDICT.sub(b"", raw[start:end]), view[end:]]


def is_verdict(name: bytes) -> bool:
    """Whether a header of this name is one that `stamp` drops."""
    return bool(_VERDICT.fullmatch(name + b":"))


def fold(name: str, value: str, ending: str) -> str:
    """A whole header in ASCII, on lines that `ending` ends."""
    lines = [f"{name}:"]
    value = " ".join(value.split())
    if not (value.isascii() and value.isprintable()) or "=?" in value:
        from email.header import Header

        shown = "".join(letter if letter.isprintable() else "?" for letter in value)
        value = Header(shown, "utf-8", header_name=name).encode()
    for word in value.split():
        if len(lines[-1]) + len(word) >= _LINE_CHARS and lines[-1] != f"{name}:":
            lines.append("")
        lines[-1] += f" {word[:200]}"
    return ending.join(lines) + ending
