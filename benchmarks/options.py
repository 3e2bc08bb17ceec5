"""The arguments that the benchmarks share."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Collection
from pathlib import Path


def parser(description: str | None, parts: Collection[str]) -> ArgumentParser:
    """A parser of CORPORA, `--limit`, and `--only` to choose among a benchmark's `parts`."""
    shared = ArgumentParser(description=description, formatter_class=RawDescriptionHelpFormatter)
    shared.add_argument(
        "corpora", type=existing, metavar="CORPORA", help="the folder with the .tar.xz corpora"
    )
    add_names(shared, "--only", "only", parts, "the parts to run")
    shared.add_argument(
        "--limit", type=positive, metavar="N", help="a trial run on N messages of each corpus"
    )
    return shared


def add_names(
    command: ArgumentParser, flag: str, dest: str, known: Collection[str], purpose: str
) -> None:
    """Add an option that picks from `known` by a list with commas, and defaults to all."""

    def names(text: str) -> list[str]:
        if unknown := set(text.split(",")).difference(known):
            raise ArgumentTypeError(f"{min(unknown)!r} is not one of {', '.join(known)}")
        return [name for name in known if name in text.split(",")]

    hint = f"{purpose} (default: {','.join(known)})"
    command.add_argument(flag, dest=dest, type=names, default=list(known), metavar="A,B", help=hint)


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise ArgumentTypeError(f"{text} does not exist")
    return Path(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError("must be 1 or more")
    return int(text)
