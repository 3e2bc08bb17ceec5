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
_LEAST_MOVE = 1e-4  # less may be rounding


def score(
    network: Network, messages: Sequence[Message], explains: bool
) -> tuple[list[float], list[list[Reason]]]:
    """The log-odds of each message, and the reasons that lean the same way.

    A word is a reason only if the score moves back when the word is made unknown. A network that
    is sure of a message hardly misses any one word, so the weight is the mean of that move and of
    what the word adds to a message of one unknown word. Each word tried costs a pass, so only
    those that lean furthest on their own are, and DistilBERT gives no reasons.
    """
    texts = list(map(preprocessing.text_of, messages))
    reasons: list[list[Reason]] = [[] for _ in texts]
    if network.recipe.is_large or not explains:
        return network.log_odds(texts), reasons
    rows = [network.encoder.encode(preprocessing.tokens(text)) for text in texts]
    log_odds = network.log_odds_of_rows(rows)
    alone = _alone(network, rows)
    signs = [1 if value >= 0 else -1 for value in log_odds]
    trials = [(at, word) for at, row in enumerate(rows) for word in _leaning(row, signs[at], alone)]
    without = network.log_odds_of_rows([_without(rows[at], word) for at, word in trials])
    for (at, word), changed in zip(trials, without, strict=True):
        move = log_odds[at] - changed
        weight = (move + alone[word]) / 2
        if signs[at] * move >= _LEAST_MOVE and signs[at] * weight >= _LEAST_WEIGHT:
            quote = preprocessing.source(texts[at], rows[at].index(word))
            text = f'the message says "{quote}"' if quote else "the message has no words to read"
            reasons[at].append(Reason(text, quote, round(weight, 3)))
    return log_odds, [sorted(found, key=lambda each: -abs(each.weight)) for found in reasons]


def _alone(network: Network, rows: list[Row]) -> dict[int, float]:
    """The log-odds of each word as a message, less those of an unknown word."""
    words = sorted({UNKNOWN, *chain.from_iterable(rows)})
    found = dict(zip(words, network.log_odds_of_rows([(word,) for word in words]), strict=True))
    return {word: value - found[UNKNOWN] for word, value in found.items()}


def _leaning(row: Row, sign: int, alone: dict[int, float]) -> list[int]:
    words = [word for word in set(row) if sign * alone[word] > 0]
    return sorted(words, key=lambda word: -sign * alone[word])[:MOST_REASONS]


def _without(row: Row, word: int) -> Row:
    return tuple([UNKNOWN if each == word else each for each in row])
