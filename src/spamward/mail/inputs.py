"""Mail in the forms that programs hand over, parsed so that one bad message stops nothing."""

import os
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, cast

from spamward.errors import InputError
from spamward.mail import formats, sources
from spamward.mail.compose import compose
from spamward.mail.item import Item, Label
from spamward.mail.message import Message, parse

if TYPE_CHECKING:
    import email.message

type Mail = bytes | bytearray | str | os.PathLike[str] | email.message.Message
_NOTHING = parse(b"")


class Read(NamedTuple):
    """An item and its message, which is empty if the item has an error."""

    item: Item
    message: Message


def read(item: Item) -> Read:
    if item.error:
        return Read(item, _NOTHING)
    try:
        return Read(item, parse(item.raw))
    except InputError as error:
        problem = str(error)
    except Exception as error:  # a fault of ours or a library's must not end a run
        problem = f"could not be parsed ({type(error).__name__}: {error})"
    return Read(Item(item.source, error=problem), _NOTHING)


def readable(items: Iterable[Item], report: Callable[[Item], None]) -> Iterator[Read]:
    """The items that can be read. The rest go to `report`."""
    for each in map(read, items):
        if each.item.error:
            report(each.item)
        else:
            yield each


def refuse(item: Item) -> None:
    """A `report` for callers that can skip nothing."""
    raise InputError(f"{item.source or 'a message'} cannot be used: {item.error}")


def is_single(mail: object) -> bool:
    return isinstance(mail, bytes | bytearray | str | os.PathLike) or hasattr(mail, "as_bytes")


def items(mail: Mail | Iterable[Mail], label: Label | None = None) -> Iterator[Item]:
    """Bytes and email objects are messages, a str is a message's text, and a Path is a mailbox."""
    for each in cast("Iterable[Mail]", [mail] if is_single(mail) else mail):
        if isinstance(each, os.PathLike):
            yield from sources.read_labelled([each], label) if label else sources.read([each])
        elif isinstance(each, bytes | bytearray):
            yield Item("", bytes(each), label)
        elif isinstance(each, str):
            yield Item("", _from_text(each), label)
        elif hasattr(each, "as_bytes"):
            yield Item("", each.as_bytes(), label)
        else:
            kind = type(each).__name__
            raise TypeError(f"mail is bytes, str, a Path or an email message, not {kind}")


def _from_text(text: str) -> bytes:
    if "\n" not in text and text.endswith((".eml", ".mbox")) and os.path.isfile(text):
        raise TypeError(f"a str is the text of a message; for the file, pass Path({text!r})")
    raw = text.encode(errors="replace")
    has_headers = "\n" in text and formats.STARTS_AS_MAIL.match(raw) and parse(raw).fields
    return raw if has_headers else compose(text)


def labelled(mail: Mail | Iterable[Mail], label: Label | None) -> Iterator[Item]:
    """As `items`. With no label given, the mailbox's own is dropped too."""
    return (item if label else item._replace(label=None) for item in items(mail, label))


def read_one(mail: Mail) -> Read:
    if not is_single(mail):
        raise TypeError(f"expected one message, not {type(mail).__name__}; scan_many takes several")
    found = list(islice(items(mail), 2))
    if len(found) != 1:
        raise InputError(f"{mail!s} does not hold exactly one message; use scan_paths")
    return read(found[0])
