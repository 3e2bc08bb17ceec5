"""How the shipped model does, untrained, on sources that it never saw.

Each source is scored by the one of five models that left it out whole. Only the half of each
source that guided no choice is counted, unless --tuning asks for the other half.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from benchmarks import options
from benchmarks.tables import percent, print_table
from recipes import corpus, shipped
from recipes.corpus import Sample
from spamward.engine import scoring
from spamward.engine.model import Model
from spamward.mail import batches

HEADER = ("ham", "ham given spam", "spam", "spam given spam", "right at 0.5")
_LEAST_ROW = 20  # smaller languages share a row


class Judged(NamedTuple):
    sample: Sample
    is_flagged: bool
    is_right: bool


def judge(samples: Sequence[Sample], without_fold: Sequence[Model]) -> list[Judged]:
    judged = []
    for fold, model in enumerate(without_fold):
        unseen = [sample for sample in samples if sample.fold == fold]
        for batch in batches.of(unseen, lambda sample: len(sample.evidence.prose)):
            scores, _ = scoring.score(model, [sample.evidence for sample in batch])
            judged += [
                Judged(sample, score >= model.spam_log_odds, (score >= 0) == sample.is_spam)
                for sample, score in zip(batch, scores, strict=True)
            ]
    return judged


def kind(sample: Sample) -> str:
    if sample.source in corpus.OLD:
        return "real, 2000-2005"
    if sample.origin == "real":
        return "real, commercial and service" if sample.is_commercial else "real, other recent"
    names = {"own": "model-written for this project", "model-written": "model-written by others"}
    return names.get(sample.origin, "templates and study material")


def grouped(judged: Iterable[Judged], key: Callable[[Sample], str]) -> dict[str, list[Judged]]:
    groups = defaultdict(list)
    for each in judged:
        groups[key(each.sample)].append(each)
    return dict(sorted(groups.items()))


def by_language(judged: Iterable[Judged]) -> dict[str, list[Judged]]:
    groups = grouped(judged, lambda sample: sample.language)
    rare = [name for name, group in groups.items() if len(group) < _LEAST_ROW]
    groups["others"] = [each for name in rare for each in groups.pop(name)]
    return groups


def row(name: str, judged: Sequence[Judged]) -> list[str]:
    cells = [name]
    for is_spam in (False, True):
        flags = [each.is_flagged for each in judged if each.sample.is_spam == is_spam]
        cells += [f"{len(flags):,}", _share(flags)]
    return [*cells, _share([each.is_right for each in judged])]


def _share(flags: Sequence[bool]) -> str:
    return percent(sum(flags) / len(flags) if flags else None)


def report(judged: Sequence[Judged]) -> None:
    recent = [each for each in judged if each.sample.source not in corpus.OLD]
    tables = {"kind": grouped(judged, kind)}
    for origin, title in (("real", "real recent mail"), ("template", "templates")):
        some = [each for each in recent if each.sample.origin == origin]
        tables[f"language, {title}"] = by_language(some)
    tables["language, model-written"] = by_language(
        each for each in recent if each.sample.origin in ("own", "model-written")
    )
    tables["source"] = grouped(judged, lambda sample: sample.source)
    for title, groups in tables.items():
        rows = [row(name, group) for name, group in groups.items() if group]
        print_table(f"By {title}", (title.partition(",")[0], *HEADER), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=options.existing, metavar="CORPORA")
    parser.add_argument("--tuning", action="store_true", help="count the half that guides choices")
    arguments = parser.parse_args()
    samples = corpus.load(arguments.corpora)
    counted = [sample for sample in samples if sample.is_for_tuning == arguments.tuning]
    report(judge(counted, shipped.fit(samples).without_fold))


if __name__ == "__main__":
    main()
