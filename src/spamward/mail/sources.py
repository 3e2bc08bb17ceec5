"""From the paths that a user names to the messages in them."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from itertools import chain

from spamward.errors import InputError
from spamward.mail import formats, labels
from spamward.mail.item import Item, Label

PathName = str | os.PathLike[str]
STANDARD_INPUT = "-"
_SMALL_FILE_BYTES = 1 << 16
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SKIPPED_FOLDERS = frozenset((".git", ".notmuch", "__MACOSX", "Attachments", "courierimapkeywords"))


def read(paths: Iterable[PathName]) -> Iterator[Item]:
    """Every message under `paths`, in order. A path that does not exist is refused at once."""
    names = [os.fspath(path) for path in paths]
    require(names)
    return chain.from_iterable(map(_read_path, names))


def require(names: Iterable[str]) -> None:
    for name in names:
        if name != STANDARD_INPUT and not os.path.exists(name):
            raise InputError(f"{name}: no such file or folder")


def read_labelled(paths: Iterable[PathName], label: Label | None = None) -> Iterator[Item]:
    """As `read`, with each message given `label`, or else the label that its mailbox gives it.

    A file that marks some of its own messages as `label` is believed about the rest too, and
    those are left out: Gmail's "All mail" given as ham does not teach its spam as ham.
    """
    for path in [os.fspath(each) for each in paths]:
        is_mixed: bool | None = False if path == STANDARD_INPUT else None
        # Folders above the one named say nothing: a home may well be called "spam".
        named = os.path.basename(os.path.abspath(path))
        for item in read([path]):
            if label is None:
                inside = named + item.source[len(path.rstrip("/")) :]
                is_labelled = item.label or item.has_label_cell
                yield item if is_labelled else item._replace(label=_folder_label(inside))
            elif item.label is None or _agree(item.label, label):
                yield item._replace(label="sent" if label == "sent" else item.label or label)
            else:
                if is_mixed is None:
                    is_mixed = any(_agree(other.label, label) for other in read([path]))
                if not is_mixed:
                    yield item._replace(label=label)


def places(source: str) -> list[str]:
    """The names of the mailbox and the folders that hold a message, innermost first."""
    names = reversed(re.sub(r"#\d+$", "", source).split(os.sep))
    return [labels.MAILBOX_ENDINGS.sub("", name.lower()) for name in names]


def _agree(found: Label | None, wanted: Label) -> bool:
    return found == wanted or (found, wanted) == ("sent", "ham")


def _folder_label(path: str) -> Label | None:
    folder, name = os.path.split(path := re.sub(r"#\d+$", "", path))
    is_mailbox = "." not in name or labels.MAILBOX_ENDINGS.search(name.lower())
    label = labels.of_folder(path if is_mailbox else folder)
    mailbox, leaf = os.path.split(folder)
    if label is None and leaf in ("cur", "new") and os.path.basename(mailbox).lower() == "maildir":
        return "ham"  # the top of a Maildir is its inbox
    return label


def _read_path(path: str) -> Iterator[Item]:
    if path == STANDARD_INPUT:
        return formats.read(path, sys.stdin.buffer)
    return _read_folder(path, set()) if os.path.isdir(path) else _read_file(path)


def _read_file(path: str) -> Iterator[Item]:
    try:
        with open(path, "rb") as stream:
            yield from formats.read(path, stream)
    except OSError as error:
        yield Item(path, error=error.strerror)


def _read_regular_file(path: str) -> Iterable[Item]:
    """As `_read_file`. A small message takes three system calls and no stream."""
    try:
        descriptor = os.open(path, _OPEN_FLAGS)
        try:
            data = os.read(descriptor, _SMALL_FILE_BYTES)
        finally:
            os.close(descriptor)
    except OSError:
        return _read_file(path)
    if not data and "." not in os.path.basename(path):  # a mailbox with nothing in it
        return ()
    is_small_mail = len(data) < _SMALL_FILE_BYTES and formats.STARTS_AS_MAIL.match(data)
    if is_small_mail and not path.lower().endswith(formats.TABLE_ENDINGS):
        return formats.read_mail(path, data, (data,))
    return _read_file(path)


def _read_folder(path: str, above: set[str]) -> Iterator[Item]:
    real = os.path.realpath(path)
    if real in above:  # a link that leads back up
        return
    try:
        with os.scandir(path) as scan:
            entries = {entry.name: entry for entry in scan}
    except OSError as error:
        yield Item(path, error=error.strerror)
        return
    index = os.path.join(path, "full", "index")
    if "data" in entries and os.path.isfile(index):
        yield from _read_trec(path, index)
        return
    is_maildir = "cur" in entries and "new" in entries
    for name in sorted(entries):
        entry = entries[name]
        if entry.is_dir():
            if name not in _SKIPPED_FOLDERS and not (is_maildir and name == "tmp"):
                yield from _read_folder(entry.path, above | {real})
        elif entry.is_file() and not is_maildir and not formats.is_clutter(name):
            yield from _read_regular_file(entry.path)


def _read_trec(root: str, index: str) -> Iterator[Item]:
    with open(index, "rb") as lines:
        labelled = labels.of_trec_index(lines.read())
    for name, label in labelled.items():
        if ".." not in name and not name.startswith("/"):
            for item in _read_regular_file(os.path.join(root, "data", name)):
                yield item._replace(label=label)
