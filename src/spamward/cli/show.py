"""`spamward show`: what the filter reads."""

import sys
from argparse import Namespace
from functools import partial
from itertools import starmap

from spamward.cli import mailboxes, terminal, work_arguments
from spamward.cli.terminal import safe, styled
from spamward.errors import InputError
from spamward.mail import batches, inputs
from spamward.mail.item import Item
from spamward.mail.message import Message


def run(options: Namespace) -> int:
    skipped, total = mailboxes.Skipped(), 0
    job = partial(_shown, options.json)
    pages = batches.through(job, mailboxes.named(options), work_arguments.chosen(options))
    for printed, count, unreadable in pages:
        terminal.print_bytes(printed)
        total += count
        for item in unreadable:
            skipped(item)
    if not total:
        raise InputError("found no messages")
    return int(skipped.count == total)


def _shown(as_json: bool, items: list[Item]) -> tuple[bytes, int, list[Item]]:
    """What to print, for how many messages, and those of them that cannot be read."""
    batch = list(map(inputs.read, items))
    if as_json:
        printed = terminal.json_lines(starmap(_record, batch))
    else:
        pages = [f"{_page(item, message)}\n" for item, message in batch if not item.error]
        printed = "".join(pages).encode(sys.stdout.encoding)
    return printed, len(batch), [item for item, _ in batch if item.error]


def _record(item: Item, message: Message) -> dict[str, object]:
    record: dict[str, object] = {
        "source": terminal.json_text(item.source),
        "subject": message.subject,
        "sender": message.sender,
        "text": message.text,
        "hidden_text": message.hidden_text,
        "links": [link._asdict() for link in message.links],
        "attachments": [attachment._asdict() for attachment in message.attachments],
        "label": item.label,
    }
    if item.error:
        record["error"] = terminal.json_text(item.error)
    return record


def _page(item: Item, message: Message) -> str:
    lines = [styled(safe(item.source), "bold")]
    details = [("from", message.sender), ("subject", message.subject), ("label", item.label or "")]
    details.append(("hidden", message.hidden_text))
    details += [("link", f"{label} -> {to}" if label else to) for label, to in message.links]
    details += [("attached", f"{name} ({kind})".strip()) for name, kind in message.attachments]
    lines += [f"{styled(f'{name:<9}', 'dim')}{safe(value)}" for name, value in details if value]
    lines += ["", *(f"    {safe(line)}".rstrip() for line in message.text.splitlines()), ""]
    return "\n".join(lines)
