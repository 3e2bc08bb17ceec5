"""Fit ConWea: split words into senses, embed them, then train and revise the seeds in turn."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from gensim.models import Word2Vec

from spamward.errors import InputError
from spamward.topics.method import Progress, Seeds, Settings
from spamward.topics.study import embedding, ranking
from spamward.topics.study.conwea import seeding, senses, sentences, training
from spamward.topics.study.conwea.bert import Bert
from spamward.topics.study.conwea.model import Model, encode
from spamward.topics.study.conwea.network import Document, Network
from spamward.topics.study.conwea.settings import check, device
from spamward.topics.study.terms import distinct, fit_reader

# Rough shares of the time on a CPU.
_SENSES, _VECTORS, _ROUNDS = 0.55, 0.05, 0.4


def _part(progress: Progress, share: float) -> Progress:
    return lambda done: progress(done * share)


def fit(
    texts: Sequence[str], seeds: Seeds, settings: Settings, random_seed: int, progress: Progress
) -> Model:
    check(settings)
    random = np.random.default_rng(random_seed)
    reader = fit_reader(texts, seeds, settings["stems"])
    messages = [sentences.split(reader, text, settings["sentences_read"]) for text in texts]
    folder = Path(settings["bert"]).expanduser()
    bert_name = str(folder.resolve()) if folder.is_dir() else settings["bert"]
    embed = Bert(bert_name, settings["precision"], device(settings)).embed
    found = senses.find(
        chain(*messages), distinct(seeds), embed, settings, random, _part(progress, _SENSES)
    )
    renamed = [found.rename(message, embed) for message in messages if message]
    del embed, messages

    bags = [list(chain(*message)) for message in renamed]
    rows = {term: row for row, term in enumerate(dict.fromkeys(chain(*bags)))}
    choices = [
        [[sense for sense in found.of(seed) if sense in rows] for seed in own]
        for own in seeds.values()
    ]
    embeddings = _embeddings(bags, rows, settings, random, _part(progress, _VECTORS))
    documents = [encode(message, rows, settings) for message in renamed]
    network, ranks = _rounds(
        embeddings, documents, bags, choices, settings, random, _part(progress, _ROUNDS)
    )
    learned = [list(dict.fromkeys(map(senses.word_of, rank)))[: ranking.KEPT] for rank in ranks]
    seeded = [any(own) for own in choices]
    return Model(settings, reader, bert_name, found, rows, network, seeded, learned)


def _embeddings(
    bags: list[list[str]],
    rows: dict[str, int],
    settings: Settings,
    random: np.random.Generator,
    progress: Progress,
) -> torch.Tensor:
    """Skip-gram vectors of unit length, and noise for the terms that are too rare for one."""
    trained = embedding.train(
        Word2Vec,
        bags,
        int(random.integers(2**32)),
        progress,
        sg=1,
        vector_size=settings["dimensions"],
        window=settings["window"],
        min_count=settings["min_count"],
        epochs=settings["embedding_epochs"],
        workers=1,
    )
    table = random.uniform(-0.25, 0.25, (len(rows), settings["dimensions"])).astype(np.float32)
    table[[rows[term] for term in trained.index_to_key]] = trained.get_normed_vectors()
    return torch.from_numpy(table).to(device(settings))


def _rounds(
    embeddings: torch.Tensor,
    documents: list[Document],
    bags: list[list[str]],
    choices: list[seeding.Terms],
    settings: Settings,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[Network, seeding.Ranks]:
    """The last round's network and its ranking. `choices` has the senses of each topic's seeds."""
    count, rounds = len(choices), settings["rounds"]
    seeds = [list(chain(*own)) for own in choices]
    pinned: seeding.Terms = [[] for _ in choices]
    last = None
    for turn in range(rounds):
        examples = [
            (document, topic)
            for document, bag in zip(documents, bags, strict=True)
            if (topic := seeding.pseudo_label(bag, seeds)) is not None
        ]
        if len(examples) < 2:
            progress(1 - turn / rounds)
            break
        network = training.train(
            embeddings, examples, count, settings, random, _part(progress, 1 / rounds)
        )
        topics = network.logits(documents, settings["batch_size"]).argmax(dim=1).tolist()
        ranks = ranking.rank(bags, topics, count, settings["min_messages"])
        last = network, ranks
        if turn == 0:
            seeds = seeding.disambiguate(choices, ranks)
            pinned = seeds if settings["keep_seeds"] else pinned
        else:
            sizes = [topics.count(topic) for topic in range(count)]
            seeds = seeding.expand(seeds, pinned, ranks, sizes, settings["expansion"] * turn)
    if last is None:
        raise InputError("the seeds favour a topic in fewer than two messages; add seeds or mail")
    return last
