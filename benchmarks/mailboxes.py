"""Mailboxes of any size, made from the recent sources that are kept as JSON Lines."""

import json
import lzma
import random
import re
from collections.abc import Iterable, Iterator
from email.message import EmailMessage
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

_HOP = (
    "from mail.sender.example (mail.sender.example [192.0.2.7]) by mx.example.org (Postfix) "
    "with ESMTPS id 4Tq1; Mon, 4 Jan 2027 09:00:00 +0000"
)
_CHECKS = "mx.example.org; dkim=pass header.d=sender.example; spf=pass smtp.mailfrom=sender.example"
_PAGE_CHARS = range(70_000, 130_000)
_NOT_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
ATTACHMENT_BYTES = 5_000_000


class Letter(NamedTuple):
    label: str
    raw: bytes


class Sources:
    """Each kind of mail in a fixed, shuffled order, repeated as often as is needed."""

    def __init__(self, corpora: Path) -> None:
        files = sorted((corpora / "modern").glob("*.jsonl.xz"))
        self._rows = [
            json.loads(line)
            for file in files
            for line in lzma.decompress(file.read_bytes()).splitlines()
        ]
        random.Random(0).shuffle(self._rows)

    @cached_property
    def everyday(self) -> list[Letter]:
        return list(map(_letter, self._rows))

    @cached_property
    def promotions(self) -> list[Letter]:
        return [_letter(row) for row in self._rows if len(row.get("html") or "") in _PAGE_CHARS]

    @cached_property
    def not_latin(self) -> list[Letter]:
        rows = (row for row in self._rows if len(_NOT_LATIN.findall(row["body"][:400])) > 100)
        return list(map(_letter, rows))

    @cached_property
    def attachments(self) -> list[Letter]:
        content = random.Random(0).randbytes(ATTACHMENT_BYTES * 3 // 4)
        return [_letter(row, content) for row in self._rows[:10]]


def _letter(row: dict[str, str], attachment: bytes = b"") -> Letter:
    message = EmailMessage()
    message["Authentication-Results"], message["Received"] = _CHECKS, _HOP
    message["Subject"] = " ".join(row["subject"].split())
    message.set_content(row["body"], cte="quoted-printable")
    if row.get("html"):
        message.add_alternative(row["html"], "html", cte="quoted-printable")
    if attachment:
        message.add_attachment(attachment, "application", "pdf", filename="scan.pdf")
    sender = " ".join((row.get("from") or "news@sender.example").split())
    return Letter(row["label"], f"From: {sender}\n".encode(errors="replace") + message.as_bytes())


def numbered(letters: list[Letter], count: int) -> Iterator[Letter]:
    """Each has a Message-ID of its own, so none is taken for a copy."""
    for at, (label, raw) in enumerate(islice(cycle(letters), count)):
        yield Letter(label, b"Message-ID: <%d@sender.example>\n%s" % (at, raw))


def write(letters: Iterable[Letter], folder: Path) -> Path:
    """A folder that holds spam.mbox and ham.mbox."""
    folder.mkdir()
    with (folder / "spam.mbox").open("wb") as spam, (folder / "ham.mbox").open("wb") as ham:
        for label, raw in letters:
            escaped = raw.replace(b"\nFrom ", b"\n>From ")
            (spam if label == "spam" else ham).write(
                b"From - Mon Jan  4 09:00:00 2027\n%s\n" % escaped
            )
    return folder
