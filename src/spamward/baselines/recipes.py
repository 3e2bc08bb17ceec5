"""What can be chosen about a network: the defaults, and what the random search draws from."""

import random
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from spamward.baselines import ARCHITECTURES
from spamward.errors import InputError


@dataclass(frozen=True)
class Recipe:
    """An architecture and its hyperparameters. Each architecture reads only those it has."""

    arch: str
    embedding: int = 50
    units: int = 32  # of the LSTM, the hidden dense layers, or the transformer's feed-forward part
    filters: int = 128
    kernel: int = 3
    heads: int = 2
    dropout: float = 0.2
    activation: str = "relu"
    optimizer: str = "adam"
    learning_rate: float = 2e-3
    loss: str = "cross-entropy"
    batch_size: int = 64
    epochs: int = 4  # at most
    pretrained: str = ""  # a folder, or a name on Hugging Face

    @property
    def is_large(self) -> bool:
        return self.arch == "distilbert"


# The sizes are those of the study's Table 3. It gives no other value.
_DEFAULTS = {
    "lstm": Recipe("lstm", learning_rate=4e-3),
    "dense": Recipe("dense", units=416, learning_rate=1e-3, epochs=3),
    "cnn": Recipe("cnn", units=192, epochs=3),
    "attention": Recipe("attention", learning_rate=4e-3),
    "transformer": Recipe("transformer", embedding=256, dropout=0.1, learning_rate=1e-3, epochs=2),
    "distilbert": Recipe(
        "distilbert",
        learning_rate=5e-5,
        batch_size=16,
        epochs=1,
        pretrained="distilbert/distilbert-base-uncased",
    ),
}
# The study names these parameters (section 3.2), but not their ranges.
_FITTING: dict[str, tuple[Any, ...]] = {
    "optimizer": ("adam", "rmsprop"),
    "learning_rate": (5e-4, 1e-3, 2e-3, 4e-3, 8e-3),
    "loss": ("cross-entropy", "squared"),
}
_HIDDEN = {
    "units": tuple(range(32, 513, 32)),
    "dropout": (0.1, 0.2, 0.3, 0.4, 0.5),
    "activation": ("relu", "tanh"),
}
_RECURRENT = {**_FITTING, "units": (16, 32, 64, 96, 128)}
_SPACES: dict[str, dict[str, tuple[Any, ...]]] = {
    "lstm": _RECURRENT,
    "dense": {**_FITTING, **_HIDDEN},
    "cnn": {**_FITTING, **_HIDDEN, "filters": (32, 64, 128, 256), "kernel": (2, 3, 5, 7)},
    "attention": _RECURRENT,
    "transformer": {**_FITTING, **_HIDDEN, "learning_rate": (2e-4, 5e-4, 1e-3, 2e-3)},
    "distilbert": {**_FITTING, "learning_rate": (2e-5, 3e-5, 5e-5), "dropout": (0.1, 0.2, 0.3)},
}


def default(arch: str, epochs: int | None = None, pretrained: str | None = None) -> Recipe:
    if arch not in _DEFAULTS:
        raise InputError(f"no network is called {arch!r}; there are {', '.join(ARCHITECTURES)}")
    recipe = _DEFAULTS[arch]
    return replace(
        recipe, epochs=epochs or recipe.epochs, pretrained=pretrained or recipe.pretrained
    )


def searched(recipe: Recipe) -> dict[str, Any]:
    """The values in a recipe that the search may change."""
    return {name: getattr(recipe, name) for name in _SPACES[recipe.arch]}


def variations(recipe: Recipe, count: int, seed: int) -> list[Recipe]:
    """Up to `count` other recipes, drawn without repeats."""
    space = _SPACES[recipe.arch]
    grid = [dict(zip(space, values, strict=True)) for values in product(*space.values())]
    others = [changes for changes in grid if changes != searched(recipe)]
    drawn = random.Random(seed).sample(others, min(count, len(others)))
    return [replace(recipe, **changes) for changes in drawn]
