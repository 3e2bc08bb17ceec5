"""`spamward scan`: a verdict for each message."""

from argparse import Namespace
from collections import Counter
from functools import partial

from spamward.cli import mailboxes, terminal, work_arguments
from spamward.cli.terminal import fitted, styled
from spamward.engine.verdict import Result, as_record
from spamward.errors import InputError
from spamward.filter import Filter
from spamward.mail import batches
from spamward.mail.item import Item

_INDENT = 16


def run(options: Namespace) -> int:
    items = mailboxes.named(options)
    judge = Filter(options.model, personal=not options.bare, topics=options.topics)
    job, workers = partial(_judged, judge, options.json), work_arguments.chosen(options)
    counts: Counter[str] = Counter()
    for shown, verdicts, problems in batches.through(job, items, judge.suitable(workers)):
        if isinstance(shown, bytes):
            terminal.print_bytes(shown)
        elif shown:
            if not counts.keys() - {"unreadable"}:
                print(styled("verdict  score  subject, sender and reasons", "bold"))
            print("\n".join(map(_rows, shown)), flush=True)
        counts.update(verdicts)
        for problem in problems:
            terminal.warn(problem)
    if not counts:
        raise InputError("found no messages")
    if not options.json:
        kinds = ["spam", "unsure", "ham", *(["unreadable"] if counts["unreadable"] else [])]
        shares = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds)
        print(f"{terminal.plural(counts.total(), 'message')}: {shares}")
    return int(counts["unreadable"] == counts.total())


def _judged(
    judge: Filter, as_json: bool, batch: list[Item]
) -> tuple[bytes | list[Result], list[str], list[str]]:
    """What to print, the verdicts, and what to warn of. A worker writes the JSON too."""
    results = judge.scan_batch(batch)
    return (
        terminal.json_lines(map(_record, results))
        if as_json
        else [result for result in results if not result.error],
        ["unreadable" if result.error else result.verdict for result in results],
        [f"{result.source}: {result.error}" for result in results if result.error],
    )


def _record(result: Result) -> dict[str, object]:
    record = {"source": terminal.json_text(result.source), **as_record(result)}
    if result.error:
        record["error"] = terminal.json_text(result.error)
    return record


def _rows(result: Result) -> str:
    verdict = styled(f"{result.verdict:<7}", result.verdict)
    subject = styled(fitted(result.subject or "(no subject)", _INDENT), "bold")
    margin = " " * _INDENT
    lines = [f"{verdict}  {result.score:.3f}  {subject}"]
    origin = f"{result.sender}  {result.source}" if result.sender else result.source
    lines.append(margin + styled(fitted(origin, _INDENT), "dim"))
    if result.topic:
        lines.append(margin + fitted(f"topic: {result.topic}", _INDENT))
    lines += [
        margin + fitted(f"{each.weight:+.1f}  {each.text}", _INDENT) for each in result.reasons
    ]
    return "\n".join(lines) + "\n"
