"""ConWea's settings, and the device that it runs on."""

import torch

from spamward.errors import InputError
from spamward.topics import checks
from spamward.topics.method import Settings

SETTINGS: Settings = {
    "stems": True,
    "device": "auto",
    # Senses.
    "bert": "google-bert/bert-base-uncased",
    "precision": "auto",
    "sentences_read": 100,
    "tau": 0.0,  # 0 takes it from the seeds
    "min_occurrences": 10,
    "max_words": 5_000,
    "samples": 50,
    "max_senses": 10,
    # Word vectors.
    "dimensions": 100,
    "window": 5,
    "min_count": 2,
    "embedding_epochs": 20,
    # The network.
    "sentences": 15,
    "sentence_words": 100,
    "hidden": 100,
    "batch_size": 64,
    "learning_rate": 0.001,
    "epochs": 100,
    "patience": 3,
    # Seeds.
    "rounds": 6,
    "expansion": 5,
    "min_messages": 5,
    "keep_seeds": True,
    "other_below": 0.5,
}


def check(settings: Settings) -> None:
    checks.one_of(settings, "device", "auto", "cpu", "cuda")
    checks.one_of(settings, "precision", "auto", "float32", "bfloat16")
    checks.within(
        settings,
        sentences=(1, 1_000),
        sentences_read=(settings["sentences"], 100_000),
        tau=(0, 1),
        samples=(2, 10_000),
        max_senses=(1, 256),
        dimensions=(1, 1_000),
        window=(1, 100),
        embedding_epochs=(1, 100_000),
        sentence_words=(1, 1_000),
        hidden=(1, 2_000),
        batch_size=(1, 10_000),
        learning_rate=(0.000001, 1),
        epochs=(1, 10_000),
        rounds=(1, 100),
        other_below=(0, 1),
    )
    if settings["device"] == "cuda" and not torch.cuda.is_available():
        raise InputError("device is cuda, but torch finds no GPU")


def device(settings: Settings) -> torch.device:
    """A model that was fitted on a GPU also labels without one."""
    on_gpu = settings["device"] != "cpu" and torch.cuda.is_available()
    return torch.device("cuda" if on_gpu else "cpu")
