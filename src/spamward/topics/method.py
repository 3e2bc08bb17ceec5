"""What a way of fitting topics provides, and where each one lives.

A method is a module with the three names of `Method`. It is imported when it is asked for, so it
may import its optional libraries at the top.
"""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from spamward.errors import InputError, SpamwardError

# Each topic's seeds, in the user's order. A seed is one or more lower-case words with single
# spaces between them. It may be a bare stem, and a final * asks for every word that starts so.
# The mail may lack a seed, and two topics may share one.
Seeds = Mapping[str, Sequence[str]]
Settings = Mapping[str, Any]  # each value has the type of its default: bool, int, float or str
Progress = Callable[[float], None]  # takes the share of the work just done; the shares sum to 1

DEFAULT = "spamward"
# A method's module, and the command that installs what else it needs.
METHODS: dict[str, tuple[str, str | None]] = {
    DEFAULT: ("spamward.topics.default", None),
    "tfidf": ("spamward.topics.study.tfidf", None),
    "word2vec": ("spamward.topics.study.word2vec", "./install-gensim"),
    "fasttext": ("spamward.topics.study.fasttext", "./install-gensim"),
    "conwea": (
        "spamward.topics.study.conwea",
        './install-gensim; .venv/bin/pip install ".[torch]"',
    ),
}


class Scores(NamedTuple):
    by_topic: NDArray[np.floating]  # texts by topics in the seeds' order, from 0 to 1; highest wins
    fits_nothing: NDArray[np.bool_]  # the texts to call `other`, if the user asks for that


class Saved(NamedTuple):
    about: dict[str, Any]  # goes into a JSON file
    tensors: dict[str, NDArray[Any]]  # go into a safetensors file


class Fitted(Protocol):
    def score(self, texts: Sequence[str]) -> Scores:
        """Score one batch. A text's scores must not depend on the others in it."""

    def words(self, count: int) -> list[list[str]]:
        """Up to `count` learned words for each topic, best first."""

    def save(self) -> Saved: ...


class Method(Protocol):
    SETTINGS: Settings  # what `--set NAME=VALUE` may change, with the defaults

    def fit(
        self,
        texts: Sequence[str],
        seeds: Seeds,
        settings: Settings,
        random_seed: int,
        progress: Progress,
    ) -> Fitted:
        """Fit on texts, each a subject, a newline and a body, in their own letter case.

        `settings` is complete, and no number in it is negative. Raises InputError for a value
        that is otherwise out of range.
        """

    def load(self, saved: Saved, seeds: Seeds, settings: Settings) -> Fitted:
        """Undo `Fitted.save`. Raises KeyError, TypeError or ValueError if `saved` is damaged."""


def named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"no method is named {name!r}; there are {', '.join(METHODS)}")
    module, command = METHODS[name]
    try:
        return cast(Method, import_module(module))
    except ModuleNotFoundError as error:
        if command is None:
            raise
        raise SpamwardError(
            f"the {name} method needs {error.name}; in spamward's folder, run: {command}"
        ) from error
