"""Draw the messages to audit from any amount of mail."""

import heapq
from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import NamedTuple

from spamward.audit import words
from spamward.audit.letter import Letter, reading
from spamward.audit.plan import Plan
from spamward.mail import inputs
from spamward.mail.item import Item, Label


class Sample(NamedTuple):
    letters: list[Letter]
    drawn_from: int
    labels: set[Label | None]  # in all of the mail, drawn or not

    @property
    def is_labelled(self) -> bool:
        return any(self.labels)


def draw(items: Iterable[Item], plan: Plan, skip: Callable[[Item], None]) -> Sample:
    """Each message has the same chance, and only those drawn are kept or parsed."""
    rng, count = Random(f"{plan.seed} sample"), 0
    labels: set[Label | None] = set()

    def lots() -> Iterator[tuple[float, int, Item]]:
        nonlocal count
        for item in items:
            if item.error:
                skip(item)
            else:
                labels.add(item.label)
                yield rng.random(), (count := count + 1), item

    drawn = lots() if plan.sample is None else heapq.nsmallest(plan.sample, lots())
    kept = [item for _, _, item in sorted(drawn, key=lambda lot: lot[1])]
    letters = list(map(Letter, inputs.readable(kept, skip)))
    return Sample(letters, count, labels)


def vocabulary(items: Iterable[Item], skip: Callable[[Item], None]) -> list[str]:
    texts = (reading(message) for _, message in inputs.readable(items, skip))
    return list(dict.fromkeys(word for text in texts for word in words.distinct(text)))
