"""The files inside a tar or zip archive. Nothing is written to disk."""

import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO

from spamward.errors import InputError
from spamward.mail import labels, limits
from spamward.mail.item import Label

_TREC_INDEX = "full/index"


def members(stream: IO[bytes], is_zip: bool) -> Iterator[tuple[str, IO[bytes], Label | None]]:
    """Each regular file's name and content, with its label if the archive is a TREC corpus."""
    files = _zip_files if is_zip else _tar_files
    index: dict[str, Label] | None = None
    for name, member in files(stream):
        if index is None and "data/inmail." in name:
            break
        if not name.endswith("/index"):
            yield name, member, None
    else:
        return
    # TREC's index may lie anywhere in the archive, so it takes a pass of its own.
    stream.seek(0)
    index = {}
    for name, member in files(stream):
        if name.endswith(_TREC_INDEX):
            index = labels.of_trec_index(member.read(limits.MESSAGE_BYTES))
            break
    stream.seek(0)
    for name, member in files(stream):
        if "data/inmail." in name:
            yield name, member, index.get(name.rpartition("data/")[2])


def _tar_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name.removeprefix("./"), member


def _zip_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(stream) as archive:
        if "[Content_Types].xml" in archive.namelist():
            raise InputError("an Office document; save a spreadsheet as CSV")
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member
