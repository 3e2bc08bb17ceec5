"""Tell what a stream holds, and yield its messages."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from io import BufferedReader
from itertools import chain, filterfalse
from typing import IO, Any

from spamward.errors import InputError
from spamward.mail import charsets, labels, layout, limits, mbox
from spamward.mail.item import Item

CHUNK_BYTES = 1 << 17
_COMPRESSED = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\xfd7zXZ\x00": "lzma",
    b"\x28\xb5\x2f\xfd": "compression.zstd",
}
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "an Outlook .msg or other Office file; save the message as .eml",
    b"!BDN": "an Outlook .pst or .ost file; export it as mbox",
    b"%PDF-": "a PDF file, not mail",
}
_PACKED_ENDING = re.compile(r"(?:\.(?:gz|bz2|xz|zst))+$")
_MBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From (?!\s*:)")
_EMLX_LENGTH = re.compile(rb"(\d{1,10}) *\r?\n(?=[!-9;-~]+:)")
# A Maildir's file is named by its time or ends in its flags. Any folder may be called "new".
_ONE_MESSAGE = re.compile(r"(?:\.eml|(?:^|/)(?:cur|new)/(?:\d{9}|[^/]*[:!;]2,)[^/]*)$")
STARTS_AS_MAIL = re.compile(rb"From |[A-Za-z][\w-]*:")
TABLE_ENDINGS = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
# What mail programs and the published corpora keep beside the mail.
_CLUTTER_STARTS = (".", "dovecot", "courierimap")
_CLUTTER_NAMES = frozenset(
    "cmds summary.txt readme readme.md readme.txt license license.txt licence licence.txt "
    "table_of_contents archive_browser.html filterlog.html subscriptions maildirfolder".split()
)
_CLUTTER_ENDINGS = frozenset("dat db emlxpart ini js lock mozeml msf plist sqlite wdseml".split())


def is_clutter(file_name: str) -> bool:
    name = file_name.lower()
    _, dot, ending = name.rpartition(".")
    has_ending = bool(dot) and ending in _CLUTTER_ENDINGS
    return has_ending or name in _CLUTTER_NAMES or name.startswith(_CLUTTER_STARTS)


def read(source: str, stream: IO[bytes], depth: int = 0) -> Iterator[Item]:
    """Yield the messages in `stream`. A fault ends this stream with one item that says why."""
    try:
        yield from _read(source, stream, depth)
    except Exception as error:  # each decompressor has errors of its own
        yield Item(source, error=str(error) or type(error).__name__)


def _read(source: str, stream: Any, depth: int) -> Iterator[Item]:
    if not isinstance(stream, BufferedReader):
        stream = BufferedReader(stream)
    head = stream.peek(512)[:512]
    if depth > limits.ARCHIVE_DEPTH:
        raise InputError(f"packed more than {limits.ARCHIVE_DEPTH} levels deep")
    for magic, reason in _REFUSED.items():
        if head.startswith(magic):
            raise InputError(reason)
    for magic, module in _COMPRESSED.items():
        if head.startswith(magic):
            with import_module(module).open(stream) as unpacked:
                yield from _read(source, unpacked, depth + 1)
            return
    name = _PACKED_ENDING.sub("", source.lower())
    if head.startswith(b"PK\x03\x04") or head[257:262] == b"ustar":
        yield from _read_archive(source, stream, head, depth)
    elif name.endswith(TABLE_ENDINGS) or head.startswith(b'{"'):
        yield from _read_table(source, stream, is_csv=name.endswith((".csv", ".tsv")))
    elif b"\0" in head and not STARTS_AS_MAIL.match(head):
        raise InputError("a binary file, not mail")
    else:
        yield from read_mail(source, head, iter(partial(stream.read1, CHUNK_BYTES), b""))


def read_mail(source: str, head: bytes, chunks: Iterable[bytes]) -> Iterator[Item]:
    """Yield the messages of an mbox or a message file that starts with `head`."""
    separator = _MBOX_START.match(head)
    if not separator or _ONE_MESSAGE.search(source):
        yield _one_message(source, chunks)
        return
    if separator.end() > len("From "):
        chunks = iter(chunks)
        chunks = chain([next(chunks)[separator.end() - len("From ") :]], chunks)
    messages = filterfalse(mbox.is_deleted, mbox.split(chunks))
    first, second = next(messages, None), next(messages, None)
    if first is None:
        return
    if second is None:
        yield Item(source, first, labels.of_takeout(first))
        return
    for number, raw in enumerate(chain((first, second), messages), 1):
        yield Item(f"{source}#{number}", raw, labels.of_takeout(raw))


def _one_message(source: str, chunks: Iterable[bytes]) -> Item:
    kept, size = [], 0
    for chunk in chunks:
        kept.append(chunk)
        size += len(chunk)
        if size > limits.MESSAGE_BYTES:
            break
    raw = b"".join(kept)
    if emlx := _EMLX_LENGTH.match(raw):  # Apple Mail: a byte count, the message, a property list
        raw = raw[emlx.end() : emlx.end() + int(emlx[1])]
    if not raw or raw.isspace() or raw == layout.BOM:
        return Item(source, error="empty")
    return Item(source, raw, labels.of_takeout(raw))


def _read_table(source: str, stream: IO[bytes], is_csv: bool) -> Iterator[Item]:
    from spamward.mail import tables

    data = bytearray()
    while chunk := stream.read(CHUNK_BYTES):
        data += chunk
        if len(data) > limits.TABLE_BYTES:
            raise InputError(f"larger than the limit of {limits.TABLE_BYTES >> 20} MiB; split it")
    text = charsets.decode_table(data)
    del data
    yield from (tables.read_csv if is_csv else tables.read_json_lines)(source, text)


def _read_archive(source: str, stream: IO[bytes], head: bytes, depth: int) -> Iterator[Item]:
    from spamward.mail import archives

    for name, member, label in archives.members(stream, is_zip=head.startswith(b"PK")):
        if not is_clutter(name.rpartition("/")[2]):
            for item in read(f"{source}/{name}", member, depth + 1):
                yield item._replace(label=label) if label else item
