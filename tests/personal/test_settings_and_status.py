import pytest
from header_stacks import FRIEND, GENUINE, entry, letter, results

import spamward
from spamward import Filter

SETTINGS = """\
# Für Nora
allow = ["ines@aldana.example"]
block = ["bücher.example", ".test"]
trusted_servers = ["mx.example.org"]
spam_threshold = 0.99
"""


@pytest.mark.parametrize(
    "content",
    [
        SETTINGS,
        SETTINGS.replace("\n", "\r\n").encode("utf-8-sig"),
        SETTINGS.encode("utf-16"),
        SETTINGS.encode("cp1252"),
        SETTINGS.replace("trusted_servers", "Trusted-Servers").replace("ines@", " INES@"),
        SETTINGS.replace('["mx.example.org"]', '"mx.example.org"') + "format = 1",
    ],
)
def test_settings_read_the_same_however_they_were_saved(cli, configure, content):
    configure(content)
    found = cli("status", "--json").record
    assert (found["allow"], found["block"]) == ([FRIEND], ["bücher.example", "test"])
    assert found["trusted_servers"] == ["mx.example.org"]
    assert found["spam_threshold"] == pytest.approx(0.99)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("allow = [ines@aldana.example]", "line 1"),
        ('alow = ["a.example"]', "'alow'; there are allow"),
        ('allow = ["a.example"]\nAllow = ["b.example"]', "twice"),
        ('allow = ["Ines <ines@aldana.example>"]', "not an address"),
        ('allow = "a.example, b.example"', "not an address"),
        ('block = ["ines"]', "'ines' under block"),
        ("block = [7]", "7 under block"),
        ('allow = ["a.example"]\nblock = ["@a.example"]', "both"),
        ("spam_threshold = 5.0", "between 0.5 and 1"),
        ("spam_threshold = nan", "between 0.5 and 1"),
        ('spam_threshold = "0,9"', "between 0.5 and 1"),
        ("model = 3", "path of a folder"),
        ('model = "~nobody-of-this-name/model"', "no model"),
        ("format = 2", "format 2"),
    ],
)
def test_a_mistake_in_the_settings_is_named(cli, configure, content, named):
    configure(content)
    run = cli("status")
    assert (run.status, run.out) == (1, b"") and named in run.err


def test_the_threshold_moves_the_verdict_and_not_the_score(configure, sorted_mail):
    spam = min(Filter().scan_paths(sorted_mail / "spam"), key=lambda result: result.score)
    configure(f"spam_threshold = {(1 + spam.score) / 2}")
    (now,) = Filter().scan_paths(spam.source)
    assert (spam.verdict, now.verdict) == ("spam", "unsure")
    assert now.score == pytest.approx(spam.score)


def test_a_named_server_lets_the_allow_list_work(configure):
    raw = letter([entry("mx.example.org"), results("mx.example.org", GENUINE)])
    configure(SETTINGS)
    assert Filter().scan(raw).reasons[0].text == f"your allow list has {FRIEND}"


def test_the_settings_name_a_model_and_the_option_overrides_them(cli, configure, home, sorted_mail):
    cli("train", sorted_mail, "--out", home / "mine")
    configure('model = "mine"')
    assert f"{home / 'mine'}, from 6 spam and 6 ham" in cli("status").text
    configure('model = "gone"')
    assert cli("status", "--model", home / "mine").status == 0


def test_status_before_first_use_says_where_settings_go_and_creates_nothing(cli, home):
    text = cli("status").text
    assert "shipped" in text and str(home / "settings.toml") in text
    assert spamward.__version__ in text and not home.exists()


def test_status_counts_corrections(cli, sorted_mail):
    cli("learn", "--spam", sorted_mail / "spam", "--sent", "-", stdin=letter())
    assert cli("status", "--json").record["corrections"] == {"spam": 6, "ham": 0, "sent": 1}
    assert "6 spam, 0 ham, 1 sent" in cli("status").text


def test_the_default_home_is_the_platforms_data_folder(cli, monkeypatch, tmp_path):
    monkeypatch.delenv("SPAMWARD_HOME")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    found = cli("status", "--json").record["home"]
    assert found.startswith(str(tmp_path)) and found.endswith("spamward")
