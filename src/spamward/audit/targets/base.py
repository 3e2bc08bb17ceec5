"""What an audit knows of a filter: messages in, scores out."""

import hashlib
import math
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spamward.audit import parts
from spamward.errors import InputError
from spamward.mail import headers, layout, markup
from spamward.mail.compose import compose
from spamward.workers import Workers

_SMALLEST = 1e-16  # the nearest that a float's probability comes to 1


class Target(ABC):
    """A filter under audit. A subclass defines `score`, and never teaches the filter."""

    threshold = 0.5  # from here up the filter says spam, on the scale that its users know
    is_probability = True  # and then `score` gives log-odds, whose differences mean something
    batch_size = 256
    has_attention = False
    last_error = "no score"
    caveat = ""  # what the user should know of this filter's audit, as a sentence

    def __init__(self, name: str, identity: str = "") -> None:
        self.name = name
        # Cached scores are used only while this stays the same.
        self.identity = identity or unrepeatable(name)
        self.is_cacheable = bool(identity)  # its scores are of use to a later run

    @abstractmethod
    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        """A score for each message, higher for spam, or `failed()` where there is none."""

    def score_texts(self, texts: Sequence[str]) -> Sequence[float]:
        """As `score`, for texts whose first line is the subject."""
        split = (text.partition("\n") for text in texts)
        return self.score([compose(body, subject) for subject, _, body in split])

    def answer(self, queries: Sequence[Any]) -> tuple[Sequence[float], str]:
        """The scores of some messages or texts, and why the last that failed did."""
        score = self.score if isinstance(queries[0], bytes) else self.score_texts
        return score(queries), self.last_error

    def runs_on(self, workers: Workers) -> bool:
        """Whether workers may ask copies of this. A program or a server is asked from here."""
        return False

    def fold(self, word: str) -> str:
        """What a lower-case word is to this filter: its stem, say, or "" if it is ignored."""
        return word

    def attention(self, texts: Sequence[str]) -> list[list[tuple[str, float]]]:
        """For each text, the folded words that were read and the attention that each got."""
        raise InputError(f"{self.name} has no attention weights")

    def failed(self, cause: object) -> float:
        self.last_error = str(cause) or type(cause).__name__
        return math.nan

    def set_version(self, version: str) -> None:
        """Keep scores under the user's name for this state of a filter that cannot tell its own."""
        self.identity, self.is_cacheable = f"{self.name}#{version}", True

    def set_threshold(self, threshold: float) -> None:
        """Judge by the user's threshold in place of the filter's own."""
        if not (0 < threshold < 1 if self.is_probability else math.isfinite(threshold)):
            scale = "a probability between 0 and 1" if self.is_probability else "a finite number"
            raise InputError(f"the threshold for {self.name} must be {scale}, not {threshold:g}")
        self.threshold = threshold

    @property
    def cut(self) -> float:
        """`threshold` on the scale of `score`."""
        return log_odds([self.threshold])[0] if self.is_probability else self.threshold

    def shown(self, score: float) -> float:
        """A score on the scale of `threshold`."""
        return 1 / (1 + math.exp(min(-score, 700))) if self.is_probability else score


class TextTarget(Target):
    """A filter that takes text. It gets each message `as_written`."""

    @abstractmethod
    def score_texts(self, texts: Sequence[str]) -> Sequence[float]: ...

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        return self.score_texts([as_written(raw) for raw in messages])

    def runs_on(self, workers: Workers) -> bool:
        """The user's code may not survive a fork, so it leaves this process only for a cluster."""
        return workers.scheduler is not None


def as_written(raw: bytes) -> str:
    """The subject, a line break, and the text of every part, decoded and without its tags.

    Disguises, hidden text and unshown alternatives all stay. To take them out would credit the
    filter with our defences.
    """
    raw = raw[layout.header_start(raw) :].replace(b"\r\n", b"\n")
    found = [parts.read(raw, span) for span in parts.text_spans(raw, 0, len(raw))]
    fields = headers.split(raw, 0, len(raw))[0]
    subject = headers.readable(fields.get("subject", ""), found[0].charset if found else "")
    texts = (_without_tags(part.text) if part.is_html else part.text.strip() for part in found)
    return " ".join(subject.split()) + "\n" + "\n".join(texts)


def _without_tags(html: str) -> str:
    return " ".join(markup.flatten(markup.without_unrendered(html)).text.split())


def unrepeatable(name: str) -> str:
    """The identity of a filter that may have changed unseen. No later run finds its scores."""
    return f"{name} {uuid.uuid4()}"


def digest_of_files(paths: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(paths):
        if path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def log_odds(probabilities: ArrayLike) -> list[float]:
    values = np.clip(np.asarray(probabilities, np.float64), _SMALLEST, 1 - _SMALLEST)
    found: list[float] = (np.log(values) - np.log1p(-values)).tolist()
    return found
