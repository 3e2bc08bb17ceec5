"""`spamward filter`: one message from standard input to standard output, whatever goes wrong.

Only the standard library is imported before the message is safely in hand.
"""

import sys
from argparse import Namespace

from spamward.engine import verdict
from spamward.mail import limits
from spamward.mail.stamp import stamp

_TRY_AGAIN_LATER = 75  # EX_TEMPFAIL, on which a mail server keeps its copy
_CHUNK_BYTES = 1 << 20


def run(options: Namespace) -> int:
    return deliver(options)


def deliver(options: Namespace | None) -> int:
    """Copy the message with its verdict, or as unscanned if there are no usable options."""
    source, sink = sys.stdin.buffer, sys.stdout.buffer
    try:
        raw = bytearray()
        while len(raw) <= limits.MESSAGE_BYTES and (chunk := source.read(_CHUNK_BYTES)):
            raw += chunk
        message = bytes(raw)
        del raw
        sink.writelines(stamp(message, _headers(message, options)))
        while chunk := source.read(_CHUNK_BYTES):  # the rest of a message past the size limit
            sink.write(chunk)
        sink.flush()
    except (OSError, MemoryError) as error:
        print(f"spamward: could not copy the message: {error!r}", file=sys.stderr)
        return _TRY_AGAIN_LATER
    return 0


def _headers(raw: bytes, options: Namespace | None) -> list[tuple[str, str]]:
    try:
        if options is None:
            raise ValueError("the command line is wrong")
        from spamward.engine.filter import Filter

        return verdict.as_headers(Filter(options.model).scan(raw))
    except BaseException as error:  # a panic in a compiled library is no Exception
        if isinstance(error, KeyboardInterrupt):
            raise
        print(f"spamward: passed on unscanned: {str(error) or error!a}", file=sys.stderr)
        return verdict.as_headers(verdict.unread("", "unscanned"))
