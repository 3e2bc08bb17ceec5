"""Fit the changes to a model's weights that a user's corrections call for.

The fit finds the smallest change that puts each correction well on its side while the model's
anchors, typical messages of both classes, stay where they were. Without the anchors, teaching
only spam would raise every common word and tip all mail toward spam.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spamward.engine import descent, features
from spamward.engine.descent import Flags, Floats
from spamward.engine.features import FIRST_FACT, FIRST_SIGNAL, Encoded
from spamward.engine.model import UNIT, Anchors, Model, quantize

_PASSES = 12
_CLEARANCE = 3.0  # log-odds past the verdict's threshold that a correction must reach
_LEAST_MOVE = 1.5  # one that is right already still teaches its sender and its words
_ANCHOR_PLAY = 0.3
# How freely a weight may change, and how firmly a message holds to its goal.
_FACT_FREEDOM, _SIGNAL_FREEDOM = 3.0, 0.02
_CORRECTION_FIRMNESS, _HAM_ANCHOR_FIRMNESS, _SPAM_ANCHOR_FIRMNESS = 50.0, 3.0, 0.5
_DAMPING = 0.5


class Changes(NamedTuple):
    buckets: NDArray[np.uint32]
    steps: NDArray[np.int16]

    def applied_to(self, model: Model) -> Model:
        weights = model.weights.copy()
        changed = weights[self.buckets].astype(np.int32) + self.steps
        weights[self.buckets] = np.clip(changed, -32767, 32767)
        return model._replace(weights=weights)


def fit(model: Model, anchors: Anchors, taught: Encoded, is_spam: Flags) -> Changes:
    """The same corrections in the same order always give the same changes."""
    data = features.concatenate([taught, anchors.data])
    sides = np.where(np.concatenate((is_spam, anchors.is_spam)), 1.0, -1.0)
    rows = _rows(data)
    now = np.array([model.weights[buckets] @ scales for buckets, scales in rows[: taught.size]])
    now = now * UNIT + model.bias
    shortfall = np.where(is_spam, model.spam_log_odds - now, now) + _CLEARANCE
    goals = np.concatenate(
        (np.maximum(shortfall, _LEAST_MOVE), np.full(anchors.data.size, -_ANCHOR_PLAY))
    )
    firmness = np.concatenate(
        (
            np.full(taught.size, _CORRECTION_FIRMNESS),
            np.where(anchors.is_spam, _SPAM_ANCHOR_FIRMNESS, _HAM_ANCHOR_FIRMNESS),
        )
    )
    change = _solve(rows, sides, goals, firmness, _freedom(taught, anchors.data))
    moved = np.flatnonzero(change)
    return Changes(moved.astype(np.uint32), quantize(change[moved]))


def _rows(data: Encoded) -> list[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    """Each message's buckets, with the scale of each summed over the fields that it stands in."""
    rows: list[tuple[NDArray[np.intp], NDArray[np.float32]]] = []
    for some, bag in features.bags(data, np.arange(data.size)):
        owners = np.repeat(np.tile(np.arange(len(some)), 4), np.diff(bag.bounds))
        keys, merged = np.unique(owners * features.TABLE_SIZE + bag.buckets, return_inverse=True)
        scales = np.bincount(merged, bag.spread(np.ones(len(some)))).astype(np.float32)
        cuts = np.searchsorted(keys, np.arange(1, len(some)) * features.TABLE_SIZE)
        rows += zip(np.split(keys % features.TABLE_SIZE, cuts), np.split(scales, cuts), strict=True)
    return rows


def _freedom(taught: Encoded, anchors: Encoded) -> descent.Table:
    """Only what the corrections hold may change, and the less the commoner it is elsewhere."""
    counts = descent.occurrences(taught, np.arange(taught.size), np.ones(taught.size))
    held = np.flatnonzero(counts)
    elsewhere = descent.occurrences(anchors, np.arange(anchors.size), np.ones(anchors.size))[held]
    by_kind = np.select(
        [held >= FIRST_SIGNAL, held >= FIRST_FACT], [_SIGNAL_FREEDOM, _FACT_FREEDOM], 1.0
    )
    counts[held] = by_kind * (1 + elsewhere / 4) ** -_DAMPING
    return counts


def _solve(
    rows: list[tuple[NDArray[np.intp], NDArray[np.float32]]],
    sides: Floats,
    goals: Floats,
    firmness: Floats,
    freedom: descent.Table,
) -> descent.Table:
    """Coordinate descent on the dual of a squared hinge loss."""
    change = np.zeros(features.TABLE_SIZE, np.float32)
    pulls = np.zeros(len(rows))
    rng = np.random.default_rng(0)
    for _ in range(_PASSES):
        for at in rng.permutation(len(rows)).tolist():
            buckets, scales = rows[at]
            gap = goals[at] - sides[at] * (change[buckets] @ scales) - pulls[at] / firmness[at]
            if gap > 0 or pulls[at] > 0:
                direction = freedom[buckets] * scales
                step = max(gap / (direction @ scales + 1 / firmness[at]), -pulls[at])
                pulls[at] += step
                change[buckets] += np.float32(step * sides[at]) * direction
    return change
