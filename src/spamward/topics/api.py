"""Fitting as Python programs ask for it."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from spamward.mail import inputs
from spamward.mail.inputs import Mail, Read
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
    messages = inputs.readable(inputs.items(mail), inputs.refuse)
    return fit_parsed(messages, seeds, method, settings, random_seed)


def fit_parsed(
    mail: Iterable[Read],
    seeds: Seeds | PathName,
    method: str,
    settings: Settings | None,
    random_seed: int,
) -> model.TopicModel:
    chosen = checked(seeds) if isinstance(seeds, Mapping) else read(Path(seeds))
    texts = list(map(model.text_of, mail))
    return model.fit_texts(texts, chosen, method, settings or {}, random_seed, lambda _: None)
