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
from spamward.engine.stores.folder import SITE, Folder
from spamward.engine.verdict import Reason, Result
from spamward.errors import InputError
from spamward.mail import batches, inputs, sources
from spamward.mail.authentication import Proof
from spamward.mail.inputs import Mail, Read
from spamward.mail.item import Item, Label
from spamward.mail.sources import PathName
from spamward.workers import ALONE, Workers

if TYPE_CHECKING:
    from spamward.baselines.network import Network
    from spamward.engine.stores.sqlite import Store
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
    _owner = SITE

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
        self.corrections = self.settings.corrections(self.home)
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
        """Take up the corrections that other processes and hosts have made."""
        self.corrections.refresh(self._owner)
        self._fit()

    def _fit(self) -> None:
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

    def store(self) -> Store | None:
        """The corrections that this filter uses, if there are any."""
        path = self.corrections.path(self._owner)
        if not self._personal or self.arch != "linear" or not path.exists():
            return None
        from spamward.engine.stores.sqlite import Store

        return Store(path)

    def scan(self, message: Mail) -> Result:
        """Judge one message. Raises InputError if it cannot be read."""
        read = inputs.read_one(message)
        if read.item.error:
            raise InputError(read.item.error)
        return self.judge([read])[0]

    def scan_many(
        self, messages: Iterable[Mail], *, workers: int = 1, scheduler: str | None = None
    ) -> Iterator[Result]:
        """Judge a stream of messages, in order. A Path among them gives all the mail under it.

        The work is shared among `workers` forked processes, or by the Dask cluster at `scheduler`.
        """
        return self._scan_all(inputs.items(messages), Workers(workers, scheduler))

    def scan_paths(
        self, *paths: PathName, workers: int = 1, scheduler: str | None = None
    ) -> Iterator[Result]:
        """As `scan_many`, for every message in these files and folders."""
        return self._scan_all(sources.read(paths), Workers(workers, scheduler))

    def _scan_all(self, items: Iterable[Item], workers: Workers) -> Iterator[Result]:
        return chain.from_iterable(batches.through(self.scan_batch, items, self.suitable(workers)))

    def suitable(self, workers: Workers) -> Workers:
        """PyTorch uses every core already, and hangs in a forked process."""
        can_fork = self.arch == "linear" and ("topics" not in vars(self) or self.topics.can_fork)
        return workers if can_fork else workers._replace(processes=1)

    def scan_batch(self, items: Iterable[Item], explains: bool = True) -> list[Result]:
        return self.judge(list(map(inputs.read, items)), explains)

    def judge(self, batch: list[Read], explains: bool = True) -> list[Result]:
        """Judge messages that are already parsed. Every way of scanning ends here.

        With `explains=False` there are no topics, and the model gives no reasons.
        """
        own, current = self.settings, self.model
        evidence = [
            gather(read.message, own.trusted_servers, self._correspondents, self._weighs_facts)
            for read in batch
        ]
        if isinstance(current, model.Model):
            scored = scoring.score(current, evidence, explains)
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

    def learn_items(
        self, items: Iterable[Item], report: Callable[[Item], None], workers: Workers = ALONE
    ) -> Counter[str]:
        """Store each item under its label, or forget it if it has none."""
        outcomes = self.store_items(items, report, workers)
        self._fit()
        return outcomes

    def store_items(
        self, items: Iterable[Item], report: Callable[[Item], None], workers: Workers = ALONE
    ) -> Counter[str]:
        """As `learn_items`, but the fit is left to the next `reload`."""
        from spamward.engine import corrections

        if self.arch != "linear":
            raise InputError(
                f"the {self.arch} network in {self.model.folder} cannot take corrections; "
                "train it again with this mail added, or use a linear model"
            )
        if not self._personal:
            raise InputError("a filter made with personal=False cannot learn")
        with self.corrections.keeper() as keeper:
            return corrections.record(keeper, self._owner, items, report, workers)

    def __getstate__(self) -> dict[str, object]:
        """A copy can scan. It is not told the database, whose password is no worker's business."""
        if self.settings.database is None:
            return vars(self)
        own = self.settings._replace(database=None)
        return vars(self) | {"settings": own, "corrections": Folder(self.home), "_personal": False}
