"""What all four of the study's methods promise, on a tiny corpus with a tiny BERT."""

import copy
import json
import random

import numpy as np
import pytest
from safetensors import numpy as safetensors

from spamward.errors import InputError, ModelError
from spamward.topics import method
from spamward.topics.method import Saved

WORDS = {
    "loans": "mortgage refinance lender approval equity broker".split(),
    "pills": "pharmacy tablets dosage generic doctor relief".split(),
    "prizes": "lottery winner jackpot ticket sweepstake draw".split(),
}
SEEDS = {"loans": ["mortgage", "refinanc"], "pills": ["pharm*"], "prizes": ["lottery winner"]}
OPENINGS = {"loans": "Mortgages", "pills": "PHARMACY", "prizes": "Lottery winner"}
SMALL = {
    "tfidf": {},
    "word2vec": {"dimensions": 16, "epochs": 30, "sample": 0.0},
    "fasttext": {"dimensions": 16, "epochs": 10, "sample": 0.0, "buckets": 5_000},
    "conwea": {
        "dimensions": 16,
        "hidden": 8,
        "rounds": 3,
        "epochs": 12,
        "batch_size": 16,
        "learning_rate": 0.02,
        "tau": 0.9,
        "max_senses": 2,
        "samples": 20,
        "device": "cpu",
    },
}


def mail(count, seed):
    """Messages of each topic in turn."""
    choose = random.Random(seed).choices
    return [
        f"{OPENINGS[topic]} {' '.join(choose(words, k=3))}\n"
        + " ".join(f"The {' '.join(choose([*words, 'today'], k=6))}." for _ in range(2))
        for _ in range(count)
        for topic, words in WORDS.items()
    ]


TEXTS, NEW = mail(20, 0), mail(4, 1)


def tiny_bert(folder, width=16):
    torch = pytest.importorskip("torch")
    transformers = pytest.importorskip("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "the", "today", "##s"]
    pieces += [word for words in WORDS.values() for word in words]
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=width,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=32,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


class Trial:
    def __init__(self, name, folder):
        for library in {"tfidf": [], "conwea": ["gensim", "torch"]}.get(name, ["gensim"]):
            pytest.importorskip(library)
        self.name, self.method = name, method.named(name)
        self.settings = {**self.method.SETTINGS, **SMALL[name]}
        if name == "conwea":
            self.settings["bert"] = tiny_bert(folder)
        self.shares = []
        self.fitted = self.method.fit(TEXTS, SEEDS, self.settings, 0, self.shares.append)

    def fit(self, texts=TEXTS, seeds=SEEDS, random_seed=0, **changes):
        return self.method.fit(texts, seeds, self.settings | changes, random_seed, lambda _: None)

    def stored(self):
        about, tensors = self.fitted.save()
        return Saved(json.loads(json.dumps(about)), safetensors.load(safetensors.save(tensors)))

    def load(self, saved):
        return self.method.load(saved, SEEDS, self.settings)


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    made = {}

    def get(name):
        if name not in made:
            made[name] = Trial(name, tmp_path_factory.mktemp(name))
        return made[name]

    return get


@pytest.fixture(params=SMALL)
def trial(request, trials):
    return trials(request.param)


def topics(fitted, texts):
    return fitted.score(texts).by_topic.argmax(axis=1).tolist()


def test_new_mail_is_sorted_from_words_stems_and_phrases(trial):
    scores = trial.fitted.score(NEW).by_topic
    assert scores.argmax(axis=1).tolist() == [0, 1, 2] * 4
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize("name", ["word2vec", "fasttext", "conwea"])
def test_mail_without_a_seed_is_sorted_by_what_was_learned(trials, name):
    texts = [f"\n{' '.join(words[2:])}. {' '.join(words[2:])}" for words in WORDS.values()]
    assert topics(trials(name).fitted, texts) == [0, 1, 2]


def test_learned_words_belong_to_their_topic(trial):
    for learned, (topic, words) in zip(trial.fitted.words(4), WORDS.items(), strict=True):
        assert len(learned) == 4
        assert set(learned) <= {*words, *SEEDS[topic]}


def test_progress_comes_in_steps_that_sum_to_one(trial):
    assert len(trial.shares) >= 10
    assert min(trial.shares) >= 0
    assert sum(trial.shares) == pytest.approx(1)


def test_a_loaded_model_gives_the_same_answers(trial):
    loaded = trial.load(trial.stored())
    texts = [*NEW, *TEXTS[:6], "lotery tablet"]
    for ours, theirs in zip(trial.fitted.score(texts), loaded.score(texts), strict=True):
        np.testing.assert_array_equal(ours, theirs)
    assert loaded.words(5) == trial.fitted.words(5)


def test_scores_do_not_depend_on_the_batch(trial):
    alone = [trial.fitted.score([text]).by_topic[0] for text in NEW]
    np.testing.assert_array_equal(trial.fitted.score(NEW).by_topic, alone)
    assert trial.fitted.score([]).by_topic.shape == (0, 3)


def test_the_random_seed_decides_the_fit(trial):
    first = trial.fitted.score(NEW).by_topic
    np.testing.assert_array_equal(trial.fit().score(NEW).by_topic, first)
    other = trial.fit(random_seed=1).score(NEW).by_topic
    assert np.array_equal(other, first) == (trial.name == "tfidf")


def test_a_message_with_no_word_fits_nothing(trial):
    scores = trial.fitted.score(["\n", "the\nof !!! \ud800"])
    assert scores.fits_nothing.all()
    assert not scores.by_topic.any()
    assert trial.fitted.score(TEXTS).fits_nothing.mean() <= 0.05


def test_a_message_longer_than_any_model_reads_is_sorted(trial):
    assert topics(trial.fitted, ["\n" + "pharmacy tablets dosage " * 5_000]) == [1]


def test_a_topic_whose_seeds_are_absent_gets_no_mail(trial):
    fitted = trial.fit([*TEXTS, "\n"], {"none": ["9"], **SEEDS})
    assert topics(fitted, NEW) == [1, 2, 3] * 4


def test_mail_without_any_seed_is_refused(trial):
    with pytest.raises(InputError, match="none of the seeds"):
        trial.fit(seeds={"a": ["zebra"], "b": ["$$$"]})


def test_any_missing_or_misshapen_part_is_refused(trial):
    saved = trial.stored()
    for name in saved.about:
        damaged = copy.deepcopy(saved)
        del damaged.about[name]
        with pytest.raises(KeyError):
            trial.load(damaged)
    for name, tensor in saved.tensors.items():
        with pytest.raises(ValueError):
            trial.load(Saved(saved.about, saved.tensors | {name: tensor[1:]}))


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("word2vec", "epochs", 0),
        ("word2vec", "loss", "hinge"),
        ("word2vec", "other_share", 2.0),
        ("fasttext", "max_n", 2),
        ("fasttext", "buckets", 0),
        ("conwea", "rounds", 0),
        ("conwea", "device", "abacus"),
    ],
)
def test_a_setting_out_of_range_is_named(trials, name, setting, value):
    with pytest.raises(InputError, match=f"^{setting} must be"):
        trials(name).fit(**{setting: value})


@pytest.mark.parametrize("name", ["word2vec", "fasttext", "conwea"])
def test_too_little_mail_is_refused(trials, name):
    with pytest.raises(InputError, match=r"too little mail|fewer than two messages"):
        trials(name).fit(["mortgage\n" + "mortgage " * 9])


def test_tfidf_sums_counts_times_inverse_document_frequency(trials):
    texts = ["loan loan pill", "loan cash", "pill", "pill", "nothing"]
    seeds = {"a": ["loan", "cash", "absent"], "b": ["pill"]}
    a, b = 2 * np.log(5 / 2), np.log(5 / 3)
    for average, sums in {False: np.array([a, b]), True: np.array([a / 2, b])}.items():
        scores = trials("tfidf").fit(texts, seeds, average=average).score(texts)
        assert scores.by_topic[0] == pytest.approx(sums / sums.sum())
        assert scores.fits_nothing.tolist() == [False] * 4 + [True]


def test_only_fasttext_reads_misspelled_words(trials):
    texts = ["lenderr equityy", "tabletz dosagee", "jackpott sweepstakez"]
    assert topics(trials("fasttext").fitted, texts) == [0, 1, 2]
    assert trials("word2vec").fitted.score(texts).fits_nothing.all()


def test_conwea_needs_its_bert_for_new_sentences_only(trials, tmp_path):
    trial = trials("conwea")
    saved = trial.stored()
    assert saved.about["split_words"]
    saved.about["bert"] = str(tmp_path)
    assert topics(trial.load(saved), TEXTS) == topics(trial.fitted, TEXTS)
    with pytest.raises(ModelError, match="cannot load the BERT model"):
        trial.load(saved).score(NEW)
    tiny_bert(tmp_path, width=8)
    with pytest.raises(ModelError, match="is not the BERT"):
        trial.load(saved).score(NEW)


def test_conwea_with_no_split_word_saves_and_loads(trials):
    trial = trials("conwea")
    about, tensors = trial.fit(max_senses=1, keep_seeds=False, precision="float32").save()
    assert about["split_words"] == []
    loaded = trial.load(Saved(about, safetensors.load(safetensors.save(tensors))))
    assert topics(loaded, NEW) == [0, 1, 2] * 4


def test_conwea_refuses_seeds_that_always_tie(trials):
    with pytest.raises(InputError, match="fewer than two messages"):
        trials("conwea").fit(seeds={"a": ["today"], "b": ["today"]})
