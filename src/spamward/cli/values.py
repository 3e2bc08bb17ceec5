"""Kinds of value that several commands' options take."""

from argparse import ArgumentTypeError
from collections.abc import Callable


def whole_number(least: int, most: int = (1 << 32) - 1) -> Callable[[str], int]:
    def parsed(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise ArgumentTypeError(f"must be a whole number from {least} to {most:,}")
        return int(text)

    return parsed


def finite(text: str) -> float:
    try:
        if abs(number := float(text)) < float("inf"):
            return number
    except ValueError:
        pass
    raise ArgumentTypeError(f"{text!r} is not a number")


def seconds(text: str) -> float:
    if not 0 < (number := finite(text)) <= 86_400:
        raise ArgumentTypeError("must be above 0 and at most 86400")
    return number
