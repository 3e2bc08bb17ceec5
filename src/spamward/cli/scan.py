"""`spamward scan`: a verdict for each message."""

from argparse import Namespace
from collections import Counter

from spamward.cli import mailboxes, terminal
from spamward.cli.terminal import fitted, styled
from spamward.engine.verdict import Result, as_record
from spamward.errors import InputError
from spamward.filter import Filter

_INDENT = 16


def run(options: Namespace) -> int:
    items = mailboxes.named(options)
    counts: Counter[str] = Counter()
    for results in Filter(
        options.model, personal=not options.bare, topics=options.topics
    ).scan_batches(items):
        if options.json:
            terminal.print_json(map(_record, results))
        elif rows := [_rows(result) for result in results if not result.error]:
            if counts.total() == counts["unreadable"]:
                print(styled("verdict  score  subject, sender and reasons", "bold"))
            print("\n".join(rows), flush=True)
        counts.update(["unreadable" if result.error else result.verdict for result in results])
        for result in results:
            if result.error:
                terminal.warn(f"{result.source}: {result.error}")
    if not counts:
        raise InputError("found no messages")
    if not options.json:
        kinds = ["spam", "unsure", "ham", *(["unreadable"] if counts["unreadable"] else [])]
        shares = ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds)
        print(f"{terminal.plural(counts.total(), 'message')}: {shares}")
    return int(counts["unreadable"] == counts.total())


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
