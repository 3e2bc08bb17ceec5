"""`spamward learn`: store corrections."""

from argparse import Namespace
from collections import Counter
from itertools import chain

from spamward.cli import mailboxes, terminal, work_arguments
from spamward.errors import InputError
from spamward.filter import Filter
from spamward.mail import sources

_WORDING = {
    "relabelled": "relabelled",
    "known": "already known",
    "forgotten": "forgotten",
    "unknown": "never learned",
}


def run(options: Namespace) -> int:
    if not any((options.paths, options.spam, options.ham, options.sent, options.forget)):
        raise InputError("name some mail with --spam, --ham, --sent or --forget")
    sources.require(options.sent)
    items = chain(
        (item._replace(label=None) for item in sources.read(options.forget)),
        mailboxes.labelled(options),
        sources.read_labelled(options.sent, "sent"),
    )
    skipped = mailboxes.Skipped()
    with terminal.progress("learning") as advance:  # it stays up through the fit that follows
        mail, workers = terminal.ticking(items, advance), work_arguments.chosen(options)
        outcomes = Filter(options.model).learn_items(mail, skipped, workers)
    if not outcomes:
        raise InputError("found no messages to learn")
    report(outcomes, skipped.count, options.json)
    return 0


def report(outcomes: Counter[str], skipped: int, as_json: bool, added: str = "learned") -> None:
    wording = {"added": added} | _WORDING
    if as_json:
        terminal.print_json([{name: outcomes[name] for name in wording} | {"skipped": skipped}])
    else:
        parts = [f"{outcomes[name]:,} {words}" for name, words in wording.items() if outcomes[name]]
        print(", ".join(parts + [f"{skipped:,} skipped"] * bool(skipped)))
