"""Hugging Face classifiers as targets, on tiny models made here."""

import json

import pytest

from spamward import InputError, ModelError
from spamward.audit.targets import open_target

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

_WORDS = "[PAD] [UNK] [CLS] [SEP] [MASK] cheap pills lunch monday".split()
_TEXTS = ["cheap pills " * 40, "lunch", "", "lunch\nmonday pills"]


@pytest.fixture
def save(tmp_path):
    def saved(labels, seed=0, kind=transformers.BertForSequenceClassification):
        torch.manual_seed(seed)
        config = transformers.BertConfig(
            vocab_size=len(_WORDS),
            hidden_size=8,
            num_hidden_layers=1,
            num_attention_heads=1,
            intermediate_size=8,
            max_position_embeddings=32,
            initializer_range=0.5,
            id2label=dict(enumerate(labels)),
        )
        folder = tmp_path / "model"
        kind(config).save_pretrained(folder)
        vocabulary = {word: at for at, word in enumerate(_WORDS)}
        transformers.BertTokenizer(vocabulary, model_max_length=32).save_pretrained(folder)
        return folder

    return saved


@pytest.mark.parametrize(
    ("labels", "named", "spam"),
    [
        (["ham", "SPAM"], "", "SPAM"),
        (["spam", "not_spam"], "", "spam"),
        (["news", "spam", "work"], "", "spam"),
        (["spam"], "", "spam"),
        (["LABEL_0", "LABEL_1"], "", "LABEL_1"),
        (["LABEL_0", "LABEL_1"], ":LABEL_0", "LABEL_0"),
    ],
)
def test_scores_are_those_of_the_librarys_pipeline(save, labels, named, spam):
    folder = save(labels)
    target = open_target(f"hf:{folder}{named}")
    answers = transformers.pipeline("text-classification", str(folder), top_k=None, truncation=True)
    expected = [next(a["score"] for a in each if a["label"] == spam) for each in answers(_TEXTS)]
    assert list(map(target.shown, target.score_texts(_TEXTS))) == pytest.approx(expected, abs=1e-5)
    assert bool(target.caveat) == (spam == "LABEL_1")


@pytest.mark.parametrize("labels", [["NEGATIVE", "POSITIVE"], ["LABEL_0", "LABEL_1", "LABEL_2"]])
def test_unclear_labels_are_not_guessed(save, labels):
    folder = save(labels)
    with pytest.raises(InputError, match="which class"):
        open_target(f"hf:{folder}")
    with pytest.raises(InputError, match="no label 'junk'"):
        open_target(f"hf:{folder}:junk")


def test_identity_follows_the_weights(save):
    one, same, other = (open_target(f"hf:{save(['ham', 'spam'], s)}").identity for s in (0, 0, 1))
    assert one == same != other


def test_pickled_weights_are_refused(save):
    folder = save(["ham", "spam"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    torch.save(model.state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(ModelError, match="safetensors"):
        open_target(f"hf:{folder}")


def test_a_models_own_code_is_not_run(save, tmp_path):
    folder, trace = save(["ham", "spam"]), tmp_path / "ran"
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w').close()")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match="no code of its own"):
        open_target(f"hf:{folder}")
    assert not trace.exists()


def test_a_model_without_a_trained_head_is_refused(save):
    with pytest.raises(ModelError, match="not trained"):
        open_target(f"hf:{save(['ham', 'spam'], kind=transformers.BertModel)}")
