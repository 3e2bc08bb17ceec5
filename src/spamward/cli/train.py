"""`spamward train`: make a model from the user's mail alone."""

import shlex
from argparse import Namespace
from pathlib import Path

from spamward.cli import mailboxes, terminal
from spamward.engine import model, settings, training
from spamward.engine.evidence import gather
from spamward.errors import InputError
from spamward.mail import inputs

_FEW_MESSAGES = 200  # of a class


def run(options: Namespace) -> int:
    folder = Path(options.out)
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():  # found now, not after the training
        raise InputError(f"{nearest} is a file; --out takes a folder")
    servers = settings.load(settings.default_home()).trusted_servers
    skipped = mailboxes.Skipped()
    mail = inputs.readable(terminal.counted("reading", mailboxes.labelled(options)), skipped)
    examples = training.collect(
        (gather(message, servers), item.label == "spam") for item, message in mail
    )
    with terminal.progress("training", total=1) as advance:
        trained, anchors, metrics = training.train(examples, advance)
    model.write(trained, anchors, folder)
    if options.json:
        counts = {"spam": trained.spam_count, "ham": trained.ham_count, "skipped": skipped.count}
        terminal.print_json([{**counts, "held_out": metrics._asdict()}])
        return 0
    print(f"Trained on {trained.spam_count:,} spam and {trained.ham_count:,} ham.")
    print(f"Accuracy on the parts held out in turn: {metrics.accuracy:.2%}.")
    if min(trained.spam_count, trained.ham_count) < _FEW_MESSAGES:
        print("That is little mail. `spamward learn` adds it to the shipped model instead.")
    print(f"Use it with: spamward scan --model {terminal.safe(shlex.quote(str(folder)))} PATH")
    return 0
