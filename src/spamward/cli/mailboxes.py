"""The mail that a command's arguments name."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from spamward.cli import terminal
from spamward.errors import InputError
from spamward.mail import sources
from spamward.mail.item import Item

_NO_LABEL = (
    "no label; name its file with --spam or --ham, keep it in a folder called spam or ham, "
    "or give it a label column of spam and ham, or 1 and 0"
)


class Skipped:
    """Reports each message that cannot be used, and counts them."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, item: Item) -> None:
        self.count += 1
        terminal.warn(f"{item.source}: {item.error}")


def named(options: Namespace) -> Iterator[Item]:
    """The mail at the PATH arguments, or on standard input if there are none."""
    if not options.paths and sys.stdin.isatty():
        raise InputError("name a message, a mailbox or a folder, or pipe a message in")
    items = sources.read(options.paths or [sources.STANDARD_INPUT])
    # On a terminal the results themselves show the progress, and a pipe may well end on one.
    return (
        terminal.counted("reading", items) if sys.stderr.isatty() and _prints_to_file() else items
    )


def _prints_to_file() -> bool:
    return stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"--out takes a folder, and {folder} cannot be one: {error.strerror}"
        ) from error


def labelled(options: Namespace) -> Iterator[Item]:
    """The mail at --spam, --ham and the PATH arguments, each message with its label."""
    sources.require([*options.paths, *options.spam, *options.ham])
    return chain(
        sources.read_labelled(options.spam, "spam"),
        sources.read_labelled(options.ham, "ham"),
        *(_self_labelled(path) for path in options.paths),
    )


def _self_labelled(path: str) -> Iterator[Item]:
    unlabelled, first = 0, ""
    for item in sources.read_labelled([path]):
        if item.label or item.error:
            yield item
        else:
            unlabelled, first = unlabelled + 1, first or item.source
    if unlabelled:
        others = f" and {unlabelled - 1:,} more" if unlabelled > 1 else ""
        yield Item(first + others, error=_NO_LABEL)
