"""Every question to a filter passes here, to be cached, batched, counted and kept in budget."""

import math
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import batched, islice

import numpy as np
from numpy.typing import NDArray

from spamward.audit.cache import KEY_BYTES, Cache
from spamward.audit.targets.base import Target
from spamward.workers import Team

Scores = NDArray[np.float64]
_MOST_FAILURES = 20  # in a row; after these a filter is taken to be down


class Stopped(Exception):
    """A filter can be asked no more."""


class Oracle:
    """A score is NaN where the filter gave none. That is never cached."""

    def __init__(self, target: Target, name: str, cache: Cache, budget: int | None) -> None:
        self.target, self.name = target, name
        self.stopped = ""  # why it is asked no more
        self.is_down = False
        self.queries = self.errors = 0  # sent in this run
        self.asked = 0  # with those that the cache answered
        self.team = Team()
        self._cache, self._budget = cache, budget
        self._identity = target.identity.encode(errors="replace")
        self._failures = 0

    def messages(self, messages: Iterable[bytes]) -> Scores:
        return self._ask(messages, b"message")

    def texts(self, texts: Iterable[str]) -> Scores:
        """Score texts whose first line is the subject."""
        return self._ask(texts, b"text")

    def attention(self, texts: Sequence[str]) -> list[list[tuple[str, float]]]:
        self._spend(len(texts))
        self.asked += len(texts)
        return self.target.attention(texts)

    def _spend(self, count: int) -> None:
        if not self.stopped and self._budget is not None and self.queries + count > self._budget:
            self.stopped = f"its budget of {self._budget:,} queries ran out"
        if self.stopped:
            raise Stopped
        self.queries += count

    def _ask[Query: (bytes, str)](self, queries: Iterable[Query], kind: bytes) -> Scores:
        known, stream = self._cache.scores, iter(queries)
        start = blake2b(b"%s\0%s\0" % (self._identity, kind), digest_size=KEY_BYTES)
        scores: list[float] = []
        while batch := list(islice(stream, self.target.batch_size * self.team.size)):
            keys = []
            for query in batch:
                digest = start.copy()
                digest.update(query if isinstance(query, bytes) else query.encode(errors="replace"))
                keys.append(digest.digest())
            new = {key: query for key, query in zip(keys, batch, strict=True) if key not in known}
            while new:
                room = len(new) if self._budget is None else max(self._budget - self.queries, 1)
                sent = list(islice(new, room))
                self._spend(len(sent))
                self._keep(sent, self._score([new.pop(key) for key in sent]))
            self.asked += len(keys)
            scores += [known.get(key, math.nan) for key in keys]
        return np.array(scores, np.float64)

    def _score[Query: (bytes, str)](self, queries: list[Query]) -> list[float]:
        shares = batched(queries, math.ceil(len(queries) / self.team.size), strict=False)
        scores: list[float] = []
        for some, cause in self.team.map(self.target.answer, shares):
            scores += some
            if not all(map(math.isfinite, some)):
                self.target.last_error = cause
        return scores

    def _keep(self, keys: list[bytes], scores: Sequence[float]) -> None:
        good = {key: float(s) for key, s in zip(keys, scores, strict=True) if math.isfinite(s)}
        self._cache.add(good, self.target.is_cacheable)
        self.errors += len(keys) - len(good)
        self._failures = 0 if good else self._failures + len(keys)
        if self._failures >= _MOST_FAILURES:
            self.stopped = f"{self._failures:,} queries in a row failed ({self.target.last_error})"
            self.is_down = True
            raise Stopped
