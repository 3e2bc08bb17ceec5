import shlex

import pytest


def test_a_model_comes_from_the_given_mail_alone(cli, sorted_mail, tmp_path):
    spam, ham, out = sorted_mail / "spam", sorted_mail / "ham", tmp_path / "models" / "swapped"
    trained = cli("train", "--spam", ham, "--ham", spam, "--out", out, "--json").record
    assert (trained["spam"], trained["ham"], trained["skipped"]) == (6, 6, 0)
    swapped = cli("eval", "--spam", ham, "--ham", spam, "--model", out, "--json").record
    assert swapped["auc"] == 1


def test_train_prints_a_command_that_works(cli, sorted_mail, tmp_path, inbox):
    run = cli("train", sorted_mail, "--out", tmp_path / "my model")
    assert "6 spam and 6 ham" in run.text and "little mail" in run.text
    arguments = shlex.split(run.text.rpartition("Use it with: spamward")[2])
    assert "12 messages" in cli(*arguments[:-1], inbox).text


@pytest.mark.parametrize(("given", "missing"), [("spam", "ham"), ("ham", "spam")])
def test_train_names_the_class_that_is_missing(cli, sorted_mail, tmp_path, given, missing):
    run = cli("train", f"--{given}", sorted_mail / given, "--out", tmp_path / "model")
    assert run.status == 1 and f"--{missing}" in run.err
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("out", ["notes", "notes/model"])
def test_train_does_not_write_over_a_file(cli, sorted_mail, tmp_path, out):
    (tmp_path / "notes").write_text("keep")
    run = cli("train", sorted_mail, "--out", tmp_path / out)
    assert run.status == 1 and "is a file" in run.err
    assert (tmp_path / "notes").read_text() == "keep"


@pytest.fixture
def misfiled(sorted_mail):
    """Arguments under which two spam are called ham, and one ham is called spam."""
    spam, ham = (sorted((sorted_mail / name).iterdir()) for name in ("spam", "ham"))
    return ["--spam", *spam[2:], ham[0], "--ham", *ham[1:], *spam[:2]]


def test_eval_counts_and_lists_what_would_be_misfiled(cli, misfiled, sorted_mail):
    found = cli("eval", *misfiled, "--json").record
    expected = {
        "messages": 12,
        "true_positives": 4,
        "false_negatives": 1,
        "false_positives": 2,
        "true_negatives": 5,
        "accuracy": 9 / 12,
        "precision": 4 / 6,
        "recall": 4 / 5,
        "f1": 8 / 11,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert 0 <= found["recall_at_fpr_0_1_percent"] <= found["recall_at_fpr_1_percent"] <= 0.8
    assert found["verdicts"]["ham"] == {"spam": 2, "unsure": 0, "ham": 5}
    assert [each["source"] for each in found["missed"]] == [str(sorted_mail / "ham" / "1.eml")]
    assert len(found["lost"]) == 2


def test_eval_prints_a_report_and_changes_nothing(cli, misfiled, home):
    lines = [" ".join(line.split()) for line in cli("eval", *misfiled).text.splitlines()]
    assert {"your ham 2 0 5", "accuracy 75.00%", "F1 72.73%"} <= set(lines)
    assert "Wanted mail that would be filed as spam: 2" in lines
    assert any(line.endswith("Re: Saturday at the allotment") for line in lines)
    assert not home.exists()


def test_eval_gives_no_figure_that_one_class_cannot_give(cli, sorted_mail):
    found = cli("eval", "--ham", sorted_mail / "ham", "--json").record
    assert (found["accuracy"], found["recall"], found["auc"]) == (1, None, None)
    assert "n/a" in cli("eval", "--ham", sorted_mail / "ham").text


def test_eval_says_when_it_measures_mail_that_was_learned(cli, sorted_mail):
    cli("learn", "--spam", sorted_mail / "spam")
    assert cli("eval", sorted_mail, "--json").record["already_learned"] == 6
    assert "6 messages" in cli("eval", sorted_mail).text
    assert cli("eval", sorted_mail, "--json", "--bare").record["already_learned"] == 0


def test_eval_takes_labels_from_a_column_and_reports_rows_without_one(cli, tmp_path):
    table = tmp_path / "mail.csv"
    table.write_text("label,body\nspam,Cheap pills\nham,See you at noon\n,Who knows\n")
    run = cli("eval", table, "--json")
    assert (run.record["messages"], run.record["skipped"]) == (2, 1)
    assert "mail.csv#3: no label" in run.err


@pytest.mark.parametrize("command", ["eval", "learn"])
def test_mail_without_labels_is_refused_with_advice(cli, inbox, tmp_path, command):
    path = tmp_path / "everything.mbox"
    path.write_bytes(inbox.read_bytes())
    run = cli(command, path)
    assert run.status == 1 and "--spam or --ham" in run.err
    assert cli(command).status == 1
