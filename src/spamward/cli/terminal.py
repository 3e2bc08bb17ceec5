"""Printing. Words from mail never reach a terminal as control characters."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import orjson

_STYLES = {"spam": "1;31", "unsure": "1;33", "ham": "32", "dim": "2", "bold": "1"}
_KEPT = "\u200c\u200d"  # joiners are spelling
_C1_CONTROL = re.compile(rb"\xc2([\x80-\x9f])")  # JSON lets these stand, and terminals obey them


def safe(text: str) -> str:
    """One line of text that a terminal shows and does not obey."""
    if not text.isprintable():
        text = "".join(
            each if each.isprintable() or each in _KEPT else " " if each.isspace() else "?"
            for each in text
        )
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "replace").decode(encoding)


def styled(text: str, style: str) -> str:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return text
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"


def fitted(text: str, indent: int) -> str:
    """`text`, made safe and cut to what is left of the terminal's line after `indent` columns."""
    text = safe(text)
    if not sys.stdout.isatty():
        return text
    from rich.cells import cell_len, set_cell_size

    room = max((os.get_terminal_size().columns or 80) - indent, 20)
    return text if cell_len(text) <= room else set_cell_size(text, room - 1) + safe("…")


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def warn(text: str) -> None:
    print(f"spamward: {safe(text)}", file=sys.stderr)


def json_lines(records: Iterable[object]) -> bytes:
    lines = [orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records]
    return _C1_CONTROL.sub(lambda c1: b"\\u%04x" % c1[1][0], b"".join(lines))


def print_json(records: Iterable[object]) -> None:
    print_bytes(json_lines(records))


def print_bytes(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def json_text(name: str) -> str:
    """A file name as valid Unicode, whatever bytes it has on disk."""
    return name if name.isascii() else name.encode(errors="backslashreplace").decode()


@contextmanager
def progress(doing: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a count, or a bar if the total is known, while standard error is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    amount = "{task.percentage:.0f}%" if total else "{task.completed:,.0f} messages"
    columns = doing, BarColumn(), amount, TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda amount: bar.advance(task, amount)


def counted[T](doing: str, stream: Iterable[T]) -> Iterator[T]:
    """Pass a stream of messages on, showing how many have gone by."""
    if not sys.stderr.isatty():
        return iter(stream)

    def counting() -> Iterator[T]:
        with progress(doing) as advance:
            yield from ticking(stream, advance)

    return counting()


def ticking[T](stream: Iterable[T], advance: Callable[[float], None]) -> Iterator[T]:
    for each in stream:
        advance(1)
        yield each
