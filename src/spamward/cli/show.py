"""`spamward show`: what the filter reads."""

from argparse import Namespace

from spamward.cli import mailboxes, terminal
from spamward.cli.terminal import safe, styled
from spamward.errors import InputError
from spamward.mail import inputs
from spamward.mail.item import Item
from spamward.mail.message import Message


def run(options: Namespace) -> int:
    skipped, total = mailboxes.Skipped(), 0
    for item, message in map(inputs.read, mailboxes.named(options)):
        total += 1
        if item.error:
            skipped(item)
        if options.json:
            terminal.print_json([_record(item, message)])
        elif not item.error:
            print(_page(item, message), flush=True)
    if not total:
        raise InputError("found no messages")
    return int(skipped.count == total)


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
