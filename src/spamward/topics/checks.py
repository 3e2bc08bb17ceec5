"""Refuse settings that are out of range, and saved models whose parts do not fit together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from spamward.errors import InputError
from spamward.topics.method import Saved, Seeds, Settings


def within(settings: Settings, **ranges: tuple[float, float]) -> None:
    for name, (low, high) in ranges.items():
        if not low <= settings[name] <= high:
            raise InputError(f"{name} must be from {low:,} to {high:,}, not {settings[name]}")


def one_of(settings: Settings, name: str, *choices: str) -> None:
    if settings[name] not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {settings[name]!r}")


def tensor(saved: Saved, name: str, *shape: int | None) -> NDArray[Any]:
    """A saved tensor of this shape. None allows any length."""
    found = saved.tensors[name]
    if found.ndim != len(shape) or any(
        wanted not in (None, length) for wanted, length in zip(shape, found.shape, strict=True)
    ):
        raise ValueError(f"{name} has the shape {found.shape}, not {shape}")
    if not np.isfinite(found).all():
        raise ValueError(f"{name} holds a number that is not finite")
    return found


def strings(value: Any) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
        raise TypeError("a list of words holds something else")
    return value


def learned(saved: Saved, seeds: Seeds) -> list[list[str]]:
    """The saved words of each topic."""
    return [strings(words) for words, _ in zip(saved.about["learned"], seeds, strict=True)]
