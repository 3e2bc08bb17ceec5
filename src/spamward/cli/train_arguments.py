"""The options of `spamward train` that choose and tune a network."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from spamward.baselines import ARCHITECTURES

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
        group.add_argument(flag, type=_from(least), metavar="N", help=purpose)
    group.add_argument(
        "--pretrained",
        metavar="NAME",
        help="where distilbert starts: a folder or Hugging Face name",
    )


def _from(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) < 1 << 32):
            raise ArgumentTypeError(f"must be a whole number from {least} to {(1 << 32) - 1:,}")
        return int(text)

    return whole_number
