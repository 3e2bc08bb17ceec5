"""Kinds of value that several commands' options take."""

from argparse import ArgumentTypeError
from collections.abc import Callable


def whole_number(least: int) -> Callable[[str], int]:
    def parsed(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) < 1 << 32):
            raise ArgumentTypeError(f"must be a whole number from {least} to {(1 << 32) - 1:,}")
        return int(text)

    return parsed
