"""Score a batch of messages, and give each score's largest contributions as its reasons."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spamward.engine import features, passages
from spamward.engine.evidence import FACT_WORDING, Evidence
from spamward.engine.features import FACTS, HEADING, PROSE, Bag, Encoded
from spamward.engine.model import Model
from spamward.engine.tokens import Indexes, Tokens
from spamward.engine.verdict import Reason

MOST_REASONS = 4
_QUOTE_CHARS = 80
_NEAR_MISS = 1.0  # a worst passage this far short of `spam` still makes its message `unsure`


class _Top(NamedTuple):
    """The largest contributions of several messages, message by message and largest first."""

    rows: Indexes
    fields: Indexes
    offsets: Indexes  # of the item in its segment
    is_pair: Indexes
    weights: NDArray[np.floating]


def score(
    model: Model, batch: Sequence[Evidence], explains: bool = True
) -> tuple[list[float], list[list[Reason]]]:
    """The log-odds of each message, and the reasons that lean the same way."""
    data, tokens = features.encode(batch)
    bag = features.bag(data)
    values = model.weigh(data, bag)
    log_odds = bag.sum_by_message(values) + model.bias
    reasons: list[list[Reason]] = [[] for _ in batch]
    if explains:
        reasons = _word(_largest(data, bag, values, log_odds), batch, data, tokens)

    rows = passages.long_rows(data)
    rows = rows[log_odds[rows] < model.spam_log_odds]
    if len(rows):
        cut, starts = passages.worst(data, bag, values, rows)
        bag = features.bag(cut)
        values = model.weigh(cut, bag)
        alone = bag.sum_by_message(values) + model.bias - model.passage_penalty
        decides = alone >= np.maximum(model.spam_log_odds - _NEAR_MISS, log_odds[rows])
        log_odds[rows[decides]] = alone[decides]
        if explains and decides.any():
            top = _largest(cut, bag, values, alone)
            skipped = starts - data.bounds[PROSE * data.size + rows]
            offsets = top.offsets + skipped[top.rows] * (top.fields == PROSE)
            found = _word(top._replace(rows=rows[top.rows], offsets=offsets), batch, data, tokens)
            for row in rows[decides]:
                reasons[row] = found[row]
    return log_odds.tolist(), reasons


def _largest(
    data: Encoded, bag: Bag, values: NDArray[np.float32], log_odds: NDArray[np.float64]
) -> _Top:
    direction = np.where(log_odds >= 0, 1.0, -1.0)
    pushes = bag.spread(direction)
    pushes *= values
    # Only what is near a message's largest push is worth sorting. Where that leaves too few, the
    # message's other pushes all take part.
    counts = bag.counts
    peaks = np.zeros(len(counts), np.float32)
    peaks[counts > 0] = np.maximum.reduceat(pushes, bag.bounds[:-1][counts > 0])
    floors = np.maximum(peaks, 0) * (counts > 60) * np.float32(0.4)
    picks = (pushes > floors.repeat(counts)).nonzero()[0]
    segments = np.searchsorted(bag.bounds, picks, "right") - 1
    too_few = (counts > 60) & (np.bincount(segments, minlength=len(counts)) < MOST_REASONS)
    if too_few.any():
        floors[too_few] = 0
        picks = (pushes > floors.repeat(counts)).nonzero()[0]
        segments = np.searchsorted(bag.bounds, picks, "right") - 1
    fields, rows = np.divmod(segments, data.size)
    order = np.argsort(rows * 1e6 - pushes[picks], kind="stable")
    ranks = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
    order = order[ranks < MOST_REASONS]
    places = bag.places[picks[order]]
    return _Top(
        rows[order],
        fields[order],
        (places >> 1) - data.bounds[segments[order]],
        places & 1,
        pushes[picks[order]] * direction[rows[order]],
    )


def _word(
    top: _Top, batch: Sequence[Evidence], data: Encoded, tokens: Tokens
) -> list[list[Reason]]:
    """Put contributions into words."""
    segments = np.minimum(top.fields, PROSE) * data.size + top.rows
    first = data.bounds[segments] + top.offsets
    starts, ends = top.offsets.copy(), top.offsets.copy()
    is_text = np.flatnonzero(top.fields <= PROSE)
    origin = tokens.offsets[segments[is_text]]
    starts[is_text] = tokens.starts[first[is_text]] - origin
    ends[is_text] = tokens.ends[(first + top.is_pair)[is_text]] - origin

    reasons: list[list[Reason]] = [[] for _ in batch]
    columns = top.rows, top.fields, starts, ends, top.weights.round(3)
    for row, field, start, end, weight in zip(*(c.tolist() for c in columns), strict=True):
        evidence = batch[row]
        if field == PROSE:
            quote = " ".join(evidence.prose[start:end].split())[:_QUOTE_CHARS]
            text = f'the text says "{quote}"'
        elif field == HEADING:
            quote = " ".join(evidence.heading[start:end].split())[:_QUOTE_CHARS]
            where = "subject" if start < evidence.heading.index("\n") else "sender's name"
            text = f'the {where} says "{quote}"'
        elif field == FACTS:
            kind, quote = evidence.facts[start][0], evidence.facts[start][1 : _QUOTE_CHARS + 1]
            text = FACT_WORDING[kind].format(quote)
        else:
            signal, quote = evidence.signs[start]
            quote = quote[:_QUOTE_CHARS]
            text = signal.wording.format(f'"{quote}"')
        reasons[row].append(Reason(text, quote, weight))
    return reasons
