"""Each of the attack study's tables as one call of `spamward.audit`."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import corpora
from benchmarks.corpora import Corpus
from benchmarks.study_figures import ACCURACY
from benchmarks.study_tables import Counts, Results
from spamward.audit import Plan, Report, audit
from spamward.audit.targets import Target, open_target
from spamward.mail import inputs
from spamward.mail.stamp import stamp

LARGE = "distilbert"
# By table: the scorer, and the network that it questions.
RANKINGS = {
    8: ("spam-weights", "lstm"),
    9: ("attention", "attention"),
    10: ("replace-one", "lstm"),
    11: ("spam-weights", "lstm"),
}
_MARK = "X-Study-Sample"


class Sizes(NamedTuple):
    """Numbers of messages. None is all that there are."""

    attacked: int | None = None
    large_training: int | None = None
    large_clean: int | None = None
    large_attacked: int | None = None
    written: int = 1000


class Study(NamedTuple):
    """One corpus, and what has been made of it."""

    training: Corpus
    test: Corpus
    written: Path
    models: Mapping[str, Path]
    sizes: Sizes
    cache: Path


class _Marked(Target):
    """A slow filter that reads only the marked messages, and calls the rest ham.

    Its sample is thus attacked exactly as it is for the others, by a ranking of all the mail.
    """

    def __init__(self, slow: Target) -> None:
        super().__init__(slow.name, f"marked {slow.identity}")
        self._slow = slow

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        marked = [raw for raw in messages if raw.startswith(_MARK.encode())]
        scores = dict(zip(marked, self._slow.score(marked), strict=True))
        return [scores.get(raw, -1.0) for raw in messages]


def measure(study: Study, number: int, networks: Sequence[str]) -> Results:
    if number == 12:
        targets = {arch: _open(study, arch) for arch in networks}
        (name,) = ACCURACY[number]
        written = {name: study.written}
        report = audit(
            *targets.values(), paragraphs=written, plan=Plan(sample=None), cache=study.cache
        )
        return {arch: _counts(report, target) for arch, target in targets.items()}
    return _on_test_mail(study, number, networks)


def _on_test_mail(study: Study, number: int, networks: Sequence[str]) -> Results:
    sizes, files = study.sizes, study.test.files()
    random.Random(0).shuffle(files)
    scorer, ranker = RANKINGS.get(number, (None, None))
    files = files[: sizes.attacked] if scorer else files
    marked = set(files[: sizes.large_attacked if scorer else sizes.large_clean])
    spam, ham = (
        [_read(file, file in marked) for file in files if corpora.is_spam(file) == side]
        for side in (True, False)
    )
    targets = {arch: _open(study, arch) for arch in networks}
    if LARGE in targets:
        targets[LARGE] = _Marked(targets[LARGE])
    attacks = [attack for attack in ACCURACY[number] if attack != "none"]
    report = audit(
        *targets.values(),
        spam=spam,
        ham=ham,
        surrogate=ranker and _open(study, ranker),
        # The other scorers can weigh only the words of the attacked messages.
        vocabulary=study.training.folder if scorer == "spam-weights" else (),
        plan=Plan(attacks, scorer and [scorer], curves=False, sample=None, examples=False),
        cache=study.cache,
    )
    results = {arch: _counts(report, target) for arch, target in targets.items()}
    unread_spam = len(spam) - sum(map(corpora.is_spam, marked))
    unread_ham = len(files) - len(marked) - unread_spam
    for attack, (caught, missed, lost, passed) in results.get(LARGE, {}).items():
        results[LARGE][attack] = Counts(caught, missed - unread_spam, lost, passed - unread_ham)
    return results


def _read(file: Path, is_marked: bool) -> bytes:
    raw = inputs.read_one(file).item.raw
    return b"".join(stamp(raw, [(_MARK, "yes")])) if is_marked else raw


def _open(study: Study, arch: str) -> Target:
    """Cut at a score of 0.5, as in the study, and not where the `spam` verdict starts."""
    return open_target(str(study.models[arch]), threshold=0.5)


def _counts(report: Report, target: Target) -> dict[str, Counts]:
    if not report.is_complete or any(trial.errors for trial in report.trials):
        raise SystemExit("\n".join(["the audit did not judge every message", *report.notes]))
    return {
        each.setting.attack: Counts(*(getattr(each, name) for name in Counts._fields))
        for each in report.trials
        if each.filter == target.name
    }
