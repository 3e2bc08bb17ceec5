import json
import random
from functools import cache
from importlib.util import find_spec

import pytest

from spamward.baselines import recipes
from spamward.cli.main import main

collect_ignore_glob = [] if find_spec("torch") else ["test_network*.py", "test_study*.py"]

SPAM = "winner casino pills lottery jackpot bonus".split()
HAM = "meeting agenda report budget minutes schedule".split()
NEUTRAL = "today please note week people thing place water number house".split()


@pytest.fixture(scope="session")
def rows():
    """Messages that three words of their class tell apart."""
    chance = random.Random(0)

    def body(own):
        return " ".join(chance.sample(chance.sample(own, 3) + chance.sample(NEUTRAL, 4), 7))

    return [
        {"label": label, "subject": chance.choice(NEUTRAL), "body": body(own) + "."}
        for label, own in [("spam", SPAM), ("ham", HAM)] * 40
    ]


@pytest.fixture(scope="session")
def table(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("mail") / "mail.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def tiny_distilbert(tmp_path_factory):
    """A folder like a pretrained model's, with one small layer of random weights."""
    import torch
    from transformers import DistilBertConfig, DistilBertModel, DistilBertTokenizer

    from spamward.baselines.preprocessing import tokens

    folder = tmp_path_factory.mktemp("pretrained")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *tokens(" ".join(SPAM + HAM + NEUTRAL))]
    DistilBertTokenizer({word: at for at, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"dim": 64, "hidden_dim": 32, "n_layers": 1, "n_heads": 2}
    DistilBertModel(DistilBertConfig(vocab_size=len(words), **shape)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def trained(table, tmp_path_factory, request):
    """The folder of a network, trained on first use by the command."""
    root = tmp_path_factory.mktemp("networks")

    @cache
    def train(arch):
        arguments = ["train", table, "--arch", arch, "--out", root / arch, "--epochs", 2]
        with pytest.MonkeyPatch.context() as patch:
            if arch == "distilbert":  # random weights need a higher rate than pretrained ones
                arguments += ["--pretrained", request.getfixturevalue("tiny_distilbert")]
                patch.setitem(recipes._DEFAULTS, arch, recipes.Recipe(arch, learning_rate=3e-3))
            assert main(list(map(str, arguments))) == 0
        return root / arch

    return train
