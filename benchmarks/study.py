"""Reproduce Tables 6 and 8-12 of the attack study. It needs the torch extra.

Networks, scores and finished tables are kept under --work, so a run that is stopped goes on from
where it was. Delete that folder to start afresh.
"""

import json
import sys
import time
import zlib
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import accuracy, corpora, options, study_audits, study_mail
from benchmarks.machine import print_machine
from benchmarks.product import Spamward
from benchmarks.study_audits import LARGE, RANKINGS, Sizes, Study
from benchmarks.study_tables import TITLES, Counts, Results, print_results
from benchmarks.tables import print_note
from spamward import SpamwardError, baselines

TREC = "trec"
CORPORA = {**accuracy.TITLES, TREC: "TREC 2007"}
SAMPLES = Sizes(attacked=2000, large_training=1200, large_clean=600, large_attacked=100)
NOTE = (
    "Figures are percentages at a score of 0.5, and a row named after an attack gives accuracy. "
    "Brackets hold the study's figure, and then ours less the study's."
)


def trained(study: Study, arch: str, spamward: Spamward) -> None:
    """Train a network, unless an earlier run has."""
    if baselines.holds_network(folder := study.models[arch]):
        return
    count = study.sizes.large_training if arch == LARGE else None
    sample = ["--sample", str(count)] if count else []
    _say(f"training {folder}")
    _, cost = spamward.records(
        "train", study.training.folder, "--arch", arch, "--out", folder, *sample
    )
    _say(f"  {cost.cpu_s:.0f} CPU-seconds, {cost.peak_mb:,.0f} MB")


def table(study: Study, number: int, networks: Sequence[str], spamward: Spamward) -> Results:
    """One table's counts. Only the networks for which none are kept are audited."""
    ranker = [RANKINGS[number][1]] if number in RANKINGS else []
    for arch in (*ranker, *networks):
        trained(study, arch, spamward)

    def kept(arch: str) -> Path:
        models = [(study.models[each] / baselines.DESCRIPTION).read_text() for each in ranker]
        models.append((study.models[arch] / baselines.DESCRIPTION).read_text())
        key = zlib.crc32(repr((models, study.sizes)).encode())
        return study.cache.with_name(f"table-{number}-{arch}-{key:08x}.json")

    if missing := [arch for arch in networks if not kept(arch).exists()]:
        _say(f"measuring Table {number}")
        began = time.process_time()
        for arch, counts in study_audits.measure(study, number, missing).items():
            partial = kept(arch).with_suffix(".partial")
            partial.write_text(json.dumps({name: each._asdict() for name, each in counts.items()}))
            partial.replace(kept(arch))
        _say(f"  {time.process_time() - began:.0f} CPU-seconds")
    return {
        arch: {name: Counts(**each) for name, each in json.loads(kept(arch).read_text()).items()}
        for arch in networks
    }


def reproduce(name: str, arguments: Namespace, scratch: Path) -> None:
    spamward, limit = Spamward(scratch), arguments.limit
    sizes = Sizes() if arguments.full else SAMPLES
    if limit:
        sizes = sizes._replace(written=min(sizes.written, max(limit // 4, 2)))
    if name == TREC:
        corpus = study_mail.trec(arguments.trec, scratch)
    else:
        corpus = corpora.unpack(arguments.corpora, name, scratch)
    training, test = accuracy.split(corpus, spamward, limit)
    for part in (training, test):
        if len(set(map(corpora.is_spam, part.files()))) < 2:
            raise SystemExit(f"{CORPORA[name]} gives too little mail: each side needs spam and ham")
    work = arguments.work / (f"{name}-trial-{limit}" if limit else name)
    work.mkdir(parents=True, exist_ok=True)
    models = {arch: work / arch for arch in baselines.ARCHITECTURES}
    if arguments.full:
        models[LARGE] = work / f"{LARGE}-full"
    written = study_mail.written(arguments.corpora, sizes.written, scratch)
    study = Study(training, test, written, models, sizes, work / "scores")

    title = CORPORA[name] + " (trial run)" * bool(limit)
    print_note(f"{title}: {len(training.files()):,} to train on, {len(test.files()):,} to test.")
    for number in map(int, arguments.tables):
        results = table(study, number, arguments.networks, spamward)
        print_results(title, number, results, is_compared=name == corpora.ENRON)


def main(argv: Sequence[str] | None = None) -> None:
    parser = options.parser(__doc__, CORPORA)
    options.add_names(parser, "--networks", "networks", baselines.ARCHITECTURES, "the networks")
    options.add_names(parser, "--tables", "tables", list(map(str, TITLES)), "the study's tables")
    parser.add_argument(
        "--trec", type=options.existing, metavar="DIR", help="your copy of TREC 2007, unpacked"
    )
    parser.add_argument(
        "--work", type=Path, default=Path("build/study"), metavar="DIR", help="(build/study)"
    )
    parser.add_argument("--full", action="store_true", help="take no samples; best on a GPU")
    arguments = parser.parse_args(argv)
    names = [name for name in arguments.only if name != TREC or arguments.trec]
    if not names:
        parser.error("name your copy of TREC 2007 with --trec")
    print_machine()
    print_note(NOTE)
    for name in sorted(names, key=TREC.__ne__):  # a wrong --trec is found at once
        with TemporaryDirectory() as scratch:
            try:
                reproduce(name, arguments, Path(scratch))
            except SpamwardError as error:
                raise SystemExit(str(error)) from error


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    main()
