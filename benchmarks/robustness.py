"""How spamward holds up under its own audit, with both classes attacked.

enron    `train` with default settings on four fifths of Enron-Spam, audited on the rest
shipped  the shipped model's recipe, audited on recent sources that it never saw
speed    replace-one on Enron-Spam's test mail, and the default audit of 1,000 messages

--validation and --limit keep to the mail that may guide choices, and never touch the test mail.
"""

import subprocess
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks import accuracy, corpora, options, robustness_shipped
from benchmarks.corpora import Corpus
from benchmarks.machine import print_machine
from benchmarks.product import Spamward
from benchmarks.tables import percent, print_note, print_table
from spamward.audit import Plan, Report, Trial, audit
from spamward.audit.targets import Target, open_target

PARTS = "enron", "shipped", "speed"
SCORERS = "random", "spam-weights", "replace-one"
DISGUISES = "look-alike-letters", "invisible-characters", "digits-for-letters", "spaced-letters"
Rows = dict[str, list[list[Trial]]]  # under each title, its attacks, each with a trial a filter


def bogofilter(training: Corpus, test: Corpus) -> Target:
    """Trained on `training`, and cut where it is most accurate on the clean test mail."""
    training, test = map(corpora.with_header_break, (training, test))
    words = mkdtemp(dir=training.folder.parent)
    for flag, folder in (("-s", training.spam), ("-n", training.ham)):
        names = b"".join(bytes(file) + b"\n" for file in folder.iterdir())
        subprocess.run(["bogofilter", "-C", "-d", words, flag, "-b"], input=names, check=True)
    target = open_target(f"bogofilter:{words}", timeout=600)
    scores = target.score([file.read_bytes() for file in test.files()])
    wrong = fewest = cut = 0
    for score, is_spam in sorted(zip(scores, map(corpora.is_spam, test.files()), strict=True)):
        if wrong < fewest:
            fewest, cut = wrong, score
        wrong += 1 if is_spam else -1
    target.set_threshold(target.shown(cut))
    target.name = "bogofilter, best cut"
    return target


def _by_setting(report: Report) -> Iterator[list[Trial]]:
    if not report.is_complete or any(trial.errors for trial in report.trials):
        raise SystemExit("\n".join(["the audit did not judge every message", *report.notes]))
    for setting in dict.fromkeys(trial.setting for trial in report.trials):
        yield [trial for trial in report.trials if trial.setting == setting]


def measure(
    targets: Sequence[Target], training: Corpus, test: Corpus, plan: Plan, arguments: Namespace
) -> Rows:
    rows: Rows = defaultdict(list)
    mail = {"spam": test.spam, "ham": test.ham, "cache": test.folder.with_suffix(".scores")}
    for trials in _by_setting(audit(*targets, **mail, plan=replace(plan, attacks=["disguise"]))):
        attack = trials[0].setting.attack
        title = "disguise of every word" if attack in DISGUISES else "filler, decoy or padding"
        rows["clean" if attack == "none" else f"worst {title}"].append(trials)
    rankers = {"our own": targets[0]}
    if arguments.surrogate:
        rankers = {"the surrogate's": open_target(str(arguments.surrogate)), **rankers}
    for whose, ranker in rankers.items():
        for scorer in arguments.scorers:
            ranked = replace(plan, attacks=["character", "word", "sentence"], scorers=[scorer])
            # As in benchmarks.study. The other scorers weigh only the attacked mail's words.
            words = training.folder if scorer == "spam-weights" else ()
            report = audit(*targets, **mail, surrogate=ranker, vocabulary=words, plan=ranked)
            for trials in list(_by_setting(report))[1:]:
                level = "sentence" if trials[0].setting.level == "sentence" else "word or character"
                rows[f"worst {level} attack, {whose} {scorer}"].append(trials)
    return rows


def _cell(trial: Trial) -> str:
    return f"{percent(trial.rank())} ({trial.missed_spam:,} / {trial.lost_ham:,})"


def _attack(trial: Trial) -> str:
    name, _, _, _, words, characters, is_curve_point = trial.setting
    strength = f"{characters:g}% of letters" if characters else f"{words or 0:g}% of words"
    return f"{name}, {strength}" if is_curve_point else name


def print_rows(title: str, names: list[str], rows: Rows, in_full: bool) -> None:
    order = "clean", "worst word", "worst disguise", "worst filler", "worst sentence"
    rows = {name: rows[name] for start in order for name in rows if name.startswith(start)}
    worst = []
    for name, tried in rows.items():
        trials = [min(column, key=Trial.rank) for column in zip(*tried, strict=True)]
        worst.append([name, *map(_cell, trials), _attack(trials[0])])
    print_table(title, ["accuracy (missed spam / lost ham)", *names, "our worst attack"], worst)
    if in_full:
        every = [
            [name.removeprefix("worst "), _attack(trials[0]), *map(_cell, trials)]
            for name, tried in rows.items()
            for trials in tried
        ]
        print_table("Every attack", ["kind", "attack", *names], every)


def enron(model: Path, training: Corpus, test: Corpus, plan: Plan, arguments: Namespace) -> None:
    targets = robustness_shipped.at_both_cuts(model)
    if arguments.bogofilter:
        targets.append(bogofilter(training, test))
    rows = measure(targets, training, test, plan, arguments)
    side = "validation" if arguments.validation else "test"
    sizes = f"trained on {len(training.files()):,}, audited on {rows['clean'][0][0].judged:,}"
    names = [target.name for target in targets]
    print_rows(f"Enron-Spam, {side} mail: {sizes}", names, rows, arguments.every_attack)


def speed(spamward: Spamward, model: Path, test: Corpus, whole: Corpus) -> None:
    one = "--sample=all", "--scorers=replace-one", "--attacks=out-of-vocabulary", "--no-curves"
    rows = []
    for name, mail, flags in (
        ("replace-one and one attack, Enron-Spam", test, ("--model", model, *one)),
        ("default audit, Enron-Spam", test, ("--model", model)),
        ("default audit, shipped model, SpamAssassin corpus", whole, ()),
    ):
        (report,), cost = spamward.records("audit", "--spam", mail.spam, "--ham", mail.ham, *flags)
        counts = report["mail"]["spam"] + report["mail"]["ham"], report["filters"][0]["queries"]
        rows.append([name, *(f"{number:,.0f}" for number in (*counts, *cost))])
    print_table("Speed", ("run", "messages", "queries", "seconds", "CPU-seconds", "peak MB"), rows)


def _parser() -> ArgumentParser:
    parser = options.parser(__doc__, PARTS)
    add = parser.add_argument
    add("--validation", action="store_true", help="audit a part of the training side")
    add("--surrogate", type=options.existing, metavar="DIR", help="an LSTM trained on Enron-Spam")
    add("--bogofilter", action="store_true", help="audit bogofilter on the same attacked mail")
    add("--sample", type=options.positive, metavar="N", help="train on all, but attack only N")
    options.add_names(parser, "--scorers", "scorers", SCORERS, "the word scorers")
    add("--scope", choices=["corpus", "message"], default="corpus", help="as for `spamward audit`")
    add("--curves", action="store_true", help="take the worst of all the study's strengths")
    add("--every-attack", action="store_true", help="print each attack, and not only the worst")
    return parser


def main() -> None:
    arguments = _parser().parse_args()
    arguments.validation |= bool(arguments.limit)
    plan = Plan(
        scope=arguments.scope, curves=arguments.curves, sample=arguments.sample, examples=False
    )
    print_machine()
    print_note("At the spam verdict, mail that is called unsure counts as ham.")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        spamward, model = Spamward(scratch), scratch / "model"
        if arguments.only != ["shipped"]:
            corpus = corpora.unpack(arguments.corpora, corpora.ENRON, scratch)
            limit = arguments.limit or (len(corpus.files()) if arguments.validation else None)
            training, test = accuracy.split(corpus, spamward, limit)
            spamward.train(training, model)
        if "enron" in arguments.only:
            enron(model, training, test, plan, arguments)
        if "shipped" in arguments.only:
            robustness_shipped.report(arguments, replace(plan, scorers=arguments.scorers), scratch)
        if "speed" in arguments.only:
            whole = corpora.unpack(arguments.corpora, corpora.SPAMASSASSIN, scratch)
            speed(spamward, model, test, whole.sample(arguments.limit))


if __name__ == "__main__":
    main()
