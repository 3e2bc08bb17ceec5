"""Split an mbox into messages as it streams past."""

import re
from collections.abc import Iterable, Iterator

from spamward.mail import limits

# Many writers do not escape "From " in a body, so a separator must also look like one: a time or
# a lone sender, then a header field on the next line.
_SEPARATOR = re.compile(
    rb"\nFrom (?:[^\n]{0,300}?\d:\d\d[^\n]{0,60}+|\S{0,300}+[ \r]{0,9}+)\n(?=[!-9;-~]{1,80}+:)"
)
_LONGEST_SEPARATOR = 500
_ESCAPED = re.compile(rb"\n>(?=>*+From )")
_SLICE_BYTES = 1 << 20
_THUNDERBIRD_STATUS = re.compile(
    rb"(?:X-(?:Account-Key|UIDL):.*\n){0,2}X-Mozilla-Status: ([0-9a-fA-F]{4})"
)
_EXPUNGED = 0x0008


def split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each message without its separator. One past the size limit is cut just past it."""
    held = bytearray()
    is_first = True
    for chunk in chunks:
        searched = max(len(held) - _LONGEST_SEPARATOR, 0)
        held += chunk
        # Finding one byte is ten times as fast as the pattern, and base64 has no space.
        space = held.find(b" ", searched)
        searched = max(searched, space - len("\nFrom")) if space >= 0 else len(held)
        start = 0
        for stop, following in [found.span() for found in _SEPARATOR.finditer(held, searched)]:
            yield _unescape(bytes(memoryview(held)[start : stop + 1]), is_first)
            start, is_first = following, False
        del held[:start]
        del held[limits.MESSAGE_BYTES + _LONGEST_SEPARATOR : -_LONGEST_SEPARATOR]
    yield _unescape(bytes(held), is_first)


def is_deleted(raw: bytes) -> bool:
    """Thunderbird leaves a moved or deleted message in its old mbox, marked, until it compacts.

    Its own headers come first, so a sender cannot write the mark.
    """
    status = _THUNDERBIRD_STATUS.match(raw)
    return status is not None and bool(int(status[1], 16) & _EXPUNGED)


def _unescape(raw: bytes, has_separator: bool) -> bytes:
    if len(raw) > limits.MESSAGE_BYTES:
        return raw
    if has_separator:
        raw = raw.partition(b"\n")[2]
    if raw.endswith((b"\n\n", b"\r\n\r\n")):  # the blank line belongs to the separator
        raw = raw[: -2 if raw.endswith(b"\r\n") else -1]
    if raw.find(b">From ", 0, raw.rfind(b">") + len(">From ")) < 0:
        return raw
    pieces, start = [], 0
    while start < len(raw):  # in slices, because a substitution holds all of its matches
        end = raw.find(b"\n", start + _SLICE_BYTES)
        end = end if end > 0 else len(raw)
        pieces.append(_ESCAPED.sub(b"\n", raw[start:end]))
        start = end
    return b"".join(pieces)
