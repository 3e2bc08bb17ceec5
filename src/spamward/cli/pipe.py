"""`spamward filter`: one message from standard input to standard output, whatever goes wrong.

Only the standard library is imported before the message is safely in hand.
"""

import os
import sys
from argparse import Namespace
from contextlib import suppress
from io import BufferedReader, BufferedWriter

from spamward.engine import verdict
from spamward.mail import limits
from spamward.mail.stamp import stamp

_USAGE = 2
_TRY_AGAIN_LATER = 75  # EX_TEMPFAIL, on which a mail server keeps its copy
_CHUNK_BYTES = 1 << 20


def run(options: Namespace) -> int:
    return deliver(options)


def deliver(options: Namespace | None) -> int:
    """Copy the message with its verdict, or as unscanned if there are no usable options."""
    if os.isatty(0):
        _complain("filter reads a message from standard input: spamward filter < message.eml")
        return _USAGE
    try:
        # Streams of our own, so that no failed write is left for the interpreter to try again.
        with open(0, "rb", closefd=False) as source, open(1, "wb", closefd=False) as sink:
            _copy(source, sink, options)
    except (OSError, MemoryError) as error:
        if not isinstance(error, BrokenPipeError):
            _complain(f"could not copy the message: {str(error) or 'out of memory'}")
        return _TRY_AGAIN_LATER
    return 0


def _copy(source: BufferedReader, sink: BufferedWriter, options: Namespace | None) -> None:
    raw = bytearray()
    while len(raw) <= limits.MESSAGE_BYTES and (chunk := source.read(_CHUNK_BYTES)):
        raw += chunk
    message = bytes(raw)
    del raw
    sink.writelines(stamp(message, _headers(message, options)))
    while chunk := source.read(_CHUNK_BYTES):  # the rest of a message past the size limit
        sink.write(chunk)


def _headers(raw: bytes, options: Namespace | None) -> list[tuple[str, str]]:
    try:
        if options is None:
            raise ValueError("the command line is wrong")
        from spamward.filter import Filter

        return verdict.as_headers(Filter(options.model, topics=options.topics).scan(raw))
    except BaseException as error:  # a panic in a compiled library is no Exception
        if isinstance(error, KeyboardInterrupt):
            raise
        _complain(f"passed on unscanned: {str(error) or type(error).__name__}")
        return verdict.as_headers(verdict.unread("", "unscanned"))


def _complain(text: str) -> None:
    """A log that is closed or full must not hold up the mail."""
    line = "".join(letter if letter.isprintable() else "?" for letter in text)
    if sys.stderr:
        with suppress(OSError):
            os.write(2, f"spamward: {line}\n".encode())
