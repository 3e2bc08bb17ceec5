"""The linear model's scores for plain texts, without the MIME and the reasons that `scan` needs.

Replace-one asks about a million texts, and these steps would be half of its time. Whatever could
score differently here takes the full way instead.
"""

from collections.abc import Callable, Sequence

import numpy as np

from spamward.engine import features, passages
from spamward.engine.evidence import Evidence
from spamward.engine.model import Model
from spamward.mail import disguises, limits, links, spacing

_BATCH = 128  # texts, so that the arrays stay in the processor's cache
_LONGEST = min(limits.TEXT_CHARS, 10_000)


def log_odds(
    model: Model, texts: Sequence[str], in_full: Callable[[Sequence[str]], Sequence[float]]
) -> list[float]:
    scores = np.full(len(texts), np.nan)
    for start in range(0, len(texts), _BATCH):
        batch = enumerate(map(_evidence, texts[start : start + _BATCH]), start)
        found = {at: evidence for at, evidence in batch if evidence}
        if not found:
            continue
        data, _ = features.encode(list(found.values()))
        bag = features.bag(data)
        totals = bag.sum_by_message(model.weigh(data, bag)) + model.bias
        totals[passages.long_rows(data)] = np.nan
        scores[list(found)] = totals
    rest = np.flatnonzero(np.isnan(scores)).tolist()
    scores[rest] = in_full([texts[at] for at in rest])
    listed: list[float] = scores.tolist()
    return listed


def _evidence(text: str) -> Evidence | None:
    """Only for a short text with no markup, link or disguise, which has no facts and no signs."""
    subject, _, body = text.partition("\n")
    body = body.strip()
    is_plain = (
        len(text) <= _LONGEST
        and len(subject) <= limits.FIELD_CHARS
        and subject.isascii()
        and "=?" not in subject
        and not body.startswith("<")
        and disguises.undo(text) == (text, 0)
        and spacing.close_up(text) == text
        and not links.extract(body)[1]
    )
    return Evidence(f"{subject}\n", body, [], []) if is_plain else None
