"""`spamward train`: make a model from the user's mail alone."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spamward.cli import mailboxes, terminal, work_arguments
from spamward.cli.train_arguments import NETWORK_OPTIONS
from spamward.engine import model, settings, training
from spamward.engine.evidence import Evidence, gather
from spamward.engine.metrics import Metrics
from spamward.errors import InputError
from spamward.mail import batches, inputs
from spamward.mail.item import Item

_FEW_MESSAGES = 200  # of a class


class _Outcome(NamedTuple):
    spam: int
    ham: int
    held_out: Metrics
    lines: list[str]  # what to say of the held-out mail
    details: dict[str, object]  # for --json


def run(options: Namespace) -> int:
    folder = Path(options.out)
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():  # found now, not after the training
        raise InputError(f"{nearest} is a file; --out takes a folder")
    if options.pretrained is not None and options.arch != "distilbert":
        raise InputError("--pretrained is for --arch distilbert")
    skipped = mailboxes.Skipped()
    mail = terminal.counted("reading", mailboxes.labelled(options))
    outcome = (_linear if options.arch == "linear" else _network)(options, mail, skipped)
    if options.json:
        counts = {"spam": outcome.spam, "ham": outcome.ham, "skipped": skipped.count}
        terminal.print_json([{**counts, "held_out": outcome.held_out._asdict(), **outcome.details}])
        return 0
    print(f"Trained on {outcome.spam:,} spam and {outcome.ham:,} ham.", *outcome.lines, sep="\n")
    if min(outcome.spam, outcome.ham) < _FEW_MESSAGES:
        print("That is little mail. `spamward learn` adds it to the shipped model instead.")
    print(f"Use it with: spamward scan --model {terminal.safe(shlex.quote(str(folder)))} PATH")
    return 0


def _linear(options: Namespace, mail: Iterator[Item], skipped: mailboxes.Skipped) -> _Outcome:
    for name in NETWORK_OPTIONS:
        if getattr(options, name) is not None:
            raise InputError(f"--{name} is for networks; choose one with --arch")
    servers = settings.load(settings.default_home()).trusted_servers
    workers = work_arguments.chosen(options)

    def example(read: inputs.Read) -> tuple[Evidence, bool]:
        return gather(read.message, servers), read.item.label == "spam"

    examples = training.collect(batches.each(example, mail, skipped, workers))
    with terminal.progress("training", total=1) as advance:
        trained, anchors, metrics = training.train(examples, advance, workers.processes)
    model.write(trained, anchors, Path(options.out))
    line = f"Accuracy on the parts held out in turn: {metrics.accuracy:.2%}."
    return _Outcome(trained.spam_count, trained.ham_count, metrics, [line], {})


def _network(options: Namespace, mail: Iterator[Item], skipped: mailboxes.Skipped) -> _Outcome:
    from spamward.baselines import preprocessing, recipes, storage, training

    recipe, seed = recipes.default(options.arch, options.epochs, options.pretrained), options.seed
    examples = training.collect(
        (preprocessing.text_of(message), item.label == "spam")
        for item, message in inputs.readable(mail, skipped)
    )
    if options.sample:
        examples = training.sample(examples, options.sample, seed or 0)
    with terminal.progress("training", total=1) as advance:
        network, trials = training.train(examples, recipe, options.search or 0, seed or 0, advance)
    storage.write(network, Path(options.out))

    best = trials[0]
    lines = [
        f"Accuracy on the tenth held out: {best.metrics.accuracy:.2%}, at epoch {best.epochs}."
    ]
    if len(trials) > 1:
        lines.append("The search, best first:\naccuracy  lost ham  missed spam  hyperparameters")
        for tried, _, found in trials:
            values = " ".join(f"{name}={value}" for name, value in recipes.searched(tried).items())
            errors = f"{found.false_positives:>8,}  {found.false_negatives:>11,}"
            lines.append(f"{found.accuracy:>8.2%}  {errors}  {values}")
    records = [
        {**recipes.searched(tried), "epochs": epochs, "held_out": found._asdict()}
        for tried, epochs, found in trials
    ]
    details: dict[str, object] = {"arch": network.arch, "trials": records}
    return _Outcome(network.spam_count, network.ham_count, best.metrics, lines, details)
