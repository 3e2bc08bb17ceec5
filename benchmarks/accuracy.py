"""Train on four fifths of a corpus and test on the rest, beside other filters.

A hash of what a message says chooses its side, so no duplicate crosses the split. A trial run
with --limit draws both its sides from the training mail, and so tells nothing of the test mail.
"""

import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import corpora, options, peers
from benchmarks.corpora import Corpus
from benchmarks.machine import print_machine
from benchmarks.product import Spamward
from benchmarks.tables import percent, print_note, print_table
from spamward.engine import metrics

TITLES = {corpora.ENRON: "Enron-Spam", corpora.SPAMASSASSIN: "SpamAssassin corpus"}
FOLDS, TEST_FOLD, TRIAL_FOLD = 5, 0, 1
HEADER = (
    "filter",
    "cut",
    "accuracy",
    "at best cut",
    "AUC",
    "recall at 0.1% FP",
    "recall at 1% FP",
    "ham called spam",
    "spam called spam",
)
NOTE = (
    "Accuracy is at the cut shown, which for a peer is its default. The best cut is chosen "
    "afterwards, on the test mail. The last two columns are at each filter's default spam verdict. "
    "Enron-Spam keeps no header but Subject, which the rules of rspamd and SpamAssassin hold "
    "against every message, so judge them there by the best cut and the AUC."
)


def fold(subject: str, text: str) -> int:
    key = " ".join(f"{subject} {text}".lower().split())
    return zlib.crc32(key.encode()) % FOLDS


def split(corpus: Corpus, spamward: Spamward, limit: int | None) -> tuple[Corpus, Corpus]:
    """The training mail and the test mail."""
    shown, _ = spamward.each("show", corpus)
    folds = {file: fold(read["subject"], read["text"]) for file, read in shown.items()}
    files, held_out = list(folds), TEST_FOLD
    if limit is not None:
        files = corpora.spread([file for file in files if folds[file] != TEST_FOLD], limit)
        held_out = TRIAL_FOLD
    return (
        corpus.subset(file for file in files if folds[file] != held_out),
        corpus.subset(file for file in files if folds[file] == held_out),
    )


def best_accuracy(is_spam: Sequence[bool], scores: Sequence[float]) -> float:
    """The highest accuracy that any cut gives."""
    truth, values = np.array(is_spam), np.array(scores)
    spam, ham = np.sort(values[truth]), np.sort(values[~truth])
    cuts = np.append(values, np.inf)
    right = np.searchsorted(ham, cuts) + len(spam) - np.searchsorted(spam, cuts)
    return int(right.max()) / len(values)


def row(name: str, cut: float, scores: dict[Path, float], called_spam: set[Path]) -> list[str]:
    truth, values = [corpora.is_spam(file) for file in scores], list(scores.values())
    ranking = metrics.measure(truth, values)
    at_cut = metrics.measure(truth, [value >= cut for value in values])
    at_verdict = metrics.measure(truth, [file in called_spam for file in scores])
    return [
        name,
        f"{cut:g}",
        percent(at_cut.accuracy),
        percent(best_accuracy(truth, values)),
        "n/a" if ranking.auc is None else f"{ranking.auc:.5f}",
        percent(ranking.recall_at_fpr_0_1_percent),
        percent(ranking.recall_at_fpr_1_percent),
        f"{at_verdict.false_positives:,} of {truth.count(False):,}",
        percent(at_verdict.recall),
    ]


def own_row(spamward: Spamward, training: Corpus, test: Corpus) -> list[str]:
    with TemporaryDirectory() as model:
        spamward.train(training, Path(model))
        results, _ = spamward.each("scan", test, "--model", model)
    scores = {file: result["score"] for file, result in results.items()}
    called_spam = {file for file, result in results.items() if result["verdict"] == "spam"}
    return row("spamward", 0.5, scores, called_spam)


def peer_rows(others: list[peers.Peer], training: Corpus, test: Corpus) -> Iterator[list[str]]:
    for peer in others:
        version, cut, _, scores, _ = peer.run(training, test)
        yield row(version, cut, scores, {file for file in scores if scores[file] >= cut})


def main() -> None:
    parser = options.parser(__doc__, TITLES)
    peers.add_options(parser)
    arguments = parser.parse_args()
    others = peers.chosen(arguments)
    print_machine()
    print_note(NOTE)
    for name in arguments.only:
        with TemporaryDirectory() as scratch:
            spamward = Spamward(Path(scratch))
            corpus = corpora.unpack(arguments.corpora, name, Path(scratch))
            training, test = split(corpus, spamward, arguments.limit)
            rows = [own_row(spamward, training, test)]
            if others and name == corpora.ENRON:
                training, test = map(corpora.with_header_break, (training, test))
            rows += peer_rows(others, training, test)
            sizes = f"trained on {len(training.files()):,}, tested on {len(test.files()):,}"
            trial = " (trial run)" if arguments.limit else ""
            print_table(f"{TITLES[name]}{trial}: {sizes}", HEADER, rows)


if __name__ == "__main__":
    main()
