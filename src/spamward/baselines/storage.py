"""The folder that holds a network: `model.json`, `vocabulary.json` and `weights.safetensors`."""

import hashlib
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import orjson
from safetensors import safe_open

from spamward import extra
from spamward.baselines import DESCRIPTION, holds_network, layers, running
from spamward.baselines.network import Network
from spamward.baselines.recipes import Recipe
from spamward.baselines.vocabulary import Encoder, Vocabulary
from spamward.engine import files
from spamward.errors import ModelError, SpamwardError

with extra.required("torch"):
    import torch
    from safetensors.torch import save

FORMAT = 1
_VOCABULARY, _WEIGHTS = "vocabulary.json", "weights.safetensors"
_NUMBERS, _COUNTS = ("slope", "bias", "spam_log_odds"), ("spam_count", "ham_count")


def write(network: Network, folder: Path) -> None:
    """Each file is replaced whole, and a set from two runs is refused on loading."""
    tensors = {name: value.cpu() for name, value in network.module.state_dict().items()}
    vocabulary = orjson.dumps(network.encoder.stored())
    about = {
        "network_format": FORMAT,
        "recipe": asdict(network.recipe),
        **{name: getattr(network, name) for name in (*_NUMBERS, *_COUNTS)},
        "vocabulary_sha256": hashlib.sha256(vocabulary).hexdigest(),
    }
    digest = hashlib.sha256(orjson.dumps(about))
    for value in tensors.values():
        digest.update(value.numpy().data)
    about["fingerprint"] = fingerprint = digest.hexdigest()[:16]
    contents = {
        _WEIGHTS: save(tensors, {"fingerprint": fingerprint}),
        _VOCABULARY: vocabulary,
        DESCRIPTION: orjson.dumps(about, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE),
    }
    files.replace_all(folder, contents)


def load(folder: Path) -> Network:
    if not holds_network(folder):
        raise ModelError(f"{folder} holds no network; `spamward train --arch lstm` makes one")
    try:
        about = orjson.loads((folder / DESCRIPTION).read_bytes())
        if (version := about["network_format"]) != FORMAT:
            raise ModelError(f"{folder} has network format {version!r}; upgrade spamward")
        return _read(folder, about)
    except SpamwardError:
        raise
    except Exception as error:  # torch and tokenizers have no narrower type for a bad file
        cause = " ".join(str(error).split())[:200]
        raise ModelError(f"the model in {folder} is damaged: {cause}") from error


def _read(folder: Path, about: dict[str, Any]) -> Network:
    slope, bias, spam_log_odds = numbers = [float(about[name]) for name in _NUMBERS]
    if not all(map(math.isfinite, numbers)) or min(slope, spam_log_odds) <= 0:
        raise ValueError(f"a number in {DESCRIPTION} is out of range")
    vocabulary = (folder / _VOCABULARY).read_bytes()
    if hashlib.sha256(vocabulary).hexdigest() != about["vocabulary_sha256"]:
        raise ValueError(f"{_VOCABULARY} does not belong to {DESCRIPTION}")
    with safe_open(folder / _WEIGHTS, framework="pt") as file:
        if (file.metadata() or {}).get("fingerprint") != about["fingerprint"]:
            raise ValueError(f"{_WEIGHTS} does not belong to {DESCRIPTION}")
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if not all(value.sum().isfinite() for value in tensors.values()):
        raise ValueError(f"a number in {_WEIGHTS} is out of range")
    recipe = Recipe(**about["recipe"])
    module, encoder = _empty(recipe, orjson.loads(vocabulary))
    module.load_state_dict(tensors, assign=True)
    module.to(running.DEVICE, torch.float32).eval()
    spam, ham = (int(about[name]) for name in _COUNTS)
    return Network(
        recipe, module, encoder, slope, bias, spam_log_odds, spam, ham, about["fingerprint"], folder
    )


def _empty(recipe: Recipe, stored: Any) -> tuple[torch.nn.Module, Encoder]:
    if recipe.is_large:
        from spamward.baselines import distilbert

        return distilbert.restored(recipe, stored)
    vocabulary = Vocabulary(stored)
    with torch.device("meta"):  # sizes in a damaged description must not be allocated
        return layers.BY_NAME[recipe.arch](vocabulary.size, recipe), vocabulary
