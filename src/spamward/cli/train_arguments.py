"""The options of `spamward train` that choose and tune a network."""

from argparse import ArgumentParser

from spamward.baselines import ARCHITECTURES
from spamward.cli.values import whole_number

NETWORK_OPTIONS = ("search", "epochs", "sample", "seed", "pretrained")


def add(train: ArgumentParser) -> None:
    train.add_argument(
        "--arch",
        choices=["linear", *ARCHITECTURES],
        default="linear",
        metavar="NAME",
        help=f"the kind of model: linear (the default), or a network: {', '.join(ARCHITECTURES)}",
    )
    group = train.add_argument_group("for networks, which need the torch extra")
    for flag, least, purpose in (
        ("--search", 0, "also try N random sets of hyperparameters, and keep the best"),
        ("--epochs", 1, "pass over the mail at most N times"),
        ("--sample", 4, "train on N of the messages, drawn at random"),
        ("--seed", 0, "fixes every random choice (default: 0)"),
    ):
        group.add_argument(flag, type=whole_number(least), metavar="N", help=purpose)
    group.add_argument(
        "--pretrained",
        metavar="NAME",
        help="where distilbert starts: a folder or Hugging Face name",
    )
