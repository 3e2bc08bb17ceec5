"""Find a header block and read the fields that matter (RFC 5322, 2047 and 2231)."""

import binascii
import re
from functools import lru_cache
from urllib.parse import unquote_to_bytes

from spamward.mail import charsets, limits
from spamward.mail.layout import BLANK_LINE
from spamward.mail.transfer import decode_base64

# Only these are ever read, so other filters' verdicts cannot become evidence.
_READ = (
    "authentication-results cc content-disposition content-transfer-encoding content-type from "
    "in-reply-to list-id list-unsubscribe list-unsubscribe-post message-id reply-to return-path "
    "subject to user-agent x-mailer"
).split()
_NAME = r"[!-9;-~]++:"
_VALUE = r".*+(?:\n[ \t].*+)*+"
# A class for the first letter lets the regex engine pass over most names at once.
_WANTED = "|".join(f"[{name[0]}{name[0].upper()}](?i:{name[1:]})" for name in _READ)
# Matches a wanted field, or with empty groups a line that is no field at all.
_FIELD_OR_STRAY = re.compile(rf"\n(?![ \t])(?:({_WANTED}):[ \t]*+({_VALUE})|(?!{_NAME}))")
_WELL_FORMED = re.compile(rf"(?:\n{_NAME}{_VALUE})*+")
_STRUCTURAL = frozenset(("from", "content-type", "content-transfer-encoding"))
_ENCODED_WORD = re.compile(r"=\?([^?\s]{1,40})\?([bBqQ])\?([^?]*+)\?=")
_PARAMETER = re.compile(r"""[;\s]([\w-]{1,40})(\*\d*\*?)?\s*=\s*(?:"([^"]*)"?|([^\s;]*))""")
_ANGLE_ADDRESS = re.compile(r"<\s*([^<>\s]*@[^<>\s]*)\s*>")
_BARE_ADDRESS = re.compile(r"""(?<![^\s<>(),;:"])[^\s<>(),;:"@]++@[^\s<>(),;:"]++""")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*+"')


def split(raw: bytes, start: int, end: int) -> tuple[dict[str, str], str, int]:
    """Read the header block at `start`.

    Returns the first value of each wanted field, the block as text with a line break before
    each field, and the offset of the body. Text here is Latin-1, one character for each byte.
    """
    if raw.startswith((b"\n", b"\r\n"), start):
        return {}, "", raw.index(b"\n", start) + 1
    blank = BLANK_LINE.search(raw, start, end)
    stop, body = blank.span() if blank else (end, end)
    if stop - start > limits.HEADER_BYTES:  # keep both ends, so that padding hides no field
        half = limits.HEADER_BYTES // 2
        tail = raw[stop - half : stop].partition(b"\n")[2]
        block = "\n" + (raw[start : start + half] + b"\n" + tail).decode("latin-1")
    else:
        block = "\n" + raw[start:stop].decode("latin-1")
    found = _FIELD_OR_STRAY.findall(block)
    fields = {name.lower(): value for name, value in reversed(found)}
    if "" in fields:
        # A stray line starts the body, as in Enron-Spam, unless the real headers go on after it.
        stray = found.index(("", ""))
        well_formed = _WELL_FORMED.match(block)
        length = well_formed.end() if well_formed else 0
        if not length or _STRUCTURAL.isdisjoint(name.lower() for name, _ in found[stray:]):
            fields = {name.lower(): value for name, value in reversed(found[:stray])}
            return fields, block[:length], min(start + length, end)
    return fields, block, body


def in_order(block: str, *names: str) -> list[tuple[str, str]]:
    """Every field of these names, top first, as lower-case name and raw value."""
    pattern = rf"\n({'|'.join(names)}):[ \t]*+({_VALUE})"
    return [(name.lower(), value) for name, value in re.findall(pattern, block, re.IGNORECASE)]


def readable(value: str, charset: str = "") -> str:
    """A field's value as one line of text. Unencoded 8-bit bytes are taken to be in `charset`."""
    if not value.isascii() or "\x1b" in value:
        value = charsets.decode(value.encode("latin-1"), charset)
    if "=?" in value:
        value = _decode_words(value)
    return " ".join(value.split())


def _decode_words(value: str) -> str:
    pieces = _ENCODED_WORD.split(value)
    out, held, held_label = [pieces[0]], bytearray(), ""
    for at in range(1, len(pieces), 4):
        label, scheme, payload, gap = pieces[at : at + 4]
        label = label.partition("*")[0].lower()
        # Senders cut characters between words, so neighbours are decoded together. ISO-2022
        # words stand alone: joined, their escape sequences collide.
        if label != held_label or "2022" in label:
            out.append(charsets.decode(bytes(held), held_label))
            held.clear()
        data, held_label = payload.encode(), label
        held += decode_base64(data) if scheme in "bB" else binascii.a2b_qp(data, header=True)
        if gap.strip() or at + 4 == len(pieces):
            out += charsets.decode(bytes(held), label), gap
            held.clear()
    return "".join(out)


def parameters(value: str) -> tuple[str, dict[str, str]]:
    """Split `text/plain; charset=x` into its lower-case type and its parameters."""
    return _parameters(value[: limits.FIELD_CHARS])


@lru_cache(maxsize=256)
def _parameters(value: str) -> tuple[str, dict[str, str]]:
    found: dict[str, str] = {}
    for name, star, quoted, bare in _PARAMETER.findall(value):
        name, text = name.lower(), quoted or bare
        if star.endswith("*"):
            text = unquote_to_bytes(text.split("'", 2)[-1].encode("latin-1")).decode("latin-1")
        if star:
            found[name] = found.get(name, "") + text
        else:
            found.setdefault(name, text)
    return (value.partition(";")[0].split() or [""])[0].lower(), found


def mailbox(value: str) -> tuple[str, str]:
    """The raw display name and the lower-case address of a field such as From.

    An address inside the quoted name is the name's, not the sender's.
    """
    if len(value) > limits.FIELD_CHARS:  # the address comes last
        value = value[: limits.FIELD_CHARS // 2] + value[-limits.FIELD_CHARS // 2 :]
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), value) if '"' in value else value
    found = _ANGLE_ADDRESS.search(masked) or _BARE_ADDRESS.search(masked)
    if not found:
        return value.strip(), ""
    name = value[: found.start()].strip() or value[found.end() :].strip("() \t\r\n")
    return name.strip('"<'), value[slice(*found.span(found.lastindex or 0))].lower()


def addresses(value: str) -> list[str]:
    """Every address in a field such as To, in lower case."""
    return _BARE_ADDRESS.findall(_QUOTED.sub("", value).lower())
