"""A trained model, and the folder that holds it: `model.json` and `weights.safetensors`."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from spamward.engine import features, files, passages
from spamward.engine.features import TABLE_SIZE, Bag, Encoded
from spamward.engine.tokens import Indexes
from spamward.errors import ModelError

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "model"
UNIT = 1 / 128  # log-odds for each step of a stored weight
_NUMBERS = "bias", "spam_log_odds", "passage_penalty", "passage_bound"
_DESCRIPTION, _WEIGHTS = "model.json", "weights.safetensors"


class Anchors(NamedTuple):
    """Typical messages, as hashes, that keep corrections from moving everything one way."""

    data: Encoded
    is_spam: NDArray[np.bool_]


class Model(NamedTuple):
    """Weights that sum to calibrated log-odds of spam."""

    weights: NDArray[np.int16]
    bias: float
    spam_log_odds: float  # where the `spam` verdict starts
    passage_penalty: float  # what a passage forfeits for being the worst of a long message
    passage_bound: float  # see `passages.damping`
    spam_count: int  # messages trained on
    ham_count: int
    fingerprint: str = ""
    folder: Path | None = None
    corrections: NDArray[np.int16] | None = None  # the user's changes, which no bound holds back

    def weigh(self, data: Encoded, bag: Bag) -> NDArray[np.float32]:
        values: NDArray[np.float32] = self.weights.take(bag.buckets) * np.float32(UNIT)
        values *= passages.damping(data, bag, values, self.passage_bound)
        if self.corrections is not None:
            values += self.corrections.take(bag.buckets) * np.float32(UNIT)
        return values

    def log_odds(self, data: Encoded, rows: Indexes) -> NDArray[np.float64]:
        """Of whole messages. `scoring` also looks at the worst passage of a long one."""
        return features.sums(data, rows, self.weigh) + self.bias

    @property
    def tables(self) -> list[NDArray[np.int16]]:
        return [self.weights] if self.corrections is None else [self.weights, self.corrections]


def quantize(weights: NDArray[np.floating]) -> NDArray[np.int16]:
    steps: NDArray[np.int16] = np.clip(np.rint(weights / UNIT), -32767, 32767).astype(np.int16)
    return steps


def load(folder: Path = SHIPPED) -> Model:
    """Read a model, or say what is wrong with it."""
    if not (folder / _DESCRIPTION).is_file():
        raise ModelError(f"{folder} holds no model; `spamward train --out` makes one")
    try:
        about = orjson.loads((folder / _DESCRIPTION).read_bytes())
        if about["format"] != FORMAT:
            raise ModelError(f"{folder} has model format {about['format']!r}; upgrade spamward")
        numbers = [float(about[name]) for name in _NUMBERS]
        (weights,) = _tensors(folder, about["fingerprint"], "weights")
        if weights.shape != (TABLE_SIZE,) or weights.dtype != np.int16:
            raise ValueError(f"{weights.size} {weights.dtype} weights, not {TABLE_SIZE} int16")
        if not all(map(math.isfinite, numbers)) or min(numbers[1], numbers[3]) <= 0:
            raise ValueError("a number in model.json is out of range")
        bias, threshold, penalty, bound = numbers
        counts = int(about["spam_count"]), int(about["ham_count"])
    except (OSError, ValueError, KeyError, TypeError, SafetensorError) as error:
        raise ModelError(f"the model in {folder} is damaged: {error}") from error
    return Model(weights, bias, threshold, penalty, bound, *counts, about["fingerprint"], folder)


def load_anchors(model: Model) -> Anchors:
    """Read the part of a saved model that only corrections need."""
    names = "anchor_items", "anchor_bounds", "anchor_is_spam"
    try:
        items, bounds, is_spam = _tensors(model.folder or SHIPPED, model.fingerprint, *names)
    except (OSError, ValueError, SafetensorError) as error:
        raise ModelError(f"the model in {model.folder} is damaged: {error}") from error
    return Anchors(Encoded(items, bounds), is_spam)


def _tensors(folder: Path, fingerprint: str, *names: str) -> list[NDArray[Any]]:
    with safe_open(folder / _WEIGHTS, framework="numpy") as tensors:
        if (tensors.metadata() or {}).get("fingerprint") != fingerprint:
            raise ValueError(f"{_WEIGHTS} does not belong to {_DESCRIPTION}")
        return [tensors.get_tensor(name) for name in names]


def write(model: Model, anchors: Anchors, folder: Path) -> None:
    """Save a model. Each file is replaced whole, and a pair from two runs is refused on loading."""
    import hashlib

    names = *_NUMBERS, "spam_count", "ham_count", "fingerprint"
    about = {"format": FORMAT} | {name: getattr(model, name) for name in names}
    digest = hashlib.sha256(orjson.dumps(about) + model.weights.tobytes()).hexdigest()[:16]
    about["fingerprint"] = digest
    tensors: dict[str, NDArray[Any]] = {
        "weights": model.weights,
        "anchor_items": anchors.data.items,
        "anchor_bounds": anchors.data.bounds,
        "anchor_is_spam": anchors.is_spam,
    }
    contents = {
        _WEIGHTS: save(tensors, {"fingerprint": digest}),
        _DESCRIPTION: orjson.dumps(about, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE),
    }
    files.replace_all(folder, contents)
