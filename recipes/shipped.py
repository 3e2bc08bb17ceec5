"""How the shipped model is made from the corpus.

Words are learned. The signs in sender and links keep their reasoned weights, and single senders
and domains get none: the corpus has too little wanted mail with headers to judge them by.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recipes.corpus import OLD, Sample
from spamward.engine import calibration, features, model, training
from spamward.engine.descent import Floats, Linear, Recipe
from spamward.engine.signals import Signal

# Few passes and strong smoothing: more of either fits the sources and not the next one.
# A tighter bound would let short phishing through.
RECIPE = Recipe(
    epochs=2, rate=90, damping=0.6, smoothing=2, bias_rate=0, doubt=1, new_rate=0, bound=25
)
SOURCE_POWER = 0.35  # a source's share grows as this power of its size
SMALLEST_SOURCE = 30
OWN_WEIGHT, COMMERCIAL_WEIGHT, MODEL_WRITTEN_WEIGHT = 12.0, 2.0, 0.6
MOST_LOPSIDED = 9.0
# Much of their "phishing" reads as harmless office mail, which words alone should never condemn.
DOUBTFUL, DOUBTFUL_WEIGHT = ("sydkiwi_ai_phish", "vtriad_llm"), 0.1
OLD_WEIGHT = 2.0
HAM_KEPT = 0.99  # of commercial and service mail, judged by its words alone


class Fitted(NamedTuple):
    model: model.Model
    anchors: model.Anchors
    without_fold: list[model.Model]  # the models whose mean it is, each blind to some sources


def fit(samples: Sequence[Sample]) -> Fitted:
    data = features.encode_all(sample.text_only for sample in samples)
    is_spam = np.array([sample.is_spam for sample in samples])
    folds = np.array([sample.fold for sample in samples])
    fits, held_out = training.cross_fit(data, is_spam, importance(samples), folds, RECIPE)

    say = _say_in_calibration(samples)
    slope, intercept = calibration.platt(held_out.whole[say > 0], is_spam[say > 0], say[say > 0])
    log_odds = held_out.whole * slope + intercept
    tuning_ham = ~is_spam & np.array([sample.is_for_tuning for sample in samples])
    guarded = tuning_ham & np.array([sample.is_commercial for sample in samples])
    threshold = max(calibration.quantile(log_odds[guarded], HAM_KEPT), training.LEAST_SPAM_LOG_ODDS)
    penalty = training.passage_penalty(held_out.passage[tuning_ham] * slope + intercept, threshold)

    counts = int(is_spam.sum()), int((~is_spam).sum())

    def finished(fit: Linear) -> model.Model:
        weights, bias, bound = fit.calibrated(slope, intercept)
        for signal in Signal:
            weights[features.FIRST_SIGNAL + signal.position] = signal.weight
        return model.Model(model.quantize(weights), bias, threshold, penalty, bound, *counts)

    # Anchors ship inside the model, so they come from the project's own samples alone.
    own = np.flatnonzero([sample.origin == "own" for sample in samples])
    anchors = training.choose_anchors(data, is_spam, own)
    return Fitted(finished(training.mean_of(fits)), anchors, [finished(each) for each in fits])


def importance(samples: Sequence[Sample]) -> Floats:
    """Weights under which no campaign, source or language dominates its class."""
    weights = _totals([(s.source, s.group) for s in samples], np.ones(len(samples))) ** -0.5
    sizes = _totals([(s.source, s.is_spam) for s in samples], weights)
    weights *= np.maximum(sizes, SMALLEST_SOURCE) ** (SOURCE_POWER - 1)
    by_origin = {"own": OWN_WEIGHT, "model-written": MODEL_WRITTEN_WEIGHT}
    weights *= [by_origin.get(s.origin, 1.0) for s in samples]
    weights *= [COMMERCIAL_WEIGHT if s.is_commercial and s.origin == "real" else 1 for s in samples]
    by_source = dict.fromkeys(DOUBTFUL, DOUBTFUL_WEIGHT) | dict.fromkeys(OLD, OLD_WEIGHT)
    weights *= [by_source.get(s.source, 1.0) for s in samples]
    # A language must not be evidence, so its classes are brought level, within reason.
    side = _totals([(s.language, s.is_spam) for s in samples], weights)
    other_side = _totals([s.language for s in samples], weights) - side
    return weights * np.sqrt(np.clip(other_side / side, 1 / MOST_LOPSIDED, MOST_LOPSIDED))


def _say_in_calibration(samples: Sequence[Sample]) -> Floats:
    """Recent mail from outside the project, in the tuning half, with large sources scaled down."""
    left_out = ("written", *OLD, *DOUBTFUL)
    counted = [s.is_for_tuning and s.source not in left_out for s in samples]
    sizes = _totals([(s.source, s.is_spam) for s in samples], np.array(counted, float))
    return np.array(counted) / np.sqrt(np.maximum(sizes, SMALLEST_SOURCE))


def _totals(keys: Sequence[object], amounts: Floats) -> Floats:
    """For each position, the sum of the amounts that share its key."""
    totals: Counter[object] = Counter()
    for key, amount in zip(keys, amounts.tolist(), strict=True):
        totals[key] += amount
    return np.array([totals[key] for key in keys], float)
