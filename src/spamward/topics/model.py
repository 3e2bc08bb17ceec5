"""A topic model of any method: fitting it, labelling with it, and the folder that holds it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from spamward.engine import files
from spamward.errors import InputError, ModelError
from spamward.mail import batches, inputs, spacing
from spamward.mail.inputs import Mail, Read
from spamward.mail.item import Item
from spamward.mail.sources import PathName
from spamward.topics import method, seeds
from spamward.topics.method import Fitted, Progress, Saved, Seeds, Settings
from spamward.workers import ALONE, Workers

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "model"
_FILE = "topics.safetensors"
_READ_CHARS = 20_000


class Labelled(NamedTuple):
    """The topic of one message. One that could not be read has none, and has an `error`."""

    source: str
    subject: str
    topic: str | None
    score: float  # from 0 to 1: how clearly the topic leads the others
    error: str | None = None


@dataclass
class TopicModel:
    method: str
    seeds: Seeds
    settings: Settings
    fitted: Fitted
    notes: list[str] = field(default_factory=list)  # on seeds that are missing or shared

    @property
    def can_fork(self) -> bool:
        """The other methods' libraries have threads, which do not survive it."""
        return self.method == method.DEFAULT

    def label(self, mail: Mail | Iterable[Mail], other: bool = False) -> Iterator[Labelled]:
        """A topic for each message, in order. With `other`, one that fits nothing gets that."""
        return chain.from_iterable(self.label_batches(inputs.items(mail), other))

    def label_batches(
        self, items: Iterable[Item], other: bool = False, workers: Workers = ALONE
    ) -> Iterator[list[Labelled]]:
        def job(batch: list[Item]) -> list[Labelled]:
            return [labelled for _, labelled in self.label_batch(batch, other)]

        return batches.through(job, items, workers if self.can_fork else ALONE)

    def label_batch(self, items: list[Item], other: bool = False) -> list[tuple[Read, Labelled]]:
        batch = list(map(inputs.read, items))
        found = self.label_texts([text_of(each) for each in batch], other)
        return [(read, _labelled(read, *each)) for read, each in zip(batch, found, strict=True)]

    def label_texts(self, texts: Sequence[str], other: bool = False) -> list[tuple[str, float]]:
        """The topic and score of each text, which is a subject, a line break and a body."""
        by_topic, fits_nothing = self.fitted.score(texts)
        names = [*self.seeds, seeds.OTHER]
        best = np.where(fits_nothing & other, -1, by_topic.argmax(axis=1)).tolist()
        scores = by_topic.max(axis=1).tolist()
        return [(names[at], score) for at, score in zip(best, scores, strict=True)]

    def words(self, count: int = 15) -> dict[str, list[str]]:
        """The words that were learned for each topic, best first."""
        return dict(zip(self.seeds, self.fitted.words(count), strict=True))

    def save(self, folder: PathName) -> None:
        """One file, replaced whole, so it can share a folder with a filter's model."""
        learned, tensors = self.fitted.save()
        about = {"format": FORMAT, "method": self.method, "seeds": self.seeds}
        about |= {"settings": self.settings, "fitted": learned}
        whole = {name: np.ascontiguousarray(value) for name, value in tensors.items()}
        content = save(whole, {"about": orjson.dumps(about).decode()})
        files.replace_all(Path(folder), {_FILE: content})


def text_of(read: Read) -> str:
    message = read.message
    return spacing.close_up(f"{message.subject}\n{message.prose[:_READ_CHARS]}")


def _labelled(read: Read, topic: str, score: float) -> Labelled:
    item, message = read
    if item.error:
        return Labelled(item.source, "", None, 0.0, item.error)
    return Labelled(item.source, message.subject, topic, score)


def fit_texts(
    texts: Sequence[str],
    chosen: Seeds,
    name: str,
    settings: Settings,
    random_seed: int,
    progress: Progress,
) -> TopicModel:
    from spamward.topics.corpus import Pile

    way, texts = method.named(name), Pile(texts)
    complete = completed(way.SETTINGS, settings)
    if len(texts) < 2:
        raise InputError(f"topics are fitted on a pile of mail, and this has {len(texts)}")
    notes = seeds.problems(chosen, texts)
    fitted = way.fit(texts, chosen, complete, random_seed, progress)
    return TopicModel(name, chosen, complete, fitted, notes)


def completed(defaults: Settings, changes: Mapping[str, Any]) -> Settings:
    """`defaults` with `changes`, which may be text as it was typed."""
    complete = dict(defaults)
    for name, given in changes.items():
        if name not in defaults:
            raise InputError(f"no setting is named {name!r}; there are {', '.join(defaults)}")
        kind = type(defaults[name])
        try:
            value = {"true": True, "false": False}[str(given).lower()] if kind is bool else given
            complete[name] = value = kind(value if kind is bool else str(value))
            if kind is not str and not 0 <= value < math.inf:
                raise ValueError
        except KeyError, ValueError:
            raise InputError(
                f"{name} cannot be {given!r}; its default is {defaults[name]}"
            ) from None
    return complete


def load(folder: PathName | None = None) -> TopicModel:
    """The topics in `folder`, or the shipped ones."""
    path = Path(SHIPPED if folder is None else folder, _FILE)
    if not path.is_file():
        raise ModelError(f"{path.parent} holds no topics; `spamward topics fit --out` makes them")
    try:
        with safe_open(path, framework="numpy") as file:
            about = orjson.loads(file.metadata()["about"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if about["format"] != FORMAT:
            raise ModelError(f"{path} has topics format {about['format']!r}; upgrade spamward")
        way, chosen = method.named(about["method"]), about["seeds"]
        settings = completed(way.SETTINGS, about["settings"])
        fitted = way.load(Saved(about["fitted"], tensors), chosen, settings)
    except (OSError, InputError, KeyError, TypeError, ValueError, SafetensorError) as error:
        raise ModelError(f"the topics in {path.parent} are damaged: {error}") from error
    return TopicModel(about["method"], chosen, settings, fitted)
