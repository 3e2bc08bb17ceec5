"""Bytes to text, as a browser would do it."""

from w3lib.encoding import html_encoding, html_to_unicode


def decode(data: bytes, label: str = "") -> str:
    """Decode `data`, given the charset that its sender declared, if any."""
    return html_to_unicode(label and f"text/plain; charset={label}", data)[1]


def decode_table(data: bytes | bytearray) -> str:
    """Decode a CSV or JSON Lines file. A meta tag in one of its cells says nothing of the file."""
    charset = html_encoding(None, bytes(data.replace(b"<", b" ")))
    return data.decode(charset, "replace").lstrip("\ufeff")
