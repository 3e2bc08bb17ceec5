"""A fitted ConWea model: how it labels mail, and how it is saved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from spamward.errors import ModelError
from spamward.topics import checks
from spamward.topics.method import Saved, Scores, Seeds, Settings
from spamward.topics.study.conwea import senses, sentences
from spamward.topics.study.conwea.bert import Bert, Vectors
from spamward.topics.study.conwea.network import Document, Network
from spamward.topics.study.conwea.sentences import Sentence
from spamward.topics.study.conwea.settings import device
from spamward.topics.study.terms import Reader


def encode(renamed: list[list[str]], rows: dict[str, int], settings: Settings) -> Document:
    """What the network reads of a message. Terms that are new to it are passed over."""
    known = (
        tuple(rows[term] for term in terms if term in rows)
        for terms in renamed[: settings["sentences"]]
    )
    return [sentence[: settings["sentence_words"]] for sentence in known if sentence]


@dataclass
class Model:
    settings: Settings
    reader: Reader
    bert_name: str
    senses: senses.Senses
    rows: dict[str, int]  # in the network's embeddings
    network: Network
    seeded: list[bool]  # the topics that have a seed in the fitted mail
    learned: list[list[str]]

    def score(self, texts: Sequence[str]) -> Scores:
        scores = np.zeros((len(texts), len(self.seeded)), np.float32)
        unseeded = ~torch.tensor(self.seeded)
        # One at a time, since the rounding of a batch could tip a word into another sense.
        for row, text in zip(scores, texts, strict=True):
            found = sentences.split(self.reader, text, self.settings["sentences"])
            if document := encode(self.senses.rename(found, self._embed), self.rows, self.settings):
                logits = self.network.logits([document], 1)[0].cpu()
                row[:] = logits.masked_fill(unseeded, -torch.inf).softmax(dim=0).numpy()
        best = scores.max(axis=1)
        return Scores(scores, (best == 0) | (best < self.settings["other_below"]))

    def _embed(self, found: Sequence[Sentence]) -> Iterable[tuple[Sentence, Vectors]]:
        return self._bert.embed(found)

    @cached_property
    def _bert(self) -> Bert:
        bert = Bert(self.bert_name, self.settings["precision"], device(self.settings))
        if any(centres.shape[1] != bert.width for centres in self.senses.centres.values()):
            raise ModelError(f"{self.bert_name} is not the BERT that this model was fitted with")
        return bert

    def words(self, count: int) -> list[list[str]]:
        return [words[:count] for words in self.learned]

    def save(self) -> Saved:
        about, tensors = self.senses.save()
        about |= {
            "prefixes": self.reader.prefixes,
            "bert": self.bert_name,
            "terms": list(self.rows),
            "seeded": self.seeded,
            "learned": self.learned,
        }
        weights = {"embeddings": self.network.embeddings, **self.network.state_dict()}
        return Saved(about, tensors | {name: each.cpu().numpy() for name, each in weights.items()})


def load(saved: Saved, seeds: Seeds, settings: Settings) -> Model:
    terms = checks.strings(saved.about["terms"])
    embeddings = checks.tensor(saved, "embeddings", len(terms), settings["dimensions"])
    checks.tensor(saved, "output.weight", len(seeds), 2 * settings["hidden"])
    network = Network(torch.tensor(embeddings).float(), settings["hidden"], len(seeds))
    network.load_state_dict(
        {
            name: torch.tensor(checks.tensor(saved, name, *weights.shape))
            for name, weights in network.state_dict().items()
        }
    )
    return Model(
        settings,
        Reader(seeds, settings["stems"], checks.strings(saved.about["prefixes"])),
        str(saved.about["bert"]),
        senses.load(saved),
        {term: row for row, term in enumerate(terms)},
        network.to(device(settings)),
        [bool(has) for has, _ in zip(saved.about["seeded"], seeds, strict=True)],
        checks.learned(saved, seeds),
    )
