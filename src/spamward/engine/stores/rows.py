"""One owner's corrections as any store holds them, and the ways in which they change."""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import batched
from typing import NamedTuple, Protocol

from spamward.mail.item import Label

_COPIED_AT_ONCE = 200


class Correction(NamedTuple):
    digest: str
    label: Label | None  # None forgets the message
    packed: bytes = b""
    recipients: Sequence[str] = ()


class Row(NamedTuple):
    digest: str
    label: Label
    learned_at: float
    packed: bytes  # the message, by zlib
    recipients: Sequence[str]


class Rows(Protocol):
    """An open transaction."""

    def versions(self, digests: Sequence[str] | None = None) -> dict[str, tuple[Label, float]]:
        """The label of each of these that is held, or of all, and when it was learned."""

    def fetch(self, digests: Sequence[str]) -> list[Row]: ...

    def replace(self, digests: Collection[str], rows: Collection[Row]) -> None:
        """Delete `digests`, add `rows`, and start a new revision."""


def teach(target: Rows, corrections: Sequence[Correction]) -> Counter[str]:
    """Record these, and count how many were added, relabelled, known, forgotten or unknown."""
    held = target.versions([each.digest for each in corrections])
    labels: dict[str, Label | None] = {digest: label for digest, (label, _) in held.items()}
    changed: dict[str, Row | None] = {}
    outcomes: Counter[str] = Counter()
    for digest, label, packed, recipients in corrections:
        before = labels.get(digest)
        if before == label or (before, label) == ("sent", "ham"):
            outcomes["known" if label else "unknown"] += 1
            continue
        outcomes["forgotten" if not label else "relabelled" if before else "added"] += 1
        labels[digest] = label
        changed[digest] = label and Row(digest, label, time.time(), packed, recipients)
    if changed:
        target.replace(changed, [row for row in changed.values() if row])
    return outcomes


def merge(source: Rows, target: Rows) -> Counter[str]:
    """Add what `target` lacks. Where the two disagree, the later correction stands."""
    held = target.versions()
    outcomes: Counter[str] = Counter()
    wanted = []
    for digest, (label, learned_at) in source.versions().items():
        if digest in held and (held[digest][0] == label or held[digest][1] >= learned_at):
            outcomes["known"] += 1
        else:
            outcomes["relabelled" if digest in held else "added"] += 1
            wanted.append(digest)
    _copy(wanted, source, target)
    return outcomes


def mirror(source: Rows, target: Rows) -> None:
    """Make `target` the same as `source`, even if that was restored from a backup."""
    held, current = target.versions(), source.versions()
    target.replace(held.keys() - current.keys(), ())
    _copy([digest for digest in current if held.get(digest) != current[digest]], source, target)


def _copy(digests: list[str], source: Rows, target: Rows) -> None:
    for some in batched(digests, _COPIED_AT_ONCE, strict=False):
        target.replace(some, source.fetch(some))
