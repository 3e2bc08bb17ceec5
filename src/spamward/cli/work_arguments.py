"""The options that say where a command's work is done."""

import os
from argparse import ArgumentParser, Namespace

from spamward.cli.values import whole_number
from spamward.workers import Workers

_MOST_BY_DEFAULT = 8  # the process that reads the mail can feed no more


def add(command: ArgumentParser, takes_cluster: bool = False) -> None:
    where = command.add_mutually_exclusive_group()
    where.add_argument(
        "--workers",
        type=whole_number(1, 256),
        metavar="N",
        help=f"processes to use (default: one for each core, up to {_MOST_BY_DEFAULT})",
    )
    if takes_cluster:
        where.add_argument(
            "--scheduler", metavar="ADDR", help="use the Dask cluster at tcp://HOST:PORT instead"
        )


def chosen(options: Namespace) -> Workers:
    processes = options.workers or min(os.process_cpu_count() or 1, _MOST_BY_DEFAULT)
    return Workers(processes, getattr(options, "scheduler", None))
