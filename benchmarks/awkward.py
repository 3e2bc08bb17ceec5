"""Messages that are huge, deeply nested or padded. Each ends with the same model-written spam."""

import base64
import random
import string
from collections.abc import Iterator

HUGE_MB, PADDING_MB, DEPTH = 50, 5, 10_000
_MB = 1_000_000
_HEADERS = "From: Claims Office <claims@prize-desk.example>\nSubject: Notice\nMIME-Version: 1.0\n"
_SPAM = (
    "Dear lucky winner, your email address has won $2,500,000.00 in our international lottery! "
    "To claim your cash prize, send your full name, home address, bank account number and a copy "
    "of your passport to our claims agent within 48 hours. A small processing fee is required "
    "before the funds can be transferred. Keep this strictly confidential. Act now!\n"
)
_WANTED = (
    "Thanks for the notes from Tuesday. I have moved the review to the small meeting room and "
    "attached the draft agenda, so let me know if I missed anything.\n"
)


def messages() -> Iterator[tuple[str, bytes]]:
    """Each message with its description, made one at a time."""
    for name, entity in _entities():
        yield name, (_HEADERS + entity).encode()


def _entities() -> Iterator[tuple[str, str]]:
    huge, padding = HUGE_MB * _MB, PADDING_MB * _MB
    yield "the spam alone", _text(_SPAM)
    yield f"{HUGE_MB} MB of text", _text(_random_words(huge) + _SPAM)
    yield f"{HUGE_MB} MB of HTML", _html(_table(huge) + _SPAM)
    yield f"{HUGE_MB} MB of attachment", _mixed(_attachment(huge), _text(_SPAM))
    yield f"{DEPTH:,} nested parts", _nested_parts(_text(_SPAM))
    yield f"{DEPTH:,} nested tags", _html("<div>" * DEPTH + _SPAM + "</div>" * DEPTH)
    behind, words = f"behind {PADDING_MB} MB of", _random_words(padding)
    yield f"{behind} blank lines", _text("\n" * padding + _SPAM)
    yield f"{behind} empty tags", _html(_repeated("<span></span>\n", padding) + _SPAM)
    yield f"{behind} HTML comment", _html(f"<!-- {words} -->{_SPAM}")
    yield f"{behind} hidden text", _html(f'<div style="display:none">{words}</div>{_SPAM}')
    yield f"{behind} one wanted paragraph", _text(_repeated(_WANTED, padding) + _SPAM)
    yield f"{behind} random words", _text(words + _SPAM)


def _text(body: str) -> str:
    return f"Content-Type: text/plain\n\n{body}"


def _html(body: str) -> str:
    return f"Content-Type: text/html\n\n<html><body>{body}</body></html>\n"


def _attachment(size: int) -> str:
    content = base64.encodebytes(random.Random(0).randbytes(size * 57 // 77)).decode()
    return (
        'Content-Type: application/pdf; name="notice.pdf"\n'
        f"Content-Transfer-Encoding: base64\n\n{content}"
    )


def _opening(boundary: str) -> str:
    return f'Content-Type: multipart/mixed; boundary="{boundary}"\n\n--{boundary}\n'


def _mixed(*parts: str) -> str:
    return _opening("part") + "\n--part\n".join(parts) + "\n--part--\n"


def _nested_parts(innermost: str) -> str:
    boundaries = [f"level{level:05}" for level in range(DEPTH)]
    closings = (f"\n--{boundary}--\n" for boundary in reversed(boundaries))
    return "".join([*map(_opening, boundaries), innermost, *closings])


def _repeated(piece: str, size: int) -> str:
    return piece * (size // len(piece))


def _random_words(size: int) -> str:
    """Lines of ten seven-letter words from a large vocabulary, so that no line repeats."""
    chance = random.Random(0)
    words = ["".join(chance.choices(string.ascii_lowercase, k=7)) for _ in range(100_000)]
    return "".join(" ".join(chance.choices(words, k=10)) + "\n" for _ in range(size // 80))


def _table(size: int) -> str:
    row = '<tr><td style="color:#333"><a href="https://shop.example/">{}</a></td></tr>\n'
    lines = _random_words(size * 80 // len(row.format("x" * 79))).splitlines()
    return f"<table>{''.join(map(row.format, lines))}</table>"
