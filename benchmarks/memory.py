"""Measure the peak memory and time of `spamward scan` on large mailboxes and awkward messages."""

import mailbox
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import awkward, corpora, options
from benchmarks.machine import print_machine
from benchmarks.processes import Cost
from benchmarks.product import Spamward
from benchmarks.tables import print_table

COPIES = 10
COSTS = ("size, MB", "peak, MB", "wall, s", "CPU, s")


def cells(mail: Path, cost: Cost) -> list[str]:
    size = f"{mail.stat().st_size / 1e6:,.1f}"
    return [size, f"{cost.peak_mb:,.0f}", f"{cost.wall_s:.2f}", f"{cost.cpu_s:.2f}"]


def mailboxes(arguments: Namespace, scratch: Path) -> None:
    corpus = corpora.unpack(arguments.corpora, corpora.SPAMASSASSIN, scratch)
    once, repeated = scratch / "once.mbox", scratch / "repeated.mbox"
    with closing(mailbox.mbox(once)) as box:
        for file in corpus.sample(arguments.limit).files():
            box.add(file.read_bytes())
    with repeated.open("wb") as out:
        out.writelines([once.read_bytes()] * COPIES)
    rows = []
    for name, path in (("once", once), (f"{COPIES} times over", repeated)):
        results, cost = Spamward(scratch).records("scan", path)
        rows.append((name, f"{len(results):,}", *cells(path, cost)))
    print_table("The SpamAssassin corpus as one mbox", ("corpus", "messages", *COSTS), rows)


def single_messages(_: Namespace, scratch: Path) -> None:
    path, rows = scratch / "message.eml", []
    for name, raw in awkward.messages():
        path.write_bytes(raw)
        (result,), cost = Spamward(scratch).records("scan", path)
        rows.append((name, *cells(path, cost), result["verdict"], f"{result['score']:.3f}"))
    header = ("message", *COSTS, "verdict", "score")
    print_table("Awkward messages, each ending in the same spam", header, rows)


PARTS = {"mbox": mailboxes, "messages": single_messages}


def main() -> None:
    arguments = options.parser(__doc__, PARTS).parse_args()
    print_machine()
    for name in arguments.only:
        with TemporaryDirectory() as scratch:
            PARTS[name](arguments, Path(scratch))


if __name__ == "__main__":
    main()
