"""Other filters, trained and run by a driver script that the user names.

    DRIVER PEER --train-spam DIR --train-ham DIR --score DIR... --out FILE.json

Each file in a DIR is one message. The driver writes a JSON object with `version`, `threshold`
(the score from which the peer calls mail spam), `score_cpu_s` (the CPU-seconds of scoring alone),
`median_latency_ms` and `scores` ({DIR: {file name: score}}).
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import options, processes
from benchmarks.corpora import Corpus

NAMES = ("bogofilter", "rspamd", "spamassassin")


class Scored(NamedTuple):
    version: str
    threshold: float
    cpu_s: float
    scores: dict[Path, float]
    latency_ms: float


class Peer(NamedTuple):
    name: str
    driver: Path

    def run(self, training: Corpus, mail: Corpus) -> Scored:
        """Train a new instance of the peer, and score `mail` with it."""
        folders = [folder for folder in (mail.spam, mail.ham) if any(folder.iterdir())]
        lessons = (f"--train-spam={training.spam}", f"--train-ham={training.ham}")
        with TemporaryDirectory() as scratch:
            out = Path(scratch, "result.json")
            processes.run(
                sys.executable, self.driver, self.name, *lessons, "--score", *folders, "--out", out
            )
            result = json.loads(out.read_bytes())
        scores = {
            Path(folder, name): score
            for folder, files in result["scores"].items()
            for name, score in files.items()
        }
        return Scored(
            result["version"],
            result["threshold"],
            result["score_cpu_s"],
            scores,
            result["median_latency_ms"],
        )


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--peers",
        dest="driver",
        type=options.existing,
        metavar="DRIVER",
        help="a Python script that runs other filters, as benchmarks/peers.py describes",
    )
    options.add_names(parser, "--with", "peers", NAMES, "the filters for DRIVER to run")


def chosen(arguments: Namespace) -> list[Peer]:
    return [Peer(name, arguments.driver) for name in arguments.peers] if arguments.driver else []
