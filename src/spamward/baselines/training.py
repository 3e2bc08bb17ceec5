"""Make a network from labelled texts, with a random search if one is asked for."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from spamward import extra
from spamward.baselines import fitting, layers, preprocessing, recipes, running
from spamward.baselines.network import Network
from spamward.baselines.recipes import Recipe
from spamward.baselines.vocabulary import Encoder, Vocabulary
from spamward.engine import calibration, descent
from spamward.engine.metrics import Metrics, measure
from spamward.engine.training import spam_threshold
from spamward.errors import InputError

with extra.required("torch"):
    import torch

_VALIDATION_SHARE = 0.1
_LOST_HAM_COST = 2  # in missed spam; the study, too, trades accuracy for fewer false positives


class Example(NamedTuple):
    tokens: tuple[str, ...]
    is_spam: bool


class Trial(NamedTuple):
    """One recipe, and how it did on the validation part."""

    recipe: Recipe
    epochs: int  # after which it was at its best
    metrics: Metrics

    @property
    def cost(self) -> int:
        return self.metrics.false_negatives + _LOST_HAM_COST * self.metrics.false_positives


def collect(labelled: Iterable[tuple[str, bool]]) -> list[Example]:
    """Preprocess pairs of a text and whether it is spam."""
    return [Example(tuple(preprocessing.tokens(text)), is_spam) for text, is_spam in labelled]


def sample(examples: Sequence[Example], count: int, seed: int = 0) -> list[Example]:
    return random.Random(seed).sample(examples, min(count, len(examples)))


def train(
    examples: Sequence[Example],
    recipe: Recipe,
    search: int = 0,
    seed: int = 0,
    advance: Callable[[float], None] = lambda _: None,
) -> tuple[Network, list[Trial]]:
    """Fit `recipe` and `search` random variations of it. Returns the best, and all, best first."""
    training, validation = _split(examples, seed)
    candidates = [recipe, *recipes.variations(recipe, search, seed)]
    trials: list[Trial] = []
    for candidate in candidates:
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            network, trial = _try(
                candidate, training, validation, seed, lambda part: advance(part / len(candidates))
            )
        if all(trial.cost < other.cost for other in trials):
            best = network
        trials.append(trial)
    return best, sorted(trials, key=lambda trial: trial.cost)


def _split(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Hold out a tenth of each class, with the copies of a text on one side."""
    held_out: set[tuple[str, ...]] = set()
    distinct = dict(examples)
    for name, side in (("spam", True), ("ham", False)):
        texts = [tokens for tokens, is_spam in distinct.items() if is_spam == side]
        if len(texts) < 2:
            raise InputError(
                f"a network needs at least 2 {name} messages with words of their own, "
                f"and there are {len(texts)}; name more with --{name}"
            )
        count = max(1, round(len(texts) * _VALIDATION_SHARE))
        held_out.update(random.Random(seed).sample(texts, count))
    return (
        [each for each in examples if each.tokens not in held_out],
        [each for each in examples if each.tokens in held_out],
    )


def _try(
    recipe: Recipe,
    training: list[Example],
    validation: list[Example],
    seed: int,
    advance: Callable[[float], None],
) -> tuple[Network, Trial]:
    module, encoder = _untrained(recipe, training)
    learned, held_out = (
        fitting.Part(
            [encoder.encode(each.tokens) for each in part],
            np.array([each.is_spam for each in part]),
        )
        for part in (training, validation)
    )
    outputs, epochs = fitting.fit(
        module.to(running.DEVICE), recipe, learned, held_out, seed, advance
    )
    slope, bias = calibration.platt(outputs, held_out.is_spam, np.ones(len(outputs)))
    log_odds = outputs * slope + bias
    threshold = spam_threshold(log_odds[~held_out.is_spam])
    spam = int(learned.is_spam.sum() + held_out.is_spam.sum())
    ham = len(training) + len(validation) - spam
    return (
        Network(recipe, module, encoder, slope, bias, threshold, spam, ham),
        Trial(recipe, epochs, measure(held_out.is_spam, descent.sigmoid(log_odds))),
    )


def _untrained(recipe: Recipe, training: list[Example]) -> tuple[torch.nn.Module, Encoder]:
    if recipe.is_large:
        from spamward.baselines import distilbert

        return distilbert.pretrained(recipe)
    vocabulary = Vocabulary.of(each.tokens for each in training)
    return layers.BY_NAME[recipe.arch](vocabulary.size, recipe), vocabulary
