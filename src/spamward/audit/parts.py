"""Find the text parts of a message, and write one back with new text."""

import base64
import binascii
import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from spamward.mail import charsets, headers, mime
from spamward.mail.transfer import decode_body

_DEEPEST = 20
_LONG_LINE = re.compile(rb"^.{999}", re.MULTILINE)  # RFC 5322, 2.1.1
_NOT_LIKE_ASCII = re.compile(r"utf-?(?:7|16|32)|ucs|unicode|2022|hz")


class Span(NamedTuple):
    """Where a part lies in its message."""

    start: int
    body: int
    end: int
    fields: dict[str, str]
    is_alternative: bool


class Part(NamedTuple):
    """A text part. Lines end in LF."""

    head: bytes  # its header fields, each with its line break
    text: str
    is_html: bool
    is_alternative: bool  # it is one of several forms of the same content
    charset: str
    encoding: str
    was_html: bool
    decoy: str = ""  # a plain alternative to send in front of it


def text_spans(
    raw: bytes, start: int, end: int, depth: int = 0, is_alternative: bool = False
) -> Iterator[Span]:
    """The plain and HTML parts that are not attachments, unshown alternatives included."""
    fields, _, body = headers.split(raw, start, end)
    kind, options = headers.parameters(fields.get("content-type", ""))
    if depth > _DEEPEST or fields.get("content-disposition", "").lower().startswith("attachment"):
        return
    if kind.startswith("multipart/") and (children := _children(raw, body, end, options)):
        for child in children:
            yield from text_spans(raw, *child, depth + 1, kind == "multipart/alternative")
    elif kind == "message/rfc822":
        if not re.search("base64|quoted", fields.get("content-transfer-encoding", ""), re.I):
            yield from text_spans(raw, body, end, depth + 1)
    elif kind in ("text/plain", "text/html") or "/" not in kind or kind.startswith("multipart/"):
        yield Span(start, min(body, end), end, fields, is_alternative)


def _children(raw: bytes, body: int, end: int, options: dict[str, str]) -> list[tuple[int, int]]:
    if not (boundary := options.get("boundary", "").encode("latin-1").rstrip()):
        return []
    pattern = re.compile(rb"\n--%s(--)?[ \t]*$" % re.escape(boundary), re.MULTILINE)
    lines = list(pattern.finditer(raw, max(body - 1, 0), end))
    ends = [line.start() for line in lines[1:]] + [end] * bool(lines)
    return [
        (line.end() + 1, stop)
        for line, stop in zip(lines, ends, strict=True)
        if not line[1] and line.end() + 1 < stop
    ]


def read(raw: bytes, span: Span) -> Part:
    kind, options = headers.parameters(span.fields.get("content-type", ""))
    encoding = span.fields.get("content-transfer-encoding", "").strip().lower()
    charset = mime.declared_charset(options)
    text = charsets.decode(decode_body(raw[span.body : span.end], encoding), charset)
    head = raw[span.start : span.body].rstrip(b"\n")
    is_html = kind == "text/html"
    return Part(
        head and head + b"\n",
        text.replace("\r\n", "\n"),
        is_html,
        span.is_alternative,
        charset,
        encoding,
        is_html,
    )


def write(part: Part, is_whole_message: bool) -> bytes:
    """The part's bytes. Its type, charset and encoding are changed only if its text needs it."""
    head, data, encoding = part.head, part.text.encode(errors="replace"), part.encoding
    if part.decoy:
        head, data = _with_decoy(part)
    else:
        if (
            part.is_html != part.was_html
            or (not data.isascii() and part.charset != "utf-8")
            or _NOT_LIKE_ASCII.search(part.charset)
        ):
            kind = b"html" if part.is_html else b"plain"
            head = with_field(head, b"Content-Type", b"text/%s; charset=utf-8" % kind)
        is_encoded = "base64" in encoding or "quoted" in encoding
        if not is_encoded and (_LONG_LINE.search(data) or not (data.isascii() or "8" in encoding)):
            encoding = "quoted-printable"
            head = with_field(head, b"Content-Transfer-Encoding", encoding.encode())
        if "base64" in encoding:
            data = base64.encodebytes(data)
        elif "quoted" in encoding:
            data = binascii.b2a_qp(data)
    if is_whole_message and head != part.head and not _field(b"MIME-Version").search(head):
        head += b"MIME-Version: 1.0\n"
    return head + b"\n" + data


def _with_decoy(part: Part) -> tuple[bytes, bytes]:
    boundary = b"=_%08x" % zlib.crc32(part.head + part.text.encode(errors="replace"))
    head = with_field(part.head, b"Content-Transfer-Encoding", None)
    head = with_field(head, b"Content-Type", b'multipart/alternative; boundary="%s"' % boundary)
    plain = Part(b"Content-Type: text/plain\n", part.decoy, False, True, "", "", False)
    shown = Part(b"", part.text, True, True, "", "", False)
    forms = b"".join(b"--%s\n%s\n" % (boundary, write(each, False)) for each in (plain, shown))
    return head, forms + b"--%s--\n" % boundary


def with_field(head: bytes, name: bytes, value: bytes | None) -> bytes:
    """`head` with this field replaced where it stands, added at the end, or for None removed."""
    line = b"" if value is None else b"%s: %s\n" % (name, value)
    head, count = _field(name).subn(lambda _: line, head, count=1)
    return head if count else head + line


def _field(name: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"^%s:.*+\n(?:[ \t].*+\n)*+" % name, re.IGNORECASE | re.MULTILINE)
