"""`spamward learn`: store corrections."""

from argparse import Namespace
from itertools import chain

from spamward.cli import mailboxes, tally, terminal, work_arguments
from spamward.errors import InputError
from spamward.filter import Filter
from spamward.mail import sources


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
    tally.report(outcomes, skipped.count, options.json)
    return 0
