"""The six networks, through each command and through Python."""

import json
import math
import shutil

import pytest

import spamward
from spamward import baselines
from spamward.baselines import ARCHITECTURES, recipes, storage, training

SPAM, HAM = "Casino jackpots and pills today", "The agenda of the budget meeting"


def message(body):
    return f"From: a@b.example\nSubject: note\n\n{body}\n".encode()


@pytest.fixture
def lstm(trained, capfdbinary):
    folder = trained("lstm")
    capfdbinary.readouterr()
    return folder


@pytest.mark.parametrize("arch", ARCHITECTURES)
def test_each_network_learns_and_every_interface_agrees(arch, trained, table, cli, capfdbinary):
    folder = trained(arch)
    capfdbinary.readouterr()
    assert cli("eval", table, "--model", folder, "--json").record["accuracy"] >= 0.9
    assert cli("status", "--model", folder, "--json").record["arch"] == arch
    score = cli("scan", "--model", folder, "--json", stdin=message(SPAM)).record["score"]
    assert score > 0.5
    stamped = cli("filter", "--model", folder, stdin=message(SPAM)).text
    assert f"X-Spam-Probability: {score:.4f}" in stamped
    assert spamward.Filter(model=folder).scan(message(SPAM)).score == pytest.approx(score)
    network = baselines.load(folder)
    (log_odds,) = network.log_odds([f"note\n{SPAM}"])
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(score)
    assert network.log_odds([]) == []
    assert all(map(math.isfinite, network.log_odds(["", "\0 \ud800", "casino " * 1000])))
    assert {path.suffix for path in folder.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize("arch", ARCHITECTURES[:-1])
@pytest.mark.parametrize(("body", "sign"), [(SPAM, 1), (HAM, -1)])
def test_a_reason_is_a_word_that_the_score_depends_on(arch, body, sign, trained):
    judge = spamward.Filter(trained(arch))
    result = judge.scan(message(body))
    assert result.reasons
    for reason in result.reasons:
        assert sign * reason.weight > 0
        without = judge.scan(message(body).lower().replace(reason.quote.encode(), b"xqzvuk"))
        assert sign * (result.points - without.points) > 0


def test_attention_is_shared_among_the_tokens(trained):
    network = baselines.load(trained("attention"))
    short, empty, long = network.attention(["Casinos", "", HAM])
    assert network.has_attention
    assert (short, empty) == ([(network.fold("casinos"), pytest.approx(1))], [])
    assert [word for word, _ in long] == ["agenda", "budget", "meet"]
    assert sum(weight for _, weight in long) == pytest.approx(1)


def test_other_networks_have_no_attention(lstm):
    assert not baselines.load(lstm).has_attention
    with pytest.raises(spamward.InputError, match="only --arch attention"):
        baselines.load(lstm).attention([SPAM])


def test_learn_refuses_and_stores_nothing(lstm, cli, table, home):
    run = cli("learn", table, "--model", lstm)
    assert run.status == 1 and "cannot take corrections" in run.err
    assert not home.exists()


def test_settings_apply_and_corrections_do_not(lstm, cli, configure):
    before = spamward.Filter(lstm).scan(message(HAM))
    spamward.Filter().learn(spam=message(HAM))
    assert spamward.Filter(lstm).scan(message(HAM)) == before
    assert "not used by a network" in cli("status", "--model", lstm).text
    configure(f"model = '{lstm}'\nspam_threshold = 0.501")
    assert spamward.Filter().scan(message(SPAM)).verdict == "spam"
    configure(f"model = '{lstm}'\nblock = ['b.example']")
    assert spamward.Filter().scan(message(HAM)).verdict == "spam"


def test_the_search_keeps_its_best_trial(cli, table, tmp_path):
    options = "--arch", "cnn", "--search", 3, "--epochs", 1, "--sample", 40, "--json"
    record = cli("train", table, "--out", tmp_path, *options).record
    trials, found = record["trials"], [each["held_out"] for each in record["trials"]]
    assert record["spam"] + record["ham"] == 40
    assert len({json.dumps(each) for each in trials}) == 4
    costs = [each["false_negatives"] + 2 * each["false_positives"] for each in found]
    assert costs == sorted(costs)
    assert recipes.searched(baselines.load(tmp_path).recipe).items() <= trials[0].items()


def test_a_seed_fixes_the_network_and_saving_keeps_it(rows, tmp_path):
    examples = training.collect((row["body"], row["label"] == "spam") for row in rows[:20])
    first, again, other = (
        training.train(examples, recipes.default("lstm", epochs=1), seed=seed)[0]
        for seed in (1, 1, 2)
    )
    storage.write(again, tmp_path)
    assert first.log_odds([SPAM]) == baselines.load(tmp_path).log_odds([SPAM])
    assert first.log_odds([SPAM]) != other.log_odds([SPAM])


def test_either_kind_of_model_replaces_the_other(lstm, cli, table, tmp_path):
    folder = shutil.copytree(lstm, tmp_path / "model")
    cli("train", table, "--out", folder)
    assert spamward.Filter(folder).arch == "linear"
    cli("train", table, "--out", folder, "--arch", "lstm", "--epochs", 1, "--sample", 20)
    assert spamward.Filter(folder).arch == "lstm"


def test_too_little_mail_is_refused(cli, tmp_path):
    (one := tmp_path / "one.eml").write_bytes(message(SPAM))
    run = cli("train", "--spam", one, one, "--arch", "lstm", "--out", tmp_path / "model")
    assert run.status == 1 and "at least 2 spam" in run.err


def test_a_folder_that_is_no_distilbert_is_refused(cli, table, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    options = "--arch", "distilbert", "--pretrained", tmp_path, "--out", tmp_path / "model"
    run = cli("train", table, *options)
    assert run.status == 1 and "not a DistilBERT" in run.err


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("model.json", b'"network_format": 1', b'"network_format": 2', "upgrade spamward"),
        ("model.json", b'"units": 32', b'"units": 3200000', "damaged"),
        ("model.json", b'"arch": "lstm"', b'"arch": "gru"', "damaged"),
        ("model.json", b'"slope": ', b'"slope": -', "out of range"),
        ("model.json", b'"fingerprint": "', b'"fingerprint": "0', "does not belong"),
        ("vocabulary.json", b"casino", b"kasino", "does not belong"),
        ("weights.safetensors", b"F32", b"", "damaged"),
    ],
)
def test_a_damaged_folder_is_named(lstm, cli, tmp_path, name, old, new, cause):
    file = shutil.copytree(lstm, tmp_path / "copy") / name
    file.write_bytes(file.read_bytes().replace(old, new))
    run = cli("scan", "--model", file.parent, stdin=message(SPAM))
    assert run.status == 1 and cause in run.err
