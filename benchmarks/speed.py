"""Time spamward's commands and its Python interface, and its scanning beside other filters."""

import re
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks import corpora, options, peers, processes
from benchmarks.corpora import Corpus
from benchmarks.machine import print_machine
from benchmarks.processes import Cost
from benchmarks.product import Spamward
from benchmarks.tables import print_table
from benchmarks.throughput import Race
from spamward import Filter

CORRECTIONS = 1_000
COLD_STARTS_PER_RUN = 4  # a start is short and noisy, so it is repeated more often
COSTS = ("wall, ms", "CPU, ms", "peak, MB")
_HTML_PART = re.compile(rb"^content-type:\s*text/html", re.IGNORECASE | re.MULTILINE)


class Bench:
    """The arguments, and the mail that the parts of this benchmark share."""

    def __init__(self, arguments: Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch

    def unpack(self, name: str) -> Corpus:
        whole = corpora.unpack(self.arguments.corpora, name, self.scratch)
        return whole.sample(self.arguments.limit)

    @cached_property
    def mail(self) -> Corpus:
        return self.unpack(corpora.SPAMASSASSIN)

    @cached_property
    def message(self) -> Path:
        """The message of median size."""
        files = sorted(self.mail.files(), key=lambda file: file.stat().st_size)
        return files[len(files) // 2]

    @cached_property
    def lessons(self) -> Corpus:
        """Mail to learn, which leaves out `message`."""
        others = self.mail.subset(file for file in self.mail.files() if file != self.message)
        return others.balanced(CORRECTIONS)

    def new_user(self) -> Spamward:
        return Spamward(self.scratch)


def in_turns(jobs: dict[str, Callable[[], Cost]], runs: int) -> dict[str, Cost]:
    """The median cost of each job. They take turns, after one round that fills the caches."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(1 + runs)]
    return {name: processes.typical(costs[name] for costs in rounds[1:]) for name in jobs}


def cells(cost: Cost) -> list[str]:
    return [f"{cost.wall_s * 1000:,.0f}", f"{cost.cpu_s * 1000:,.0f}", f"{cost.peak_mb:,.0f}"]


def scanning(bench: Bench) -> None:
    given = bench.arguments
    race = Race(bench.new_user(), peers.chosen(given), bench.mail, given.runs, given.sample)
    race.explain()
    race.report("the SpamAssassin corpus", bench.mail)
    recent = bench.unpack(corpora.MODERN)
    html = recent.subset(file for file in recent.files() if _HTML_PART.search(file.read_bytes()))
    race.report("recent HTML mail", html)


def cores(bench: Bench) -> None:
    user, rows = bench.new_user(), []
    for times in (1, 10):
        scan = partial(user.run, "scan", "--json", *[bench.mail.folder] * times, "--workers")
        one, two = in_turns({n: partial(scan, n) for n in "12"}, bench.arguments.runs).values()
        seconds = f"{one.wall_s:.2f}", f"{two.wall_s:.2f}", f"{one.wall_s / two.wall_s:.2f}x"
        rows.append((f"{len(bench.mail.files()) * times:,}", *seconds))
    header = "messages", "one worker, s", "two workers, s", "gain"
    print_table("`scan --json` of the SpamAssassin corpus, on two cores", header, rows)


def import_numpy(**env: str) -> Cost:
    return processes.run(sys.executable, "-c", "import numpy", env=env)[1]


def cold_filter(bench: Bench) -> None:
    baseline = '`python -c "import numpy"`'
    jobs: dict[str, Callable[[], Cost]] = {
        baseline: import_numpy,
        "the same with one BLAS thread, as spamward starts": partial(
            import_numpy, OPENBLAS_NUM_THREADS="1"
        ),
        "`filter`": partial(bench.new_user().filter, bench.message),
    }
    for lessons in (bench.lessons.sample(1), bench.lessons):
        taught = bench.new_user()
        taught.learn(lessons)
        name = f"`filter` after `learn` of {len(lessons.files()):,}"
        jobs[name] = partial(taught.filter, bench.message)
    runs = COLD_STARTS_PER_RUN * bench.arguments.runs
    costs = in_turns(jobs, runs)
    print_table(
        f"Cold start on one message of {bench.message.stat().st_size:,} bytes, median of {runs}",
        ("command", *COSTS, "wall, against the first row"),
        [
            (name, *cells(cost), f"{cost.wall_s / costs[baseline].wall_s:.2f}x")
            for name, cost in costs.items()
        ],
    )


def training(bench: Bench) -> None:
    enron = bench.unpack(corpora.ENRON)
    cost = bench.new_user().train(enron, bench.scratch / "model")
    row = (f"`train` on {len(enron.files()):,} messages", *cells(cost))
    print_table("Training on Enron-Spam, one run", ("command", *COSTS), [row])


def learning(bench: Bench) -> None:
    one, many = bench.mail.subset([bench.message]), bench.lessons
    rounds = []
    for _ in range(bench.arguments.runs):
        taught = bench.new_user()
        rounds.append((bench.new_user().learn(one), taught.learn(many), taught.learn(one)))
    count = len(many.files())
    names = ("`learn` of 1", f"`learn` of {count:,}", f"`learn` of 1 more, after {count:,}")
    costs = map(processes.typical, zip(*rounds, strict=True))
    rows = [(name, *cells(cost)) for name, cost in zip(names, costs, strict=True)]
    print_table(f"Learning, median of {len(rounds)}", ("command", *COSTS), rows)


def cpu_seconds(job: Callable[[], object]) -> float:
    began = time.process_time()
    job()
    return time.process_time() - began


def library(bench: Bench) -> None:
    messages = [file.read_bytes() for file in bench.mail.files()]
    warm = Filter(home=bench.new_user().home)

    def scan_all() -> None:
        list(warm.scan_many(messages))

    scan_all()
    together = median(cpu_seconds(scan_all) for _ in range(bench.arguments.runs))
    singly = [cpu_seconds(partial(warm.scan, message)) for message in messages]
    percentiles = quantiles(singly, n=100, method="inclusive")
    latencies = [f"{percentiles[rank - 1] * 1e6:,.0f}" for rank in (50, 99)]
    print_table(
        f"A warm Python process, on {len(messages):,} messages of the SpamAssassin corpus",
        ("call", "per CPU-second", "median, µs", "99th percentile, µs"),
        [
            ("`Filter.scan`", f"{len(messages) / sum(singly):,.0f}", *latencies),
            ("`Filter.scan_many`", f"{len(messages) / together:,.0f}", "", ""),
        ],
    )


PARTS = {
    "scan": scanning,
    "cores": cores,
    "filter": cold_filter,
    "train": training,
    "learn": learning,
    "library": library,
}


def main() -> None:
    parser = options.parser(__doc__, PARTS)
    peers.add_options(parser)
    for flag, default, purpose in (
        ("--runs", 5, "how often to repeat a timing"),
        ("--sample", 300, "how many messages rspamd and SpamAssassin score"),
    ):
        hint = f"{purpose} (default: {default})"
        parser.add_argument(flag, type=options.positive, default=default, metavar="N", help=hint)
    arguments = parser.parse_args()
    print_machine()
    with TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        for name in arguments.only:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
