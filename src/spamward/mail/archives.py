"""The files inside a tar or zip archive. Nothing is written to disk."""

import re
import tarfile
import zipfile
from collections.abc import Iterator
from typing import IO

from spamward.errors import InputError
from spamward.mail import labels, limits
from spamward.mail.item import Label

_TREC_INDEX = "full/index"
_TREC_MESSAGE = re.compile(r"(?:^|/)data/(inmail\.\d+|\d{3}/\d{3})$")
# Tools' own folders, and a Maildir's messages that are still being written.
_NOT_MAIL = re.compile(
    r"(?:^|/)(?:(?:\.git|\.notmuch|__MACOSX|Attachments)/|tmp/\d{9,}\.[^/]*$|index$)"
)


def members(stream: IO[bytes], is_zip: bool) -> Iterator[tuple[str, IO[bytes], Label | None]]:
    """Each regular file's name and content, with its label if the archive is a TREC corpus."""
    files = _zip_files if is_zip else _tar_files
    for name, member in files(stream):
        if _TREC_MESSAGE.search(name):
            break
        if not _NOT_MAIL.search(name):
            yield name, member, None
    else:
        return
    # TREC's index may lie anywhere in the archive, so it takes a pass of its own.
    _rewind(stream)
    index: dict[str, Label] = {}
    for name, member in files(stream):
        if name.endswith(_TREC_INDEX):
            index = labels.of_trec_index(member.read(limits.MESSAGE_BYTES))
            break
    _rewind(stream)
    for name, member in files(stream):
        if found := _TREC_MESSAGE.search(name):
            yield name, member, index.get(found[1])


def _rewind(stream: IO[bytes]) -> None:
    try:
        stream.seek(0)
    except OSError, AttributeError:  # a pipe, or a member of a streamed tar file
        raise InputError("this archive must be a file of its own; save or unpack it") from None


def _tar_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name.removeprefix("./"), member


def _zip_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    _rewind(stream)
    with zipfile.ZipFile(stream) as archive:
        if "[Content_Types].xml" in archive.namelist():
            raise InputError("an Office document; save a spreadsheet as CSV")
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member
