"""Rank the terms that mark out each topic, by ConWea's measure."""

import math
from collections import Counter
from collections.abc import Sequence

KEPT = 100  # learned words that a model stores for each topic


def rank(
    documents: Sequence[Sequence[str]], topics: Sequence[int], topic_count: int, min_messages: int
) -> list[dict[str, float]]:
    """Each topic's terms that score above zero, best first. A document of topic -1 is in none.

    The score is the product of the share of the term's documents that are in the topic, the tanh
    of its mean count there, and its inverse document frequency.
    """
    everywhere: Counter[str] = Counter()
    holding = [Counter[str]() for _ in range(topic_count)]
    counts = [Counter[str]() for _ in range(topic_count)]
    for document, topic in zip(documents, topics, strict=True):
        everywhere.update(present := set(document))
        if topic >= 0:
            holding[topic].update(present)
            counts[topic].update(document)
    sizes = Counter(topics)
    ranks = []
    for topic in range(topic_count):
        scores = {
            term: (held / everywhere[term])
            * math.tanh(counts[topic][term] / sizes[topic])
            * math.log(len(documents) / everywhere[term])
            for term, held in holding[topic].items()
            if held >= min_messages and everywhere[term] < len(documents)
        }
        ranks.append(dict(sorted(scores.items(), key=lambda pair: (-pair[1], pair[0]))))
    return ranks


def common_enough(message_count: int) -> int:
    """How many messages must hold a word for it to be shown as learned."""
    return min(5, 1 + message_count // 20)
