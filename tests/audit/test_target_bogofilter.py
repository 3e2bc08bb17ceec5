"""Debian's bogofilter as a target."""

import math
import subprocess

import pytest
from daemons import program

from spamward import InputError
from spamward.audit.targets import bogofilter, open_target

SPAM, HAM = b"Subject: offer\n\ncheap pills online\n", b"Subject: plans\n\nlunch monday noon\n"


def run(folder, option, raw):
    command = [program("bogofilter"), "-C", "-d", folder, option]
    return subprocess.run(command, input=raw, capture_output=True).stdout


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "word lists"
    run(path, "-s", SPAM)
    run(path, "-n", HAM)
    return path


@pytest.fixture(autouse=True)
def settings(tmp_path, monkeypatch):
    """The user's configuration file, which a private system file points to."""
    system, own = tmp_path / "system.cf", tmp_path / "own.cf"
    system.write_text(f"user_config_file={own}\n")
    monkeypatch.setattr(bogofilter, "system_file", lambda _: system)
    return own


def test_scores_are_bogofilters_own(folder):
    mail = [SPAM, b"", HAM, b"From a\n\npills\n\nFrom b\n\nlunch\n", b"\xff\0"]
    target = open_target(f"bogofilter:{folder}")
    expected = [float(run(folder, "-TT", raw)) for raw in mail]
    assert list(map(target.shown, target.score(mail))) == pytest.approx(expected)
    assert target.threshold == 0.99


def test_the_users_settings_apply(folder, settings):
    settings.write_text(
        f"bogofilter_dir = {folder}\n# robx=0.1\nSpam-Cutoff 0.8 # mine\nrobx=0.5\n"
    )
    target = open_target("bogofilter")
    assert target.threshold == 0.8
    assert target.score([b""]) == [0] and target.score([SPAM])[0] > target.cut


@pytest.mark.parametrize("line", ["update_as_scored=yes", "register-spam=yes"])
def test_settings_that_teach_are_left_out(folder, settings, line):
    settings.write_text(f"{line}\n")
    before = (folder / "wordlist.db").read_bytes()
    assert open_target(f"bogofilter:{folder}").score([SPAM])[0] > 0
    assert (folder / "wordlist.db").read_bytes() == before
    subprocess.run([program("bogofilter"), "-c", settings, "-d", folder], input=SPAM)
    assert (folder / "wordlist.db").read_bytes() != before  # as it does when bogofilter reads them


def test_identity_follows_training_and_settings(folder, settings):
    seen = [open_target(f"bogofilter:{folder}").identity for _ in range(2)]
    run(folder, "-s", HAM)
    seen.append(open_target(f"bogofilter:{folder}").identity)
    settings.write_text("min_dev=0.1\n")
    seen.append(open_target(f"bogofilter:{folder}").identity)
    assert seen[0] == seen[1] and len(set(seen)) == 3


def test_a_time_out_is_an_error(folder):
    target = open_target(f"bogofilter:{folder}")
    target._timeout = 1e-6
    assert math.isnan(target.score([SPAM * 100_000])[0])
    assert "no answer within" in target.last_error


def test_a_missing_word_list_is_named_and_nothing_is_made(tmp_path):
    program("bogofilter")
    with pytest.raises(InputError, match="not a folder"):
        open_target(f"bogofilter:{tmp_path}/none")
    (tmp_path / "none").mkdir()
    with pytest.raises(InputError, match="no word list"):
        open_target(f"bogofilter:{tmp_path}/none")
    assert not any((tmp_path / "none").iterdir())


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="not installed"):
        open_target("bogofilter")
