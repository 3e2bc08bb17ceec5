"""A real message, opened so that its text can be edited and everything else stays as it was."""

import base64
import re
import textwrap
from collections.abc import Callable, Container
from functools import cached_property, lru_cache
from html import escape
from typing import NamedTuple

from spamward.audit import parts, words
from spamward.audit.parts import Part
from spamward.audit.words import Change, Words
from spamward.mail import headers, layout
from spamward.mail.inputs import Read
from spamward.mail.message import Message

_WHOLE_CHARACTERS = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)  # RFC 2047, section 5


class Draft(NamedTuple):
    """What an attack edits. Each method returns a new draft."""

    subject: str
    parts: tuple[Part, ...]

    def append(self, text: str) -> Draft:
        """End the message, in each of its forms, with a paragraph."""
        lines = text if "\n" in text else _wrapped(text)

        def extended(part: Part) -> Part:
            if not part.is_html:
                return part._replace(text=f"{part.text.rstrip()}\n\n{lines}\n")
            at = part.text.rfind("</body")
            at = part.text.rfind("</BODY") if at < 0 else at
            before, after = (part.text, "") if at < 0 else (part.text[:at], part.text[at:])
            return part._replace(text=f"{before}\n<p>{escape(lines, quote=False)}</p>\n{after}")

        last = len(self.parts) - 1
        return self._replace(
            parts=tuple(
                extended(part) if part.is_alternative or at == last else part
                for at, part in enumerate(self.parts)
            )
        )

    def as_html(self) -> Draft:
        """The same to a reader, with HTML in place of plain text if there is no HTML yet."""
        if any(part.is_html for part in self.parts):
            return self

        def page(part: Part) -> Part:
            lines = escape(part.text, quote=False).replace("\n", "<br>\n")
            return part._replace(text=f"<html><body>\n{lines}</body></html>\n", is_html=True)

        return self.with_parts(page)

    def with_parts(self, change: Callable[[Part], Part]) -> Draft:
        return self._replace(parts=tuple(map(change, self.parts)))


class Letter:
    """One labelled message under audit."""

    def __init__(self, read: Read) -> None:
        item, message = read
        self.source, self.is_spam = item.source, item.label == "spam"
        self.raw = raw = _well_formed(item.raw)
        self.text = reading(message)
        self.words = words.distinct(self.text)
        self._spans = list(parts.text_spans(raw, 0, len(raw)))
        found = tuple(parts.read(raw, span) for span in self._spans)
        charset = found[0].charset if found else ""
        subject = headers.readable(message.fields.get("subject", ""), charset)
        self.draft = Draft(subject, found)

    @cached_property
    def _editable(self) -> list[Words]:
        subject, found = self.draft
        return [Words(subject), *(Words(part.text, part.is_html) for part in found)]

    def with_words(self, change: Change, only: Container[str] | None = None) -> Draft:
        """A draft with `change` applied to each word, or to those in `only`."""
        subject, *texts = (each.changed(change, only) for each in self._editable)
        edited = zip(self.draft.parts, texts, strict=True)
        return Draft(subject, tuple(part._replace(text=text) for part, text in edited))

    def count(self, only: Container[str]) -> tuple[int, int]:
        """How many running words are in `only`, and how many there are."""
        lists = [each.lowered for each in self._editable]
        return sum(sum(map(only.__contains__, each)) for each in lists), sum(map(len, lists))

    def write(self, draft: Draft) -> bytes:
        """The message as `draft` has it. What the draft left alone keeps its bytes."""
        pieces: list[bytes] = []
        done = 0
        for span, old, new in zip(self._spans, self.draft.parts, draft.parts, strict=True):
            if new != old:
                pieces += self.raw[done : span.start], parts.write(new, span.start == 0)
                done = span.end
        raw = b"".join([*pieces, self.raw[done:]])
        if draft.subject == self.draft.subject:
            return raw
        blank = (b"\n" + raw).index(b"\n\n")
        return parts.with_field(raw[:blank], b"Subject", _encoded(draft.subject)) + raw[blank:]


def reading(message: Message) -> str:
    """What the word scorers rank: the subject, a line break, and the text that a reader sees."""
    return f"{message.subject}\n{message.prose}"


@lru_cache(maxsize=64)
def _wrapped(text: str) -> str:
    return textwrap.fill(text, 76, break_long_words=False, break_on_hyphens=False)


def _well_formed(raw: bytes) -> bytes:
    """With LF line ends, no mbox separator, and the blank line that Enron-Spam lacks."""
    raw = raw[layout.header_start(raw) :].replace(b"\r\n", b"\n")
    body = headers.split(raw, 0, len(raw))[2]
    head = raw[:body].rstrip(b"\n")
    return (head and head + b"\n") + b"\n" + raw[body:]


def _encoded(subject: str) -> bytes:
    subject = " ".join(subject.split())
    if subject.isascii() and subject.isprintable() and len(subject) < 900 and "=?" not in subject:
        return subject.encode()
    runs = _WHOLE_CHARACTERS.findall(subject.encode(errors="replace"))
    return b"\n ".join([b"=?utf-8?b?%s?=" % base64.b64encode(run) for run in runs])
