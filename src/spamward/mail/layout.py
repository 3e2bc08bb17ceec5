"""Where a message's header block starts and ends."""

import re

BOM = b"\xef\xbb\xbf"
BLANK_LINE = re.compile(rb"\n\r?\n")


def header_start(raw: bytes) -> int:
    """Where the header fields begin: after any byte order mark and mbox separator line."""
    start = len(BOM) if raw.startswith(BOM) else 0
    if raw.startswith(b"From ", start) and not raw[start + 5 : start + 80].lstrip().startswith(
        b":"
    ):
        return raw.find(b"\n", start) + 1 or start
    return start
