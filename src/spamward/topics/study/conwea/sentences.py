"""Cut a message into the sentences that BERT and the network read."""

import hashlib
import re
from itertools import islice
from typing import NamedTuple

from spamward.topics.study.terms import Reader

_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n")
# 500 characters fit BERT's 512 pieces. A longer sentence goes on as the next one.
_PIECE = re.compile(r"\S.{0,499}(?!\S)|\S{500}")


class Sentence(NamedTuple):
    text: str
    terms: tuple[str, ...]
    starts: tuple[int, ...]

    @property
    def digest(self) -> int:
        hashed = hashlib.blake2b(self.text.encode(), digest_size=8)
        return int.from_bytes(hashed.digest(), signed=True)


def split(reader: Reader, text: str, limit: int) -> list[Sentence]:
    """The first sentences that have a term. The subject ends one."""
    subject, _, body = text.encode(errors="replace").decode().partition("\n")
    pieces = (
        piece
        for part in (*_END.split(subject), *_END.split(body))
        for piece in _PIECE.findall(" ".join(part.split()))
    )
    found = (
        Sentence(piece, *zip(*terms, strict=True))
        for piece in pieces
        if (terms := list(reader.locate(piece)))
    )
    return list(islice(found, limit))
