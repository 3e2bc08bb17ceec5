"""Split words into senses in one pass of BERT, and rename each occurrence `word$sense`.

A word's vectors are held only until there are enough to cluster. Later occurrences take the
nearest centre at once, so memory is bounded by `max_words` times `samples`, whatever the mail.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from spamward.topics import checks
from spamward.topics.method import Progress, Saved, Settings
from spamward.topics.study.conwea import clusters
from spamward.topics.study.conwea.bert import Vectors
from spamward.topics.study.conwea.sentences import Sentence

Embed = Callable[[Sequence[Sentence]], Iterable[tuple[Sentence, Vectors]]]

_CHUNK = 512  # sentences that are sorted by length together


def word_of(term: str) -> str:
    word, mark, sense = term.rpartition("$")
    return word if mark and sense.isdigit() else term


@dataclass
class Senses:
    centres: dict[str, clusters.Floats]  # of the words with several senses
    # The sense of each term in the fitted sentences, by their digests. Labelling the fitted mail
    # thus needs no second pass of BERT.
    known: dict[int, bytes]

    def of(self, word: str) -> list[str]:
        if word not in self.centres:
            return [word]
        return [f"{word}${sense}" for sense in range(len(self.centres[word]))]

    def rename(self, sentences: Sequence[Sentence], embed: Embed) -> list[list[str]]:
        chosen = {
            sentence: self.known.get(sentence.digest)
            for sentence in sentences
            if not self.centres.keys().isdisjoint(sentence.terms)
        }
        if new := [sentence for sentence, senses in chosen.items() if senses is None]:
            for sentence, vectors in embed(new):
                chosen[sentence] = bytes(
                    clusters.nearest(vectors[place, None], self.centres[term])[0]
                    if term in self.centres
                    else 0
                    for place, term in enumerate(sentence.terms)
                )
        return [
            [
                f"{term}${sense}" if term in self.centres else term
                for term, sense in zip(sentence.terms, senses, strict=False)
            ]
            if (senses := chosen.get(sentence))
            else list(sentence.terms)
            for sentence in sentences
        ]

    def save(self) -> Saved:
        rows = [row for found in self.centres.values() for row in found]
        tensors: dict[str, NDArray[Any]] = {
            "centres": np.array(rows, np.float32) if rows else np.zeros((0, 0), np.float32),
            "digests": np.array(list(self.known), np.int64),
            "lengths": np.array([len(senses) for senses in self.known.values()], np.int32),
            "senses": np.frombuffer(b"".join(self.known.values()), np.uint8),
        }
        counts = [len(found) for found in self.centres.values()]
        return Saved({"split_words": list(self.centres), "sense_counts": counts}, tensors)


def load(saved: Saved) -> Senses:
    words, counts = checks.strings(saved.about["split_words"]), saved.about["sense_counts"]
    if not all(2 <= count <= 256 for count in counts):
        raise ValueError("a count of senses is out of range")
    centres = np.split(
        checks.tensor(saved, "centres", sum(counts), None), np.cumsum(counts, dtype=int)
    )
    digests = checks.tensor(saved, "digests", None).tolist()
    lengths = checks.tensor(saved, "lengths", len(digests))
    senses = np.split(checks.tensor(saved, "senses", int(lengths.sum())), np.cumsum(lengths))
    return Senses(
        dict(zip(words, centres[:-1], strict=True)),
        dict(zip(digests, map(bytes, senses[:-1]), strict=True)),
    )


class _Collector:
    """Gathers each word's first occurrences, clusters them, and records every one's sense."""

    def __init__(self, quotas: dict[str, int], most: int, random: np.random.Generator) -> None:
        self._quotas, self._most, self._random = quotas, most, random
        self.waiting: dict[str, list[tuple[Sentence, int, Vectors]]] = {word: [] for word in quotas}
        self.centres: dict[str, clusters.Floats] = {}
        self.chosen: dict[Sentence, bytearray] = {}

    def needs(self, sentence: Sentence) -> bool:
        return any(term in self.waiting or term in self.centres for term in sentence.terms)

    def add(self, sentence: Sentence, vectors: Vectors) -> None:
        senses = self.chosen[sentence] = bytearray(len(sentence.terms))
        for place, term in enumerate(sentence.terms):
            if term in self.waiting:
                self.waiting[term].append((sentence, place, vectors[place].copy()))
            elif term in self.centres:
                senses[place] = clusters.nearest(vectors[place, None], self.centres[term])[0]

    def vectors(self, word: str) -> Vectors:
        return np.array([vector for _, _, vector in self.waiting[word]])

    def settle(self, tau: float) -> None:
        """Cluster the words that have their samples, and let go of their vectors."""
        for word in [w for w, found in self.waiting.items() if len(found) >= self._quotas[w]]:
            vectors = self.vectors(word)
            sample = self._random.permutation(vectors)[: self._quotas[word]]
            centres = clusters.centres(sample, tau, self._most, self._random)
            occurrences = self.waiting.pop(word)
            if len(centres) > 1:
                self.centres[word] = centres
                senses = clusters.nearest(vectors, centres)
                for (sentence, place, _), sense in zip(occurrences, senses, strict=True):
                    self.chosen[sentence][place] = sense


def find(
    sentences: Iterable[Sentence],
    seeds: Collection[str],
    embed: Embed,
    settings: Settings,
    random: np.random.Generator,
    progress: Progress,
) -> Senses:
    # Spam repeats itself, and copies of a sentence say nothing new about a word's senses.
    unique = list(dict.fromkeys(sentences))
    unique = [unique[row] for row in random.permutation(len(unique))]
    counts = Counter(term for sentence in unique for term in sentence.terms)
    seeds = [seed for seed in seeds if counts[seed]]
    common = counts.most_common(settings["max_words"])
    words = [word for word, count in common if count >= settings["min_occurrences"]]
    quotas = {word: min(counts[word], settings["samples"]) for word in (*seeds, *words)}
    collector = _Collector(quotas, settings["max_senses"], random)
    characters = sum(len(sentence.text) for sentence in unique)

    def read(chunk: Sequence[Sentence]) -> None:
        for sentence, vectors in embed(list(filter(collector.needs, chunk))):
            collector.add(sentence, vectors)
        progress(sum(len(sentence.text) for sentence in chunk) / characters)

    # No word can be clustered without tau, so the seeds' samples are read first.
    first, rest = _seed_samples(unique, {seed: quotas[seed] for seed in seeds})
    for start in range(0, len(first), _CHUNK):
        read(first[start : start + _CHUNK])
    tau = settings["tau"] or clusters.threshold(
        random.permutation(collector.vectors(seed))[: quotas[seed]] for seed in seeds
    )
    collector.settle(tau)
    for start in range(0, len(rest), _CHUNK):
        read(rest[start : start + _CHUNK])
        collector.settle(tau)
    known = {
        sentence.digest: bytes(senses)
        for sentence, senses in collector.chosen.items()
        if not collector.centres.keys().isdisjoint(sentence.terms)
    }
    return Senses(collector.centres, known)


def _seed_samples(
    sentences: list[Sentence], wanted: dict[str, int]
) -> tuple[list[Sentence], list[Sentence]]:
    """The first sentences that hold each seed as often as is wanted, and the other sentences."""
    lacking = Counter(wanted)
    first, rest = [], []
    for sentence in sentences:
        if seeds := [term for term in sentence.terms if lacking[term] > 0]:
            lacking.subtract(seeds)
            first.append(sentence)
        else:
            rest.append(sentence)
    return first, rest
