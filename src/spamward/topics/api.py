"""Fitting as Python programs ask for it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from spamward.errors import InputError
from spamward.mail import inputs
from spamward.mail.inputs import Mail
from spamward.mail.item import Item
from spamward.mail.sources import PathName
from spamward.topics import model
from spamward.topics.method import DEFAULT, Seeds, Settings
from spamward.topics.seeds import checked, read


def fit(
    mail: Mail | Iterable[Mail],
    seeds: Seeds | PathName,
    method: str = DEFAULT,
    settings: Settings | None = None,
    random_seed: int = 0,
) -> model.TopicModel:
    """Fit topics on unlabelled mail, given as to `Filter.learn`. `seeds` may name a file."""
    chosen = checked(seeds) if isinstance(seeds, Mapping) else read(Path(seeds))
    texts = list(map(model.text_of, inputs.readable(inputs.items(mail), _refuse)))
    return model.fit_texts(texts, chosen, method, settings or {}, random_seed, lambda _: None)


def _refuse(item: Item) -> None:
    raise InputError(f"{item.source or 'a message'} cannot be read: {item.error}")
