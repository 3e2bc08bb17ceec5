"""Time and peak memory of everything that users call, at a usual size and at ten times that.

It takes 3 GB of scratch space. The cluster needs the dask extra. --database names an empty
PostgreSQL database, which it fills.
"""

import shutil
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks import mailboxes, options, processes, servers
from benchmarks.machine import print_machine
from benchmarks.mailboxes import Letter, Sources
from benchmarks.processes import Cost
from benchmarks.product import Spamward
from benchmarks.tables import print_table

type Rows = Iterator[tuple[str, Cost]]
_USUAL, _CONNECTIONS = 2_000, 16
_API = """
import sys, spamward
from spamward.mail.sources import read
judge, mail = spamward.Filter(), (item.raw for item in read(sys.argv[1:]))
"""
_ESTIMATOR = """
import sys
from spamward.estimators import SpamClassifier
from spamward.mail.sources import read_labelled
mail, labels = zip(*((item.raw, item.label) for item in read_labelled(sys.argv[1:])))
SpamClassifier().fit(mail, labels).predict(mail)
"""


class Bench:
    def __init__(self, arguments: Namespace, sources: Sources, scratch: Path, times: int) -> None:
        self.arguments, self.sources, self.scratch, self.times = arguments, sources, scratch, times
        self.user = Spamward(scratch)
        self.mail = self.mailbox(sources.everyday, _USUAL)
        self.message = scratch / "message.eml"
        self.message.write_bytes(self.of_size(5_000))

    def mailbox(self, letters: list[Letter], usual: int) -> Path:
        count = min(usual, self.arguments.limit or usual) * self.times
        return mailboxes.write(mailboxes.numbered(letters, count), self.new_path())

    def new_path(self) -> Path:
        return Path(mkdtemp(dir=self.scratch), "new")

    def of_size(self, size: int) -> bytes:
        return min((raw for _, raw in self.sources.everyday), key=lambda raw: abs(len(raw) - size))


def one_message(bench: Bench) -> Rows:
    (path := bench.new_path()).write_bytes(bench.of_size(10_000 * bench.times))
    yield (
        "`filter`, a message of 10 KB",
        processes.typical(bench.user.filter(path) for _ in range(5)),
    )
    for command in ("scan", "show"):
        costs = (bench.user.run(command, path) for _ in range(5))
        yield f"`{command}`, the same", processes.typical(costs)


def scanning(bench: Bench) -> Rows:
    sources = bench.sources
    sizes = [len(raw) for _, raw in sources.everyday]
    for name, letters, usual in (
        (f"{_USUAL:,} messages", sources.everyday, _USUAL),
        ("200 HTML pages of 100 KB", sources.promotions, 200),
        (f"{_USUAL:,} messages in other scripts", sources.not_latin, _USUAL),
        ("20 messages with 5 MB attached", sources.attachments, 20),
        ("200 MB of mbox", sources.everyday, 200_000_000 * len(sizes) // sum(sizes)),
    ):
        mail = bench.mailbox(letters, usual)
        yield f"`scan`, {name}", bench.user.run("scan", mail, "--json")
        shutil.rmtree(mail)


def commands(bench: Bench) -> Rows:
    run, mail = bench.user.run, bench.mail
    yield f"`show`, {_USUAL:,} messages", run("show", mail, "--json")
    yield "`eval`, the same", run("eval", mail)
    yield "`train`", run("train", mail, "--out", bench.new_path())
    seeds = Path(__file__).parents[1] / "recipes" / "topic_seeds.yaml"
    yield "`topics fit`", run("topics", "fit", mail, "--seeds", seeds, "--out", bench.new_path())
    yield "`topics label`", run("topics", "label", mail, "--json")
    yield "`topics report`", run("topics", "report", mail, "--out", bench.new_path())


def python(bench: Bench) -> Rows:
    for name, code in (
        ("`Filter.scan` in a loop", f"{_API}for raw in mail: judge.scan(raw)"),
        ("`Filter.scan_many`", f"{_API}for _ in judge.scan_many(mail): pass"),
        ("`SpamClassifier`, fit and predict", _ESTIMATOR),
    ):
        yield f"{name}, {_USUAL:,} messages", bench.user.python(code, bench.mail)


def serving(bench: Bench) -> Rows:
    for door in servers.DOORS:
        letters = zip(range(_USUAL * bench.times), cycle(bench.sources.everyday))
        with servers.serving(door, bench.scratch) as server:
            began = time.perf_counter()
            servers.load(door, server, (raw for _, (_, raw) in letters), _CONNECTIONS)
            cost = Cost(time.perf_counter() - began, server.cpu_seconds(), server.megabytes())
        yield f"`serve --{door}`, {_USUAL:,} messages on {_CONNECTIONS} connections", cost


def auditing(bench: Bench) -> Rows:
    yield "`audit`, 100 messages", _audit(bench)


def _audit(bench: Bench, *flags: str) -> Cost:
    return bench.user.run("audit", bench.mail, "--sample", str(100 * bench.times), *flags)


def cluster(bench: Bench) -> Rows:
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as dask:
        flags = "--scheduler", dask.scheduler_address
        bench.user.run("scan", bench.mail, *flags)  # the workers import spamward
        cost = bench.user.run("scan", bench.mail, "--json", *flags)
        yield f"`scan` on two Dask workers, {_USUAL:,} messages", cost
        yield "`audit` on the same, 100 messages", _audit(bench, *flags)


def corrections(bench: Bench) -> Rows:
    user, one, export = Spamward(bench.scratch), bench.message, bench.new_path()
    mail = bench.mailbox(bench.sources.everyday, 10_000)
    yield "`learn`, 10,000 messages", user.run("learn", mail)
    yield "then `learn` of one more", user.run("learn", "--spam", one)
    yield "then `filter`", processes.typical(user.filter(one) for _ in range(5))
    yield "then `corrections export`", user.run("corrections", "export", export)
    if bench.arguments.database:
        user = Spamward(bench.scratch)
        Path(user.home, "settings.toml").write_text(f'database = "{bench.arguments.database}"')
        yield "their `import` into PostgreSQL", user.run("corrections", "import", export)
        user.run("learn", "--forget", one)
        yield "there, `learn` of one more", user.run("learn", "--spam", one)
        yield "there, `filter`", processes.typical(user.filter(one) for _ in range(5))


PARTS = {
    "one": one_message,
    "scan": scanning,
    "commands": commands,
    "python": python,
    "serve": serving,
    "audit": auditing,
    "cluster": cluster,
    "corrections": corrections,
}


def main() -> None:
    parser = options.parser(__doc__, PARTS)
    parser.add_argument("--database", metavar="URL", help="also time corrections in PostgreSQL")
    arguments = parser.parse_args()
    print_machine()
    sources, rows = Sources(arguments.corpora), {}
    for times in (1, 10):
        with TemporaryDirectory() as scratch:
            bench = Bench(arguments, sources, Path(scratch), times)
            bench.user.filter(bench.message)  # fills the caches of files and bytecode
            for name, cost in (row for part in arguments.only for row in PARTS[part](bench)):
                print(f"{times}x {name}: {cost.wall_s:.2f} s", file=sys.stderr)
                rows.setdefault(name, [name]).extend((f"{cost.wall_s:.2f}", f"{cost.peak_mb:,.0f}"))
    header = "job, at its usual size", "seconds", "MB", "seconds at 10x", "MB at 10x"
    print_table("Time and peak memory", header, rows.values())


if __name__ == "__main__":
    main()
