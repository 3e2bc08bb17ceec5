"""The grammar of `spamward generate`."""

from argparse import ArgumentParser

from spamward.cli.values import whole_number

PURPOSE = "write a labelled test set of generic spam and ham with a local language model"
EXAMPLE = "--out written.jsonl --count 200"
# Apache-2.0, needs no account, and is about the largest that a laptop runs without a GPU.
DEFAULT_MODEL = "Qwen/Qwen2.5-1.5B-Instruct"


def add_arguments(command: ArgumentParser) -> None:
    add, count = command.add_argument, whole_number(1)
    add("--out", required=True, metavar="FILE.jsonl", help="a new file to write")
    add("--count", type=count, default=100, metavar="N", help="half spam, half ham (default: 100)")
    add(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME",
        help=f"an instruction model on Hugging Face, or a folder (default: {DEFAULT_MODEL})",
    )
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--max-tokens", type=count, default=300, metavar="N", help="of a message (default: 300)")
