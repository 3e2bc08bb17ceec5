"""`spamward audit`: attack a filter, and report where it breaks."""

import os
import runpy
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from spamward.audit import ATTACKS, Plan, Report, report, sample
from spamward.audit.cache import Cache
from spamward.audit.report import wording
from spamward.audit.run import Run
from spamward.audit.targets import open_target
from spamward.cli import audit_summary, mailboxes, terminal, work_arguments
from spamward.errors import InputError
from spamward.mail import sources
from spamward.mail.item import Item

FAILED_CHECK = 3


def run(options: Namespace) -> int:
    with redirect_stdout(sys.stderr):  # what the user's own code prints is not the report
        for name in options.load:
            _load(name)
        found = None if options.list else _audit(options)
    if found is None:
        for attack in ATTACKS.values():
            print(terminal.safe(f"{attack.name:<22}{attack.level:<11}{attack.purpose}"))
        return 0
    if options.out:
        report.write(found, options.out)
    if options.json:
        terminal.print_json([report.as_record(found)])
    else:
        audit_summary.show(found, options.out and Path(options.out, report.PAGE))
    return _status(found, options.fail_under)


def _load(name: str) -> None:
    sources.require([name])
    try:
        runpy.run_path(name)
    except Exception as error:
        raise InputError(f"{name} failed: {type(error).__name__}: {error}") from error


def _audit(options: Namespace) -> Report:
    plan = Plan(
        attacks=options.attacks,
        scorers=options.scorers,
        scope=options.scope,
        words=options.words,
        characters=options.characters,
        classes=options.classes,
        curves=not options.no_curves,
        sample=options.sample,
        seed=options.seed,
        budget=options.budget,
        examples=not options.no_examples,
    )
    named = [*options.paths, *options.spam, *options.ham, *options.paragraphs]
    if not named:
        raise InputError("name the mail to audit with, as in: --spam junk --ham inbox")
    sources.require([*named, *options.vocabulary])
    targets = [
        open_target(spec, timeout=options.timeout, threshold=options.threshold)
        for spec in options.target or ["spamward"]
    ]
    surrogate = (
        open_target(options.surrogate, timeout=options.timeout) if options.surrogate else None
    )
    if options.out:  # a folder that cannot be made is found now, not after the run
        mailboxes.make_folder(Path(options.out))
    cache = Cache(Path(options.cache) if options.cache else None)
    audit = Run(targets, surrogate, plan, cache, terminal.progress, work_arguments.chosen(options))
    skipped = mailboxes.Skipped()
    written = {
        name: sample.draw(_self_labelled(path), plan, skipped)
        for name, path in _short_names(options.paragraphs).items()
    }
    words = sample.vocabulary(sources.read(options.vocabulary), skipped)
    return audit.report(_mail(options, plan, skipped), written, words)


def _short_names(paths: list[str]) -> dict[str, str]:
    """Each path under its file's name, unless that is an attack's or another file's."""
    names = [Path(path).name for path in paths]
    return {
        terminal.json_text(
            name if [*names, *ATTACKS, ""].count(name) == 1 else os.path.abspath(path)
        ): path
        for name, path in zip(names, paths, strict=True)
    }


def _self_labelled(path: str) -> Iterator[Item]:
    return mailboxes.labelled(Namespace(paths=[path], spam=[], ham=[]))


def _mail(options: Namespace, plan: Plan, skipped: mailboxes.Skipped) -> sample.Sample:
    """The labelled mail, or all of it if it is unsorted, as a lone mailbox called inbox is."""
    left_out: list[Item] = []
    items = terminal.counted("reading", mailboxes.labelled(options))
    mail = sample.draw(items, plan, left_out.append)
    is_named = options.spam or options.ham or sources.STANDARD_INPUT in options.paths
    if "spam" not in mail.labels and not is_named:
        unreadable: list[Item] = []
        plain = sample.draw(sources.read(options.paths), plan, unreadable.append)
        if plain.letters and not plain.is_labelled:
            mail, left_out = plain, unreadable
    for item in left_out:
        skipped(item)
    return mail


def _status(found: Report, least: float | None) -> int:
    for each in found.filters:
        if each.is_down:
            terminal.warn(f"{each.name} stopped answering: {each.stopped}")
            return 1
    if least is None:
        return 0
    if under := found.under(least):
        first = under[0]
        terminal.warn(
            f"{terminal.plural(len(under), 'result')} under {least:g}%, such as {first.filter} "
            f"with {first.right:,} of {first.judged + first.errors:,} right "
            f"(attack: {wording.attack(first.setting)})"
        )
    elif not found.is_complete:
        terminal.warn(f"the audit is unfinished, so it cannot show {least:g}%")
    return FAILED_CHECK if under or not found.is_complete else 0
