"""What a pile of mail holds of each topic: how much, when, from whom and in what words."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import numpy as np

from spamward.mail import domains, headers
from spamward.mail.inputs import Read
from spamward.topics import corpus
from spamward.topics.model import Labelled, text_of

_EXAMPLES, _WORDS, _EXCERPT_CHARS = 4, 15, 220
_TEXTS_FOR_WORDS, _CHARS_FOR_WORDS = 500, 2000  # of each topic, and of each text
_FIRST_YEAR = 1990


class Example(NamedTuple):
    score: float
    subject: str
    sender: str
    excerpt: str


@dataclass
class Topic:
    count: int = 0
    days: Counter[date] = field(default_factory=Counter)
    senders: Counter[str] = field(default_factory=Counter)
    examples: list[Example] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


def survey(labelled: Iterable[tuple[Read, Labelled]]) -> dict[str, Topic]:
    """The topics, largest first. Memory does not grow with the number of messages."""
    topics: defaultdict[str, Topic] = defaultdict(Topic)
    texts: defaultdict[str, list[str]] = defaultdict(list)
    chance = np.random.default_rng(0)
    for read, (_, subject, name, score, _) in labelled:
        if name is None:
            continue
        topic, message = topics[name], read.message
        topic.count += 1
        topic.days.update(filter(None, [day_of(read)]))
        topic.senders.update(filter(None, [domains.of_address(message.sender_address)]))
        if all(each.subject != subject for each in topic.examples):
            excerpt = " ".join(message.prose[: 2 * _EXCERPT_CHARS].split())[:_EXCERPT_CHARS]
            example = Example(score, subject, message.sender, excerpt)
            topic.examples = heapq.nlargest(_EXAMPLES, [*topic.examples, example])
        # Each message has the same chance of being among those whose words are counted.
        at = topic.count - 1 if topic.count <= _TEXTS_FOR_WORDS else chance.integers(topic.count)
        if at < _TEXTS_FOR_WORDS:
            texts[name][at : at + 1] = [text_of(read)[:_CHARS_FOR_WORDS]]
    if topics:
        pile = corpus.read([text for own in texts.values() for text in own])
        members = np.repeat(np.eye(len(texts)), list(map(len, texts.values())), axis=0)
        telling = corpus.telling(corpus.tabulate(pile, 2, 50_000), members, _WORDS)
        for name, words in zip(texts, telling, strict=True):
            topics[name].words = words
    return dict(sorted(topics.items(), key=lambda item: -item[1].count))


def day_of(read: Read) -> date | None:
    """When it arrived. The top Received line is the user's own server's, and Date may be forged."""
    fields = headers.in_order(read.message.header_block, "received", "date")
    values = [value.rpartition(";")[2] for name, value in fields if name == "received"][:1]
    values += [value for name, value in fields if name == "date"][:1]
    for value in (*values, read.item.cells.get("date", "")):
        for parse in (parsedate_to_datetime, datetime.fromisoformat):
            with suppress(ValueError, OverflowError):
                day = parse(value.strip()).date()
                if day.year >= _FIRST_YEAR and (day - date.today()).days <= 1:
                    return day
    return None
