"""Train a fresh network on pseudo-labelled messages."""

import copy
import math
from collections.abc import Sequence

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from spamward.topics.method import Progress, Settings
from spamward.topics.study.conwea.network import Document, Network

_HELD_OUT = 0.1


def train(
    embeddings: torch.Tensor,
    examples: Sequence[tuple[Document, int]],
    topic_count: int,
    settings: Settings,
    random: np.random.Generator,
    progress: Progress,
) -> Network:
    """The network of the epoch with the lowest loss on a tenth of the examples. Needs two."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(random.integers(2**63)))
        network = Network(embeddings, settings["hidden"], topic_count).to(embeddings.device)
    optimizer = torch.optim.Adam(network.parameters(), settings["learning_rate"])
    documents = [document for document, _ in examples]
    topics = torch.tensor([topic for _, topic in examples], device=embeddings.device)
    held, taught = np.split(
        random.permutation(len(examples)), [math.ceil(_HELD_OUT * len(examples))]
    )
    size, epochs = settings["batch_size"], settings["epochs"]

    best, best_loss, best_epoch = copy.deepcopy(network.state_dict()), math.inf, 0
    for epoch in range(1, epochs + 1):
        for batch in np.array_split(random.permutation(taught), math.ceil(len(taught) / size)):
            optimizer.zero_grad()
            loss = cross_entropy(network([documents[row] for row in batch]), topics[batch.tolist()])
            torch.autograd.backward(loss)
            optimizer.step()
        logits = network.logits([documents[row] for row in held], size)
        held_loss = cross_entropy(logits, topics[held.tolist()]).item()
        progress(1 / epochs)
        if held_loss < best_loss:
            best, best_loss, best_epoch = copy.deepcopy(network.state_dict()), held_loss, epoch
        elif epoch - best_epoch >= settings["patience"]:
            progress(1 - epoch / epochs)
            break
    network.load_state_dict(best)
    return network
