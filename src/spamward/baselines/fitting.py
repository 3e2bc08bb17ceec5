"""Gradient descent on one module, stopped early by a validation part."""

import copy
import math
import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spamward import extra
from spamward.baselines import running
from spamward.baselines.recipes import Recipe
from spamward.baselines.vocabulary import Row
from spamward.errors import InputError

with extra.required("torch"):
    import torch
    from torch import Tensor, nn
    from torch.nn import functional

_PATIENCE = 2  # epochs without a better validation loss
_POOL = 16  # batches that are sorted by length together
_LEAST_STEPS = 40  # in an epoch; a small set gets smaller batches
_WARM_UP = 0.1  # of DistilBERT's steps


class Part(NamedTuple):
    rows: Sequence[Row]
    is_spam: NDArray[np.bool_]


class Fit(NamedTuple):
    outputs: NDArray[np.float64]  # for the validation part
    epochs: int


def fit(
    module: nn.Module,
    recipe: Recipe,
    training: Part,
    validation: Part,
    seed: int,
    advance: Callable[[float], None],
) -> Fit:
    """Leave `module` as it was after the epoch with the lowest validation loss."""
    size = max(2, min(recipe.batch_size, len(training.rows) // _LEAST_STEPS))
    steps = math.ceil(len(training.rows) / size) * recipe.epochs
    optimizers = _optimizers(module, recipe)
    dense = [each for group in optimizers[0].param_groups for each in group["params"]]
    labels = torch.from_numpy(training.is_spam).float().to(running.DEVICE)
    chance, step = random.Random(seed), 0
    best, least, weights = None, math.inf, {}
    for epoch in range(1, recipe.epochs + 1):
        module.train()
        for places in _shuffled_batches(training.rows, size, chance):
            with running.precision(recipe.arch in ("dense", "transformer", "distilbert")):
                outputs = module(running.padded([training.rows[place] for place in places]))
            module.zero_grad()
            torch.autograd.backward(_loss(recipe, outputs.float(), labels[places]))
            nn.utils.clip_grad_norm_(dense, 1.0)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = _rate(recipe, (step + 0.5) / steps)
                optimizer.step()
            step += 1
            advance(1 / steps)
        found = running.outputs(module, validation.rows, recipe.is_large)
        loss = float(np.logaddexp(0, np.where(validation.is_spam, -found, found)).mean())
        if loss < least:
            best, least, weights = Fit(found, epoch), loss, copy.deepcopy(module.state_dict())
        elif best is None or epoch - best.epochs >= _PATIENCE:
            break
    if best is None:
        raise InputError("the training diverged; try another --seed")
    advance(1 - step / steps)
    module.zero_grad()
    module.load_state_dict(weights)
    return best


def _shuffled_batches(rows: Sequence[Row], size: int, chance: random.Random) -> list[list[int]]:
    """Batches of like length, so that little of the work goes to padding."""
    order = chance.sample(range(len(rows)), len(rows))
    batches = []
    for start in range(0, len(order), size * _POOL):
        pool = sorted(order[start : start + size * _POOL], key=lambda place: len(rows[place]))
        batches += [pool[at : at + size] for at in range(0, len(pool), size)]
    chance.shuffle(batches)
    return batches


def _optimizers(module: nn.Module, recipe: Recipe) -> list[torch.optim.Optimizer]:
    """One for the dense weights, and one for a sparse embedding if there is any."""
    sparse = [m.weight for m in module.modules() if isinstance(m, nn.Embedding) and m.sparse]
    dense = [each for each in module.parameters() if all(each is not other for other in sparse)]
    first: torch.optim.Optimizer
    if recipe.optimizer == "adam":
        first, betas = torch.optim.Adam(dense, fused=True), (0.9, 0.999)
    else:  # Adam without momentum stands in for the sparse RMSprop that PyTorch lacks
        first, betas = torch.optim.RMSprop(dense, alpha=0.9), (0.0, 0.9)
    return [first, torch.optim.SparseAdam(sparse, betas=betas)] if sparse else [first]


def _rate(recipe: Recipe, done: float) -> float:
    """It falls to nothing over the planned epochs. Pretrained weights also get a warm-up."""
    warmth = min(done / _WARM_UP, 1) if recipe.is_large else 1
    return recipe.learning_rate * warmth * (1 - done)


def _loss(recipe: Recipe, outputs: Tensor, labels: Tensor) -> Tensor:
    if recipe.loss == "squared":
        return functional.mse_loss(outputs.sigmoid(), labels)
    return functional.binary_cross_entropy_with_logits(outputs, labels)
