"""Bytes to text, as a browser would do it."""

import re

from w3lib.encoding import html_encoding, html_to_unicode

# As text is copied from a page or a chat.
_FENCED = re.compile(r"\s*+```\w*+\r?\n(.*\n)```\s*+", re.DOTALL)


def decode(data: bytes, label: str = "") -> str:
    """Decode `data`, given the charset that its sender declared, if any."""
    return html_to_unicode(label and f"text/plain; charset={label}", data)[1]


def decode_table(data: bytes | bytearray) -> str:
    """Decode a table, seeds or settings. A meta tag in a cell says nothing of the file."""
    charset = html_encoding(None, bytes(data.replace(b"<", b" ")))
    text = data.decode(charset, "replace").lstrip("\ufeff")
    return fenced[1] if (fenced := _FENCED.fullmatch(text)) else text
