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
_ESCAPED = re.compile(rb"\n>(>*+From )")


def split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each message without its separator. One past the size limit is cut just past it."""
    held = bytearray()
    is_first = True
    for chunk in chunks:
        searched = max(len(held) - _LONGEST_SEPARATOR, 0)
        held += chunk
        start = 0
        for stop, following in [found.span() for found in _SEPARATOR.finditer(held, searched)]:
            yield _unescape(bytes(held[start : stop + 1]), is_first)
            start, is_first = following, False
        del held[:start]
        del held[limits.MESSAGE_BYTES + _LONGEST_SEPARATOR : -_LONGEST_SEPARATOR]
    yield _unescape(bytes(held), is_first)


def _unescape(raw: bytes, has_separator: bool) -> bytes:
    if len(raw) > limits.MESSAGE_BYTES:
        return raw
    if has_separator:
        raw = raw.partition(b"\n")[2]
    if raw.endswith((b"\n\n", b"\r\n\r\n")):  # the blank line belongs to the separator
        raw = raw[: -2 if raw.endswith(b"\r\n") else -1]
    return _ESCAPED.sub(rb"\n\1", raw) if b">From " in raw else raw
