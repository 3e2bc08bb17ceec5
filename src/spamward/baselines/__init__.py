"""The six neural filters of "A Comprehensive Analysis of Adversarial Attacks against Spam Filters".

`training.train` makes a network and `load` reads one. Both need the `torch` extra; importing this
package does not.
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spamward.baselines.network import Network

ARCHITECTURES = ("lstm", "dense", "cnn", "attention", "transformer", "distilbert")
DESCRIPTION = "model.json"


def holds_network(folder: str | PathLike[str]) -> bool:
    """Whether a model's folder is a network's. What is wrong with a folder, its loader says."""
    import orjson

    try:
        return "network_format" in orjson.loads(Path(folder, DESCRIPTION).read_bytes())
    except OSError, ValueError, TypeError:
        return False


def load(folder: str | PathLike[str]) -> Network:
    """Read a network that `spamward train --arch` wrote, or say what is wrong with it."""
    from spamward.baselines import storage

    return storage.load(Path(folder))
