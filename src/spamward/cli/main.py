"""Start one command, and end the process with the right status."""

import gc
import os
import sys
from importlib import import_module

from spamward.cli import arguments
from spamward.errors import SpamwardError

_MODULES = {"filter": "pipe", "eval": "evaluate"}


def main(argv: list[str]) -> int:
    try:
        options = arguments.parser().parse_args(argv)
    except SystemExit as stop:
        if stop.code and argv[:1] == ["filter"]:  # a typo in a delivery rule must not lose mail
            from spamward.cli import pipe

            return pipe.deliver(None)
        raise
    command = import_module(f"spamward.cli.{_MODULES.get(options.command, options.command)}")
    try:
        status: int = command.run(options)
    except SpamwardError as error:
        from spamward.cli.terminal import warn

        warn(str(error))
        return 1
    return status


def run() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # Nothing here multiplies matrices, and starting BLAS's threads costs more than a small scan.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # parsing makes many objects and almost no cycles
    # Once glibc has freed a large block it keeps that much memory, and no longer hands each
    # batch's arrays back to the system only to fault them in again.
    bytes(1 << 23)
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        status = 0
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        print(f"spamward: {error}", file=sys.stderr)
        status = 1
    sys.stderr.flush()
    os._exit(status)  # tearing the interpreter down would add a tenth to a one-message run
