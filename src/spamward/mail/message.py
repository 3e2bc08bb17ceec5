"""One message, from bytes to what its reader sees."""

from typing import NamedTuple

from spamward.errors import InputError
from spamward.mail import disguises, headers, layout, limits, links, markup, mime, padding
from spamward.mail.links import Link

_OUTLOOK = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


class Message(NamedTuple):
    """A message as its reader sees it. Unicode disguises in its text are undone."""

    subject: str
    sender_name: str
    sender_address: str
    text: str
    prose: str  # `text` without the web addresses written out in it
    hidden_text: str
    links: list[Link]
    attachments: list[mime.Attachment]
    fields: dict[str, str]  # the first raw value of each header that the filter reads
    header_block: str
    is_html: bool
    images: int
    asks_password: bool
    header_disguises: int
    text_disguises: int
    over_limit: bool

    @property
    def sender(self) -> str:
        if self.sender_name and self.sender_address:
            return f"{self.sender_name} <{self.sender_address}>"
        return self.sender_name or self.sender_address


def parse(raw: bytes) -> Message:
    """Read a message. Broken MIME is read as well as it can be; only non-mail is refused."""
    if len(raw) > limits.MESSAGE_BYTES:
        raise InputError(f"larger than the limit of {limits.MESSAGE_BYTES >> 20} MiB")
    if raw.startswith(_OUTLOOK):
        raise InputError("an Outlook .msg or other Office file; save the message as .eml")
    if b"\n" not in raw:  # as the classic Mac OS ended lines
        raw = raw.replace(b"\r", b"\n")
    fields, block, body = headers.split(raw, layout.header_start(raw), len(raw))
    structure = mime.Structure(raw, fields, body)
    page, is_html, over_limit = _join(structure.texts)
    text, text_disguises = disguises.undo(page.text)
    prose, targets = links.extract(text)
    found = page.links
    if targets:
        known = {link.target for link in found}
        found += [Link("", target) for target in targets[: limits.LINKS] if target not in known]

    charset = structure.texts[0].charset if structure.texts else ""
    subject, in_subject = _header_text(fields.get("subject", ""), charset)
    name, address = headers.mailbox(fields.get("from", ""))
    name, in_name = _header_text(name, charset)
    return Message(
        subject,
        name,
        address if address.isascii() else headers.readable(address),
        text,
        prose,
        page.hidden_text and " ".join(disguises.undo(page.hidden_text)[0].split()),
        found,
        structure.attachments,
        fields,
        block,
        is_html,
        page.images,
        page.asks_password,
        in_subject + in_name,
        text_disguises,
        over_limit or structure.over_limit,
    )


def _header_text(value: str, charset: str) -> tuple[str, int]:
    if value.isascii() and value.isprintable() and "=?" not in value:
        return " ".join(value.split())[: limits.FIELD_CHARS], 0
    text, disguised = disguises.undo(headers.readable(value, charset))
    return text.strip()[: limits.FIELD_CHARS], disguised


def _join(parts: list[mime.TextPart]) -> tuple[markup.Page, bool, bool]:
    """All shown parts as one page, whether any was HTML, and whether a limit was passed."""
    texts, hidden, found = [], [], []
    images, is_html, asks_password, over_limit = 0, False, False, False
    tags_left, chars_left = limits.HTML_TAGS, limits.HTML_CHARS
    for part in parts:
        text = part.text()
        if part.is_html:
            is_html = True
            if len(text) > chars_left:
                text = markup.without_unrendered(text)
            tags = text.count("<") + 10  # an empty page has a cost too
            if tags <= tags_left and len(text) <= chars_left:
                tags_left, chars_left = tags_left - tags, chars_left - len(text)
                page = markup.render(text, tags)
            else:
                page, over_limit = markup.flatten(markup.without_unrendered(text)), True
            text = page.text
            hidden.append(page.hidden_text)
            found += page.links
            images += page.images
            asks_password |= page.asks_password
        elif "\r" in text:
            text = text.replace("\r\n", "\n")
        texts.append(text)
    text = "\n".join(texts).strip()
    if len(text) > limits.TEXT_CHARS:
        text = padding.condense(text, limits.TEXT_CHARS)
    hidden_text = " ".join(hidden)[: limits.TEXT_CHARS]
    page = markup.Page(text, hidden_text, found[: limits.LINKS], images, asks_password)
    return page, is_html, over_limit


def without_attachments(raw: bytes) -> bytes:
    """The same message with the content of its attachments left out. It reads the same."""
    fields, _, body = headers.split(raw, layout.header_start(raw), len(raw))
    edges = [0, *(edge for span in mime.Structure(raw, fields, body).unread for edge in span), None]
    return b"".join(raw[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
