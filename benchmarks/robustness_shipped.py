"""What the shipped model loses under each attack, for `benchmarks.robustness`.

As in `benchmarks.unseen`, each source meets the one of five models that left it out whole. That
model also ranks the words. The messages are the recipe's own: text, with no sender or links.
"""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.corpora import spread
from benchmarks.tables import percent, print_table
from recipes import corpus, shipped
from recipes.corpus import Sample
from spamward.audit import Plan, Trial, audit
from spamward.audit.targets import Target, open_target
from spamward.engine import model
from spamward.mail.compose import compose

_OF_EACH_SOURCE = 60  # so that a few large sources do not speak for all
_COUNTS = "caught_spam", "missed_spam", "lost_ham", "passed_ham"
HEADER = (
    "attack",
    "worst scorer",
    "right at 0.5",
    "points lost",
    "spam given spam",
    "ham given spam",
)


def at_both_cuts(folder: Path) -> list[Target]:
    even, verdict = open_target(str(folder), threshold=0.5), open_target(str(folder))
    even.name, verdict.name = "spamward at 0.5", "at its spam verdict"
    return [even, verdict]


def _recent(samples: Sequence[Sample], is_for_tuning: bool) -> list[Sample]:
    sources = defaultdict(list)
    for each in samples:
        if each.source not in (*corpus.OLD, "written") and each.is_for_tuning == is_for_tuning:
            sources[each.source, each.is_spam].append(each)
    # There are few sources of spam, so each gives more.
    return [
        sample
        for (_, is_spam), own in sources.items()
        for sample in spread(own, _OF_EACH_SOURCE * (3 if is_spam else 1))
    ]


def _mail(samples: Sequence[Sample], fold: int, is_spam: bool) -> list[bytes]:
    chosen = (each.evidence for each in samples if (each.fold, each.is_spam) == (fold, is_spam))
    return [compose(each.prose, each.heading) for each in chosen]


def _pooled(trials: Sequence[Trial]) -> Trial:
    totals = {name: sum(getattr(trial, name) for trial in trials) for name in _COUNTS}
    return replace(trials[0], **totals)


def report(arguments: Namespace, plan: Plan, scratch: Path) -> None:
    samples = corpus.load(arguments.corpora)
    fitted = shipped.fit(samples)
    recent = _recent(samples, arguments.validation)
    recent = spread(recent, arguments.limit or plan.sample or len(recent))
    found = defaultdict(list)
    for fold, blind in enumerate(fitted.without_fold):
        model.write(blind, fitted.anchors, folder := scratch / f"without-{fold}")
        targets = at_both_cuts(folder)
        spam, ham = (_mail(recent, fold, is_spam) for is_spam in (True, False))
        for trial in audit(*targets, spam=spam, ham=ham, surrogate=targets[0], plan=plan).trials:
            if not trial.setting.is_curve_point:
                found[trial.filter, trial.setting].append(trial)
    even, verdict = (
        {setting: _pooled(trials) for (name, setting), trials in found.items() if name == each.name}
        for each in targets
    )
    clean, *attacked = even.values()
    worst: dict[str, Trial] = {}
    for trial in (clean, *sorted(attacked, key=Trial.rank)):
        worst.setdefault(trial.setting.attack, trial)
    rows = [
        [
            attack,
            trial.setting.scorer or "",
            percent(trial.rank()),
            f"{100 * (clean.rank() - trial.rank()):.1f}",
            percent(verdict[trial.setting].recall.value),
            percent(verdict[trial.setting].lost_ham_rate.value),
        ]
        for attack, trial in worst.items()
    ]
    spam_count = sum(sample.is_spam for sample in recent)
    sizes = f"{spam_count:,} spam and {len(recent) - spam_count:,} ham"
    print_table(f"The shipped model on recent sources that it never saw: {sizes}", HEADER, rows)
