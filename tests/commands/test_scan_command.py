import gzip
import os

import pytest

NOTE = b"From: Ines <ines@aldana.example>\nSubject: Lunch\n\nIs noon still good for you?\n"


def test_json_has_a_record_for_each_message_in_order(cli, inbox):
    run = cli("scan", inbox, "--json")
    assert (run.status, run.err) == (0, "")
    assert [each["source"] for each in run.records] == [f"{inbox}#{n}" for n in range(1, 13)]
    for record in run.records:
        assert record.keys() >= {"subject", "sender", "verdict", "score", "topic"}
        assert 0 < record["score"] < 1
        assert (record["verdict"] == "ham") == (record["score"] < 0.5)
        assert record["reasons"][0].keys() == {"text", "quote", "weight"}


def test_the_example_is_sorted_as_its_readme_says(cli, inbox):
    verdicts = [record["verdict"] for record in cli("scan", inbox, "--json").records]
    assert verdicts == ["ham", "spam"] * 6


def test_the_table_has_verdicts_reasons_and_a_summary(cli, sorted_mail):
    path = sorted_mail / "spam" / "5.eml"
    record = cli("scan", path, "--json").record
    heading, first, *rest, summary = cli("scan", path).text.splitlines()
    assert heading.startswith("verdict")
    assert first.startswith("spam") and first.endswith(record["subject"])
    assert all(reason["text"] in "\n".join(rest) for reason in record["reasons"])
    assert summary == "1 message: 1 spam, 0 unsure, 0 ham"


@pytest.mark.parametrize("arguments", [[], ["-"]])
def test_standard_input_scores_as_the_file_does(cli, inbox, arguments):
    piped = cli("scan", "--json", *arguments, stdin=gzip.compress(inbox.read_bytes())).records
    named = cli("scan", "--json", inbox).records
    assert [each["score"] for each in piped] == [each["score"] for each in named]


def test_paths_may_stand_on_both_sides_of_an_option(cli, sorted_mail):
    first, second = sorted_mail / "ham" / "1.eml", sorted_mail / "spam" / "1.eml"
    records = cli("scan", first, "--json", second, "-", stdin=NOTE).records
    assert [each["source"] for each in records] == [str(first), str(second), "-"]


@pytest.mark.parametrize("command", ["scan", "show"])
class TestBadInput:
    def test_an_unreadable_message_is_reported_and_the_run_goes_on(self, cli, command, tmp_path):
        (tmp_path / "a.pdf").write_bytes(b"%PDF-1.7\n")
        (tmp_path / "b.eml").write_bytes(NOTE)
        run = cli(command, tmp_path / "a.pdf", tmp_path / "b.eml", "--json")
        bad, good = run.records
        assert run.status == 0
        assert "PDF" in bad["error"] and "a.pdf" in run.err
        assert good["subject"] == "Lunch" and "error" not in good

    def test_a_run_that_reads_nothing_fails(self, cli, command, tmp_path):
        (tmp_path / "hollow").mkdir()
        assert cli(command, stdin=b"%PDF-1.7\n").status == 1
        assert cli(command, tmp_path / "hollow") == (1, b"", "spamward: found no messages\n")

    def test_a_missing_path_stops_the_run_before_any_output(self, cli, command, inbox):
        run = cli(command, inbox, "absent.eml")
        assert run == (1, b"", "spamward: absent.eml: no such file or folder\n")

    def test_a_wrong_option_gets_the_usage_of_its_command(self, cli, command):
        run = cli(command, "--jsn")
        assert run.status == 2
        assert f"usage: spamward {command}" in run.err and "--jsn" in run.err

    @pytest.mark.parametrize("options", [[], ["--json"]])
    def test_a_file_name_that_is_not_unicode_is_printed(self, cli, command, tmp_path, options):
        path = tmp_path / os.fsdecode(b"caf\xe9.eml")
        path.write_bytes(NOTE)
        run = cli(command, path, *options)
        assert run.status == 0 and "caf" in run.text


def test_scanning_leaves_no_files_behind(cli, inbox, home):
    assert cli("scan", inbox).status == 0
    assert not home.exists()


def test_show_undoes_disguises_and_keeps_case(cli, sorted_mail):
    record = cli("show", sorted_mail / "spam" / "3.eml", "--json").record
    assert record["subject"] == "You have won a FREE gift card"
    assert record["sender"] == "Rewards Desk <claim@qx7k2m9.example>"
    assert record["text"].startswith("Congratulations! Your email was selected")


def test_show_keeps_hidden_text_and_link_targets_apart(cli, sorted_mail):
    path = sorted_mail / "spam" / "4.eml"
    record = cli("show", path, "--json").record
    assert "agenda" in record["hidden_text"] and "agenda" not in record["text"]
    (link,) = record["links"]
    assert link["target"] == "http://go.coin-surge.example/join?aff=902"
    page = cli("show", path).text
    assert f"{link['label']} -> {link['target']}" in page
    assert f"hidden   {record['hidden_text']}" in page
