"""Make a message out of loose text, so that a table's row is read like any other mail."""

import re

_LOOKS_LIKE_HTML = re.compile(r"\s*<(?:!doctype|html|head|body|div|p|table)[\s>]", re.IGNORECASE)


def compose(body: str, subject: str = "", sender: str = "", is_html: bool = False) -> bytes:
    """A minimal message. Line breaks in `subject` and `sender` cannot start another field."""
    subtype = "html" if is_html or _LOOKS_LIKE_HTML.match(body) else "plain"
    fields = [
        f"Content-Type: text/{subtype}; charset=utf-8",
        "Subject: " + " ".join(subject.split()),
    ]
    if sender:
        fields.append("From: " + " ".join(sender.split()))
    return "\n".join([*fields, "", body]).encode(errors="replace")
