"""What holds of the core install."""

import subprocess
import sys

import pytest

_NO_TORCH = """
import sys
sys.modules["torch"] = None
from spamward.cli.main import run
run()
"""


def without_torch(*arguments, stdin=b""):
    command = [sys.executable, "-c", _NO_TORCH, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True)


def test_training_a_network_names_the_extra(table, tmp_path):
    done = without_torch("train", table, "--arch", "cnn", "--out", tmp_path / "model")
    assert done.returncode == 1
    assert b'pip install ".[torch]"' in done.stderr
    assert not (tmp_path / "model").exists()


def test_filter_passes_mail_on_when_its_network_cannot_run(tmp_path):
    (tmp_path / "model.json").write_text('{"network_format": 1}')
    done = without_torch("filter", "--model", tmp_path, stdin=b"Subject: Lunch\n\nNoon?\n")
    assert done.returncode == 0
    assert b"unscanned" in done.stdout and done.stdout.endswith(b"Subject: Lunch\n\nNoon?\n")
    assert b'pip install ".[torch]"' in done.stderr


def test_a_linear_model_needs_no_torch(cli, table, tmp_path):
    assert cli("train", table, "--out", tmp_path / "linear").status == 0
    done = without_torch("scan", table, "--model", tmp_path / "linear", "--json")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, 80)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--search", "2"], 1, "--search is for networks"),
        (["--seed", "0"], 1, "--seed is for networks"),
        (["--arch", "lstm", "--pretrained", "x"], 1, "--pretrained is for --arch distilbert"),
        (["--arch", "lstm", "--epochs", "0"], 2, "whole number from 1"),
        (["--arch", "lstm", "--seed", "9" * 30], 2, "whole number from 0"),
        (["--arch", "gru"], 2, "distilbert"),
    ],
)
def test_wrong_options_are_refused(cli, table, tmp_path, options, status, cause):
    run = cli("train", table, "--out", tmp_path / "model", *options)
    assert run.status == status
    assert cause in run.err
