"""Score messages with a network, and measure what their most telling words did."""

from collections.abc import Sequence
from itertools import chain

from spamward.baselines import preprocessing
from spamward.baselines.network import Network
from spamward.baselines.vocabulary import UNKNOWN, Row
from spamward.engine.scoring import MOST_REASONS
from spamward.engine.verdict import Reason
from spamward.mail.message import Message

_LEAST_WEIGHT = 0.05  # less would be printed as 0.0


def score(
    network: Network, messages: Sequence[Message], explains: bool
) -> tuple[list[float], list[list[Reason]]]:
    """The log-odds of each message, and the reasons that lean the same way.

    A reason's weight is how far the log-odds move when its word is made unknown throughout the
    message. That costs a pass for each word, so only those that lean furthest on their own are
    tried, and DistilBERT gives no reasons.
    """
    texts = list(map(preprocessing.text_of, messages))
    reasons: list[list[Reason]] = [[] for _ in texts]
    if network.recipe.is_large or not explains:
        return network.log_odds(texts), reasons
    tokens = list(map(preprocessing.tokens, texts))
    rows = list(map(network.encoder.encode, tokens))
    log_odds = network.log_odds_of_rows(rows)
    trials = _candidates(network, rows, log_odds)
    without = network.log_odds_of_rows([_without(rows[at], word) for at, word in trials])
    for (at, word), changed in zip(trials, without, strict=True):
        weight = log_odds[at] - changed
        if abs(weight) >= _LEAST_WEIGHT and (weight > 0) == (log_odds[at] >= 0):
            quote = preprocessing.source(texts[at], rows[at].index(word))
            reasons[at].append(Reason(f'the message says "{quote}"', quote, round(weight, 3)))
    return log_odds, [sorted(found, key=lambda each: -abs(each.weight)) for found in reasons]


def _candidates(network: Network, rows: list[Row], log_odds: list[float]) -> list[tuple[int, int]]:
    """Pairs of a row's place and one of its words."""
    words = sorted(set(chain.from_iterable(rows)))
    alone = dict(zip(words, network.log_odds_of_rows([(word,) for word in words]), strict=True))
    return [
        (at, word)
        for at, (row, value) in enumerate(zip(rows, log_odds, strict=True))
        for word in sorted({*row} - {UNKNOWN}, key=alone.__getitem__, reverse=value >= 0)[
            :MOST_REASONS
        ]
    ]


def _without(row: Row, word: int) -> Row:
    return tuple([UNKNOWN if each == word else each for each in row])
