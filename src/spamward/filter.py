"""The filter as Python programs use it."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from spamward import baselines
from spamward.engine import features, model, scoring, settings, verdict
from spamward.engine.evidence import Evidence, gather
from spamward.engine.verdict import Reason, Result
from spamward.errors import InputError
from spamward.mail import inputs, sources
from spamward.mail.authentication import Proof
from spamward.mail.inputs import Mail, Read
from spamward.mail.item import Item, Label
from spamward.mail.sources import PathName

if TYPE_CHECKING:
    from spamward.baselines.network import Network
    from spamward.engine.store import Store
    from spamward.topics import TopicModel

_TOPIC_CHARS = 2_000  # the start of a spam shows its topic, and the rest would slow the scan
_LISTED_LOG_ODDS = 30.0


def _load_topics(folder: PathName | None) -> TopicModel:
    from spamward import topics

    return topics.load(folder)


class Filter:
    """A model with the user's settings and corrections on top.

    `model` is a folder made by `spamward train`, and defaults to the shipped model. `home` holds
    the settings and corrections, and defaults to $SPAMWARD_HOME or the platform's data folder.
    `topics` is a folder made by `spamward topics fit`, and defaults to the shipped topics.
    With `personal=False` nothing in `home` is read.

    `model` may also be one of the study's networks, which takes the settings but no corrections.
    """

    model: model.Model | Network

    def __init__(
        self,
        model: PathName | None = None,
        *,
        home: PathName | None = None,
        personal: bool = True,
        topics: PathName | None = None,
    ) -> None:
        self.home = settings.default_home() if home is None else Path(home)
        self.settings = settings.load(self.home) if personal else settings.Settings()
        self._personal = personal
        if (folder := self.settings.topics if topics is None else topics) is not None:
            self.topics = _load_topics(folder)
        self._load(Path(model) if model is not None else self.settings.model)

    def _load(self, folder: Path | None) -> None:
        base: model.Model | Network
        if folder and baselines.holds_network(folder):
            base = baselines.load(folder)
        else:
            base = model.load(folder or model.SHIPPED)
        if (score := self.settings.spam_threshold) is not None:
            base = base._replace(spam_log_odds=math.log(score / (1 - score)))
        self._base = base
        self.reload()

    def reload(self) -> None:
        """Take up the corrections that other processes have made."""
        store = self.store()
        if store is None or not isinstance(self._base, model.Model):
            self.model, self._correspondents = self._base, frozenset[str]()
        else:
            from spamward.engine import corrections

            self.model = corrections.personalise(self._base, store, self.settings.trusted_servers)
            self._correspondents = store.correspondents()
        self._weighs_facts = isinstance(self.model, model.Model) and any(
            table[features.FIRST_FACT : features.FIRST_SIGNAL].any() for table in self.model.tables
        )

    @cached_property
    def topics(self) -> TopicModel:
        """The shipped ones are loaded when the first spam is met."""
        return _load_topics(None)

    @property
    def arch(self) -> str:
        """The kind of model, as `train --arch` names it."""
        return "linear" if isinstance(self._base, model.Model) else self._base.arch

    def store(self, create: bool = False) -> Store | None:
        """The corrections that this filter uses, if there are any."""
        path = self.home / settings.CORRECTIONS_FILE
        if not self._personal or self.arch != "linear" or not (create or path.exists()):
            return None
        from spamward.engine.store import Store

        return Store(path)

    def scan(self, message: Mail) -> Result:
        """Judge one message. Raises InputError if it cannot be read."""
        read = inputs.read_one(message)
        if read.item.error:
            raise InputError(read.item.error)
        return self.judge([read])[0]

    def scan_many(self, messages: Iterable[Mail]) -> Iterator[Result]:
        """Judge a stream of messages, in order. A Path among them gives all the mail under it."""
        return chain.from_iterable(self.scan_batches(inputs.items(messages)))

    def scan_paths(self, *paths: PathName) -> Iterator[Result]:
        """Judge every message in these files and folders, in order."""
        return chain.from_iterable(self.scan_batches(sources.read(paths)))

    def scan_batches(self, items: Iterable[Item]) -> Iterator[list[Result]]:
        # A stage at a time over the whole batch keeps that stage's code in the processor's cache.
        for batch in features.in_batches(items, inputs.raw_size, first=1):
            yield self.judge(list(map(inputs.read, batch)))

    def judge(self, batch: list[Read], explains: bool = True) -> list[Result]:
        """Judge messages that are already parsed. Every way of scanning ends here.

        With `explains=False` there are no topics, and a network gives no reasons.
        """
        own, current = self.settings, self.model
        evidence = [
            gather(read.message, own.trusted_servers, self._correspondents, self._weighs_facts)
            for read in batch
        ]
        if isinstance(current, model.Model):
            scored = scoring.score(current, evidence)
        else:
            from spamward.baselines.reasons import score

            scored = score(current, [read.message for read in batch], explains)
        results = []
        for (item, message), found, log_odds, reasons in zip(batch, evidence, *scored, strict=True):
            if item.error:
                results.append(verdict.unread(item.source, item.error))
                continue
            if (own.allow or own.block) and (
                listing := own.listing(message.sender_address, found.proof is Proof.PASSED)
            ):
                name, entry = listing
                goal = _LISTED_LOG_ODDS if name == "block" else -_LISTED_LOG_ODDS
                reason = Reason(f"your {name} list has {entry}", entry, round(goal - log_odds, 3))
                log_odds, reasons = goal, [reason]
            results.append(
                verdict.judge(
                    item.source,
                    message.subject,
                    message.sender,
                    log_odds,
                    current.spam_log_odds,
                    reasons,
                )
            )
        if explains:
            self._add_topics(results, evidence)
        return results

    def _add_topics(self, results: list[Result], evidence: list[Evidence]) -> None:
        if rows := [at for at, result in enumerate(results) if result.verdict == "spam"]:
            texts = [f"{results[at].subject}\n{evidence[at].prose[:_TOPIC_CHARS]}" for at in rows]
            for at, (topic, _) in zip(rows, self.topics.label_texts(texts), strict=True):
                results[at] = results[at]._replace(topic=topic)

    def learn(
        self,
        *,
        spam: Mail | Iterable[Mail] = (),
        ham: Mail | Iterable[Mail] = (),
        sent: Mail | Iterable[Mail] = (),
        forget: Mail | Iterable[Mail] = (),
    ) -> Counter[str]:
        """Store corrections and take them up. `sent` is ham whose recipients become trusted.

        Returns how many were `added`, `relabelled`, `known`, `forgotten` or `unknown`. Raises
        InputError after learning the rest if any message cannot be read.
        """
        unreadable: list[Item] = []
        given: dict[Label | None, Mail | Iterable[Mail]]
        given = {None: forget, "spam": spam, "ham": ham, "sent": sent}
        streams = [inputs.labelled(mail, label) for label, mail in given.items()]
        outcomes = self.learn_items(chain.from_iterable(streams), unreadable.append)
        for item in unreadable:
            raise InputError(f"{item.source or 'a message'} was not learned: {item.error}")
        return outcomes

    def learn_items(self, items: Iterable[Item], report: Callable[[Item], None]) -> Counter[str]:
        """Store each item under its label, or forget it if it has none."""
        outcomes = self.store_items(items, report)
        self.reload()
        return outcomes

    def store_items(self, items: Iterable[Item], report: Callable[[Item], None]) -> Counter[str]:
        """As `learn_items`, but the fit is left to the next `reload`."""
        from spamward.engine import corrections

        if self.arch != "linear":
            raise InputError(
                f"the {self.arch} network in {self.model.folder} cannot take corrections; "
                "train it again with this mail added, or use a linear model"
            )
        store = self.store(create=True)
        if store is None:
            raise InputError("a filter made with personal=False cannot learn")
        lessons = (
            (item.raw, message, item.label) for item, message in inputs.readable(items, report)
        )
        return corrections.record(store, lessons)
