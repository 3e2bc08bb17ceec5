"""Fit the changes to a model's weights that a user's corrections call for.

The fit finds the smallest change that puts each correction well on its side while the model's
anchors, typical messages of both classes, stay where they were. Without the anchors, teaching
only spam would raise every common word and tip all mail toward spam.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spamward.engine import descent, features, passages
from spamward.engine.descent import Flags, Floats
from spamward.engine.features import FIRST_FACT, FIRST_SIGNAL, Encoded
from spamward.engine.model import Anchors, Model, quantize

_PASSES, _LAST_PASSES = 8, 2
# How far past its verdict's threshold a correction must end, and how far it must move even if it is
# right already, in log-odds: with no corrections of the other class, and with many.
_CLEARANCE = 1.2, 11.0
_LEAST_MOVE = 0.5, 3.0
_SOME = 15  # corrections of the other class that give half of that range
_ANCHOR_PLAY = 0.3
# How freely a weight may change, and how firmly a message holds to its goal.
_FACT_FREEDOM, _SIGNAL_FREEDOM = 3.0, 0.06
_CORRECTION_FIRMNESS, _HAM_ANCHOR_FIRMNESS, _SPAM_ANCHOR_FIRMNESS = 50.0, 3.0, 0.5
_DAMPING = 0.5


class Changes(NamedTuple):
    buckets: NDArray[np.uint32]
    steps: NDArray[np.int16]

    def applied_to(self, model: Model) -> Model:
        """On a server, a user's changes go on top of the site's."""
        beneath = model.corrections
        table = np.zeros(features.TABLE_SIZE, np.int16) if beneath is None else beneath.copy()
        table[self.buckets] = np.clip(table[self.buckets] + self.steps.astype(int), -32767, 32767)
        return model._replace(corrections=table)


def fit(model: Model, anchors: Anchors, taught: Encoded, is_spam: Flags) -> Changes:
    """The same corrections in the same order always give the same changes."""
    # Only the other class can show which of a message's words are particular to its own.
    opposed = np.where(is_spam, (~is_spam).sum(), is_spam.sum())
    # Long wanted mail may have been condemned by one passage, which is then a lesson too.
    long = passages.long_rows(taught)
    long = long[~is_spam[long]]
    lessons = features.concatenate([taught, passages.worst_of_all(taught, long, model.weigh)])
    origins = np.concatenate((np.arange(taught.size), long))
    is_spam, contrast = is_spam[origins], (opposed / (opposed + _SOME))[origins]

    rows = _rows(features.concatenate([lessons, anchors.data]))
    sides = np.where(np.concatenate((is_spam, anchors.is_spam)), 1.0, -1.0)
    now = model.log_odds(lessons, np.arange(lessons.size))
    now[taught.size :] -= model.passage_penalty + model.spam_log_odds
    contrast[taught.size :] = 0
    clearance, least = (np.interp(contrast, (0, 1), span) for span in (_CLEARANCE, _LEAST_MOVE))
    shortfall = np.where(is_spam, model.spam_log_odds - now, now) + clearance
    goals = np.concatenate(
        (np.maximum(shortfall, least), np.full(anchors.data.size, -_ANCHOR_PLAY))
    )
    firmness = np.concatenate(
        (
            np.full(lessons.size, _CORRECTION_FIRMNESS),
            np.where(anchors.is_spam, _SPAM_ANCHOR_FIRMNESS, _HAM_ANCHOR_FIRMNESS),
        )
    )
    change = _solve(rows, sides, goals, firmness, _freedom(taught, anchors.data), lessons.size)
    moved = np.flatnonzero(change)
    return Changes(moved.astype(np.uint32), quantize(change[moved]))


def _rows(data: Encoded) -> list[tuple[NDArray[np.intp], NDArray[np.float32]]]:
    """Each message's buckets, with the scale of each summed over the fields that it stands in."""
    rows: list[tuple[NDArray[np.intp], NDArray[np.float32]]] = []
    for some, _, bag in features.bags(data, np.arange(data.size)):
        owners = np.repeat(np.tile(np.arange(len(some)), 4), bag.counts)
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
    lessons: int,
) -> descent.Table:
    """Coordinate descent on the dual of a squared hinge loss. The first rows are `lessons`."""
    change = np.zeros(features.TABLE_SIZE, np.float32)
    pulls = [0.0] * len(rows)
    given = list(zip(rows, sides.tolist(), goals.tolist(), (1 / firmness).tolist(), strict=True))
    rng = np.random.default_rng(0)
    # The corrections have the last word, even against a copy of one among the anchors.
    for count in [len(rows)] * _PASSES + [lessons] * _LAST_PASSES:
        for at in rng.permutation(count).tolist():
            (buckets, scales), side, goal, slack = given[at]
            now = change.take(buckets)
            gap = goal - side * float(now.dot(scales)) - pulls[at] * slack
            if gap > 0 or pulls[at] > 0:
                direction = freedom.take(buckets) * scales
                step = max(gap / (float(direction.dot(scales)) + slack), -pulls[at])
                pulls[at] += step
                change[buckets] = now + step * side * direction
    return change
