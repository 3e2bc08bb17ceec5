"""`spamward eval`: a dry run on sorted mail, which shows what would be misfiled."""

from argparse import Namespace
from collections import Counter
from functools import partial
from itertools import chain
from typing import NamedTuple

from spamward.cli import mailboxes, terminal, work_arguments
from spamward.cli.terminal import fitted, styled
from spamward.engine import corrections, metrics
from spamward.engine.verdict import Result
from spamward.errors import InputError
from spamward.filter import Filter
from spamward.mail import batches, inputs
from spamward.mail.item import Item

_VERDICTS = ("spam", "unsure", "ham")
_MOST_LISTED = 15
_RATES = {
    "accuracy": "accuracy",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "auc": "AUC",
    "recall_at_fpr_0_1_percent": "recall at 0.1% false positives",
    "recall_at_fpr_1_percent": "recall at 1% false positives",
}


class Outcome(NamedTuple):
    metrics: metrics.Metrics
    verdicts: Counter[tuple[str, str]]  # by true label and verdict
    lost: list[Result]  # wanted mail given `spam`
    missed: list[Result]  # spam given `ham`
    learned: int  # messages that are among the corrections


def run(options: Namespace) -> int:
    skipped = mailboxes.Skipped()
    outcome = _evaluate(Filter(options.model, personal=not options.bare), options, skipped)
    if options.json:
        terminal.print_json([_record(outcome, skipped.count)])
    else:
        _print(outcome)
    return 0


def _evaluate(judge: Filter, options: Namespace, skipped: mailboxes.Skipped) -> Outcome:
    store = judge.store()
    taught = store.digests() if store else set()
    truth, scores, lost, missed, learned = [], [], [], [], 0
    verdicts: Counter[tuple[str, str]] = Counter()
    mail = terminal.counted("scanning", mailboxes.labelled(options))
    workers = judge.suitable(work_arguments.chosen(options))
    judged = batches.through(partial(_judged, judge, taught), mail, workers)
    for label, result, is_taught in chain.from_iterable(judged):
        if result.error:
            skipped(Item(result.source, error=result.error))
            continue
        truth.append(label == "spam")
        scores.append(result.score)
        verdicts[label, result.verdict] += 1
        learned += is_taught
        if (label, result.verdict) == ("ham", "spam"):
            lost.append(result)
        elif (label, result.verdict) == ("spam", "ham"):
            missed.append(result)
    if not truth:
        raise InputError("found no labelled messages; name some with --spam and --ham")
    lost.sort(key=lambda result: -result.score)
    missed.sort(key=lambda result: result.score)
    return Outcome(metrics.measure(truth, scores), verdicts, lost, missed, learned)


def _judged(judge: Filter, taught: set[str], items: list[Item]) -> list[tuple[str, Result, bool]]:
    """Each message's true label, its verdict, and whether it is among the corrections."""
    batch = list(map(inputs.read, items))
    return [
        (
            "spam" if item.label == "spam" else "ham",
            result,
            bool(taught) and corrections.digest(message) in taught,
        )
        for (item, message), result in zip(batch, judge.judge(batch, explains=False), strict=True)
    ]


def _record(outcome: Outcome, skipped: int) -> dict[str, object]:
    def listed(results: list[Result]) -> list[dict[str, object]]:
        return [
            {
                "source": terminal.json_text(each.source),
                "subject": each.subject,
                "score": each.score,
            }
            for each in results
        ]

    return {
        "messages": outcome.verdicts.total(),
        **outcome.metrics._asdict(),
        "verdicts": {
            label: {verdict: outcome.verdicts[label, verdict] for verdict in _VERDICTS}
            for label in ("spam", "ham")
        },
        "already_learned": outcome.learned,
        "skipped": skipped,
        "lost": listed(outcome.lost),
        "missed": listed(outcome.missed),
    }


def _print(outcome: Outcome) -> None:
    found = outcome.metrics
    print(styled(f"{'verdict':<12}" + "".join(f"{name:>9}" for name in _VERDICTS), "bold"))
    for label, name in (("spam", "your spam"), ("ham", "your ham")):
        print(f"{name:<12}" + "".join(f"{outcome.verdicts[label, v]:>9,}" for v in _VERDICTS))
    print("\n" + styled("At a score of 0.5, which counts unsure as spam", "bold"))
    for name, count in (
        ("true positives (spam caught)", found.true_positives),
        ("false negatives (spam missed)", found.false_negatives),
        ("false positives (ham flagged)", found.false_positives),
        ("true negatives (ham passed)", found.true_negatives),
    ):
        print(f"{name:<31}{count:>8,}")
    for field, name in _RATES.items():
        if field == "auc":
            print("\n" + styled("Over all thresholds", "bold"))
        value = getattr(found, field)
        shown = "n/a" if value is None else f"{value:.4f}" if field == "auc" else f"{value:.2%}"
        print(f"{name:<31}{shown:>8}")
    _print_misfiled("Wanted mail that would be filed as spam", outcome.lost)
    _print_misfiled("Spam that would pass as ham", outcome.missed)
    if outcome.learned:
        known = terminal.plural(outcome.learned, "message")
        print(f"\nYour corrections hold {known} of these, so new mail will do worse.")


def _print_misfiled(title: str, results: list[Result]) -> None:
    if results:
        print("\n" + styled(f"{title}: {len(results):,}", "bold"))
    for result in results[:_MOST_LISTED]:
        print(f"{result.score:.3f}  {fitted(result.subject or '(no subject)', 7)}")
        print("       " + styled(fitted(result.source, 7), "dim"))
    if len(results) > _MOST_LISTED:
        print(f"and {len(results) - _MOST_LISTED:,} more, which --json lists")
