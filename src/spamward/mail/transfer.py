"""Undo MIME's transfer encodings, forgiving what mail clients forgive."""

import binascii
import re
import string

_NOT_BASE64 = bytes(set(range(256)) - set(f"{string.ascii_letters}{string.digits}+/=".encode()))
_FOOTER_RULE = re.compile(rb"\n(?:--|__)")
_BASE64_LINE = re.compile(rb"\n[A-Za-z0-9+/]{40,}+=*\r?$", re.MULTILINE)
_MAX_PADDED_RUNS = 100_000


def decode_base64(data: bytes) -> bytes:
    """Accept missing padding, stray characters, and padded runs joined end to end."""
    runs = data.translate(None, _NOT_BASE64).split(b"=", _MAX_PADDED_RUNS)
    runs[-1] = runs[-1].replace(b"=", b"")
    return b"".join(
        binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs if run
    )


def decode_body(data: bytes, encoding: str) -> bytes:
    """Decode a part's body, given its Content-Transfer-Encoding in lower case."""
    if "base64" in encoding:
        # Mailing lists append a plain footer to an encoded body.
        footer = _FOOTER_RULE.search(data)
        if footer and not _BASE64_LINE.search(data, footer.start()):
            return decode_base64(data[: footer.start()]) + data[footer.start() :]
        return decode_base64(data)
    if "quoted" in encoding:
        return binascii.a2b_qp(data)
    return data
