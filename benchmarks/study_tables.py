"""The attack study's tables as Markdown, with our figures beside its own."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from benchmarks.study_figures import ACCURACY
from benchmarks.tables import print_table
from spamward.audit.results import rate
from spamward.baselines import ARCHITECTURES

TITLES = {
    6: "no attack",
    8: "words chosen by spam weights",
    9: "words chosen by attention weights",
    10: "words chosen by replace-one",
    11: "added sentences",
    12: "model-written mail",
}


class Counts(NamedTuple):
    caught_spam: int
    missed_spam: int
    lost_ham: int
    passed_ham: int

    @property
    def accuracy(self) -> float:
        return 100 * (self.caught_spam + self.passed_ham) / sum(self)


Results = Mapping[str, Mapping[str, Counts]]  # by network, then by attack


def print_results(corpus: str, number: int, results: Results, is_compared: bool) -> None:
    title = f"{corpus}, Table {number}: {TITLES[number]}"
    published = {
        attack: dict(zip(ARCHITECTURES, figures, strict=True)) if is_compared else {}
        for attack, figures in ACCURACY[number].items()
    }
    if len(published) == 1:
        ((attack, theirs),) = published.items()
        header = ["network", "messages", "missed spam", "lost ham", "precision", "recall", "F1"]
        header += ["accuracy", "95% interval", *["the study", "difference"] * is_compared]
        rows = [[arch, *_in_full(each[attack], theirs.get(arch))] for arch, each in results.items()]
    else:
        header = ["attack", *results]
        rows = [["messages", *(f"{sum(each['none']):,}" for each in results.values())]]
        rows += [
            [attack, *(_cell(each[attack], theirs.get(arch)) for arch, each in results.items())]
            for attack, theirs in published.items()
        ]
    print_table(title, header, rows)


def _in_full(counts: Counts, theirs: float | None) -> Sequence[str]:
    caught, missed, lost, passed = counts
    shares = (
        (caught, caught + lost),
        (caught, caught + missed),
        (2 * caught, 2 * caught + lost + missed),
    )
    _, low, high = rate(caught + passed, sum(counts))
    return [
        *(f"{count:,}" for count in (sum(counts), missed, lost)),
        *(f"{100 * part / whole:.2f}" if whole else "n/a" for part, whole in shares),
        f"{counts.accuracy:.2f}",
        f"{100 * low:.1f}-{100 * high:.1f}",
        *([] if theirs is None else [f"{theirs:.2f}", f"{counts.accuracy - theirs:+.2f}"]),
    ]


def _cell(counts: Counts, theirs: float | None) -> str:
    ours = round(counts.accuracy, 1)
    if theirs is None:
        return f"{ours:.1f}"
    return f"{ours:.1f} ({theirs:.1f}, {ours - round(theirs, 1):+.1f})"
