"""spamward's own method: spread the seeds through like messages, then learn each topic's words."""

from collections.abc import Sequence

from spamward.topics.default.linear import TermWeights, load
from spamward.topics.method import Progress, Seeds, Settings

__all__ = ["SETTINGS", "fit", "load"]
SETTINGS: Settings = {"neighbours": 15, "rounds": 8, "terms": 40_000, "other_below": 0.5}


def fit(
    texts: Sequence[str], seeds: Seeds, settings: Settings, random_seed: int, progress: Progress
) -> TermWeights:
    from spamward.topics.default import fitting  # a scan loads this package, and needs no SciPy

    return fitting.fit(texts, seeds, settings, random_seed, progress)
