"""Compare the topics that a model gave with the true ones."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class TopicScore(NamedTuple):
    messages: int  # that truly have this topic
    precision: float
    recall: float
    f1: float


class Evaluation(NamedTuple):
    messages: int
    micro_f1: float
    macro_f1: float
    topics: dict[str, TopicScore]
    confusion: dict[str, dict[str, int]]  # by true topic, then by the topic given


def evaluate(true: Iterable[str], given: Iterable[str]) -> Evaluation:
    """As in scikit-learn, the macro mean is over the topics that either side names."""
    pairs = Counter(zip(true, given, strict=True))
    names = sorted({name for pair in pairs for name in pair})
    confusion = {name: {other: pairs[name, other] for other in names} for name in names}
    topics = {}
    for name, row in confusion.items():
        right, truly = row[name], sum(row.values())
        chosen = sum(each[name] for each in confusion.values())
        rates = right / max(chosen, 1), right / max(truly, 1), 2 * right / (truly + chosen)
        topics[name] = TopicScore(truly, *rates)
    micro = sum(pairs[name, name] for name in names) / max(pairs.total(), 1)
    macro = sum(each.f1 for each in topics.values()) / max(len(names), 1)
    return Evaluation(pairs.total(), micro, macro, topics, confusion)
