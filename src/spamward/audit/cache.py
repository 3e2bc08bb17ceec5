"""Scores already paid for, in memory and in a file that a later run can take up."""

import struct
from pathlib import Path

from spamward.errors import InputError

KEY_BYTES = 16
_MAGIC = b"spamward scores 1\n"
_RECORD = struct.Struct(f"<{KEY_BYTES}sd")


class Cache:
    """The file holds hashes and numbers, and no mail. It only grows, so a kill loses one batch."""

    def __init__(self, path: Path | None = None) -> None:
        self.scores: dict[bytes, float] = {}
        self.path = path
        if path is None:
            return
        data = path.read_bytes() if path.exists() else b""
        if not data:
            path.write_bytes(_MAGIC)
        elif not data.startswith(_MAGIC):
            raise InputError(f"{path} is not a score cache that this release can read")
        else:
            end = len(data) - (len(data) - len(_MAGIC)) % _RECORD.size
            self.scores = dict(_RECORD.iter_unpack(memoryview(data)[len(_MAGIC) : end]))
            with path.open("r+b") as file:
                file.truncate(end)

    def add(self, scores: dict[bytes, float], is_lasting: bool = True) -> None:
        self.scores.update(scores)
        if self.path and is_lasting:
            with self.path.open("ab") as file:
                file.write(b"".join([_RECORD.pack(*pair) for pair in scores.items()]))
