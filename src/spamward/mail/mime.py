"""Walk a message's MIME structure in one pass and keep the parts that a reader is shown.

The walk holds a stack of open containers and does not recurse into them, so depth costs no more
than breadth. Attachments and unshown alternatives are never decoded.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from spamward.mail import charsets, headers, layout, limits
from spamward.mail.transfer import decode_body

_DASHED_LINE = re.compile(rb"\n--([^\n]*+)")
_STRETCH_BYTES = 4096
_NOT_BLANK = re.compile(rb"\S")
_FORWARDS = frozenset(("message/rfc822", "message/global"))
_TEXT_TYPES = frozenset(("text/plain", "text/html", "text/enriched", "message/delivery-status"))


class TextPart(NamedTuple):
    """A run of still-encoded text inside `raw`."""

    raw: bytes
    start: int
    end: int
    encoding: str = ""
    charset: str = ""
    is_html: bool = False

    def text(self) -> str:
        data = decode_body(self.raw[self.start : self.end], self.encoding)
        return charsets.decode(data, self.charset)


class Attachment(NamedTuple):
    """A part that is not shown as text."""

    name: str
    media_type: str


class _Container(NamedTuple):
    boundary: bytes
    media_type: str
    body: int
    shadowed: int | None  # the depth of an outer container with the same boundary
    children: list[tuple[int, int]]  # at the start of each: texts kept, HTML parts seen


class Structure:
    """The shown text parts and the attachments of one message."""

    def __init__(self, raw: bytes, fields: dict[str, str], body: int, wraps: int = 0) -> None:
        self.texts: list[TextPart] = []
        self.attachments: list[Attachment] = []
        self.over_limit = False
        self.parts = 0
        self.unread: list[tuple[int, int]] = []  # where the content of each attachment lies
        self._raw, self._wraps = raw, wraps
        self._attached_texts: list[TextPart] = []
        self._html_seen = 0
        self._stack: list[_Container] = []
        self._depths: dict[bytes, int] = {}
        self._leaf: tuple[dict[str, str], int] | None = None  # its fields and body offset
        self._pending: int | None = None  # the offset of a header block not yet read
        self._implied = ""  # the type of that part, if it names none
        self._enter(fields, body)
        if not self._leaf:
            self._follow_boundaries(body)
        self._finish_part(len(raw))
        self._close_containers(0, len(raw))
        if not self.texts:  # with no body, the attachment is the message
            self.texts = self._attached_texts

    def _follow_boundaries(self, searched: int) -> None:
        raw, depths = self._raw, self._depths
        for count, line in enumerate(_dashed_lines(raw, max(searched - 1, 0))):
            end, mark = line.start() + 1, line[1].rstrip()
            if self.parts > limits.PARTS or count > limits.DASHED_LINES:
                self.over_limit = True
                self._finish_part(end)
                self.texts.append(TextPart(raw, end, len(raw)))
                self._stack.clear()
                return
            # Headers that are complete may declare this very line as their boundary.
            while self._pending is not None and self.parts <= limits.PARTS:
                if not layout.BLANK_LINE.search(raw, max(self._pending - 1, searched - 1, 0), end):
                    break
                self._read_headers(self._pending, end)
            searched = end
            closes = mark not in depths and mark.endswith(b"--")
            depth = depths.get(mark[:-2] if closes else mark)
            if depth is not None:
                self._finish_part(end)
                self._close_containers(depth if closes else depth + 1, end)
                if not closes:
                    self._stack[depth].children.append((len(self.texts), self._html_seen))
                    self._pending = min(line.end() + 1, len(raw))
                    is_digest = self._stack[depth].media_type == "multipart/digest"
                    self._implied = "message/rfc822" if is_digest else ""

    def _read_headers(self, start: int, end: int) -> None:
        self._pending = None
        fields, _, body = headers.split(self._raw, start, end)
        self._enter(fields, body)

    def _enter(self, fields: dict[str, str], body: int) -> None:
        self.parts += 1
        media_type, options = headers.parameters(fields.get("content-type", self._implied))
        self._implied = ""
        if media_type.startswith("multipart/") and options.get("boundary"):
            boundary = options["boundary"].encode("latin-1").rstrip()
            shadowed = self._depths.get(boundary)
            self._depths[boundary] = len(self._stack)
            self._stack.append(_Container(boundary, media_type, body, shadowed, []))
        elif media_type in _FORWARDS and not _transfer_encoding(fields):
            self._pending = body
        else:
            self._leaf = fields, body

    def _finish_part(self, end: int) -> None:
        while self._pending is not None:
            if self.parts > limits.PARTS:
                self.over_limit, self._leaf, self._pending = True, ({}, self._pending), None
            else:
                self._read_headers(self._pending, end)
        if self._leaf:
            self._keep(*self._leaf, end)
            self._leaf = None

    def _keep(self, fields: dict[str, str], body: int, end: int) -> None:
        media_type, options = headers.parameters(fields.get("content-type", ""))
        encoding = _transfer_encoding(fields)
        if media_type in _FORWARDS:
            self._unwrap(decode_body(self._raw[body:end], encoding))
            return
        is_text = (
            media_type in _TEXT_TYPES or "/" not in media_type or media_type.startswith("multi")
        )
        shown, name = is_text, options.get("name", "")
        if "content-disposition" in fields:
            disposition, details = headers.parameters(fields["content-disposition"])
            shown, name = is_text and disposition != "attachment", details.get("filename", name)
        if not shown:
            self.attachments.append(Attachment(headers.readable(name), media_type))
            if not media_type.startswith("text/") and not is_text:
                self.unread.append((body, end))
        if (is_text or media_type.startswith("text/")) and _NOT_BLANK.search(self._raw, body, end):
            is_html = media_type == "text/html"
            part = TextPart(self._raw, body, end, encoding, declared_charset(options), is_html)
            (self.texts if shown else self._attached_texts).append(part)
            self._html_seen += is_html and shown

    def _unwrap(self, raw: bytes) -> None:
        """Read an attached message that has a transfer encoding of its own."""
        if self._wraps >= limits.ENCODED_FORWARDS:
            self.over_limit = True
            return
        fields, _, body = headers.split(raw, 0, len(raw))
        inner = Structure(raw, fields, body, self._wraps + 1)
        self.texts += inner.texts
        self.attachments += inner.attachments
        self.parts += inner.parts
        self.over_limit |= inner.over_limit

    def _close_containers(self, depth: int, end: int) -> None:
        while len(self._stack) > depth:
            container = self._stack.pop()
            del self._depths[container.boundary]
            if container.shadowed is not None:
                self._depths[container.boundary] = container.shadowed
            if not container.children:  # the boundary never came
                if _NOT_BLANK.search(self._raw, container.body, end):
                    self.texts.append(TextPart(self._raw, container.body, end))
            elif container.media_type == "multipart/alternative":
                self._keep_shown_alternative(container.children)

    def _keep_shown_alternative(self, starts: list[tuple[int, int]]) -> None:
        """A mail client shows the last alternative with HTML, or else the last with any text."""
        ends = [*starts[1:], (len(self.texts), self._html_seen)]
        *_, first, last = max(
            (end[1] > start[1], end[0] > start[0], start[0], end[0])
            for start, end in zip(starts, ends, strict=True)
        )
        del self.texts[last:], self.texts[starts[0][0] : first]


def _dashed_lines(raw: bytes, start: int) -> Iterator[re.Match[bytes]]:
    """Finding one byte is ten times as fast as the pattern, and base64 has no dash."""
    while (dash := raw.find(b"-", start)) >= 0:
        start = max(dash - 1, start)
        if found := _DASHED_LINE.search(raw, start, start + _STRETCH_BYTES):
            yield (found := _DASHED_LINE.match(raw, found.start()) or found)
        start = found.end() if found else start + _STRETCH_BYTES - len("\n--")


def declared_charset(options: dict[str, str]) -> str:
    """The charset among Content-Type's parameters. US-ASCII is MIME's word for "not stated"."""
    label = options.get("charset", "").strip("' ").lower()
    return "" if label == "us-ascii" else label


def _transfer_encoding(fields: dict[str, str]) -> str:
    encoding = fields.get("content-transfer-encoding", "").lower()
    return encoding if "base64" in encoding or "quoted" in encoding else ""
