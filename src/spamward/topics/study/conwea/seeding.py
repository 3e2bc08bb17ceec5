"""Label messages by their seeds, and revise the seeds from what the network predicts."""

import math
from collections import Counter
from collections.abc import Sequence

Ranks = Sequence[dict[str, float]]  # each topic's terms, best first
Terms = list[list[str]]  # each topic's seeds


def pseudo_label(document: Sequence[str], seeds: Terms) -> int | None:
    """The topic whose seeds occur most often, unless none occurs or two topics tie."""
    counts = Counter(document)
    totals = [sum(counts[seed] for seed in own) for own in seeds]
    most = max(totals)
    return totals.index(most) if most and totals.count(most) == 1 else None


def disambiguate(senses: Sequence[Terms], ranks: Ranks) -> Terms:
    """Of each seed's senses keep the best for its topic, or all if none is ranked."""
    kept: Terms = []
    for seeds, rank in zip(senses, ranks, strict=True):
        kept.append([])
        for choices in seeds:
            ranked = [sense for sense in choices if sense in rank]
            kept[-1] += [max(ranked, key=rank.__getitem__)] if ranked else choices
    return kept


def expand(current: Terms, pinned: Terms, ranks: Ranks, sizes: Sequence[int], most: int) -> Terms:
    """Each topic's pinned seeds and top terms. `sizes` counts the messages of each topic.

    A term that two topics want goes to the one that ranks it higher, and a topic that would be
    left with nothing keeps its seeds.
    """
    taken = {seed for own in pinned for seed in own}
    owners: dict[str, int] = {}
    for topic, (rank, size) in enumerate(zip(ranks, sizes, strict=True)):
        for term in list(rank)[: min(most, int(math.log(max(size, 1), 1.5)))]:
            if term not in taken and (term not in owners or rank[term] > ranks[owners[term]][term]):
                owners[term] = topic
    return [
        [*pinned[topic], *(term for term, owner in owners.items() if owner == topic)] or old
        for topic, old in enumerate(current)
    ]
