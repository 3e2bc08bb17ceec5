"""`./run` in a copy of the checkout, with a stand-in for Python so that nothing is installed."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
PYTHON = """#!/bin/sh
case "$2" in
venv) mkdir -p .venv/bin && cp "$0" .venv/bin/python ;;
pip)
    echo "installing"
    cat >/dev/null
    printf '#!/bin/sh\\nprintf "%%s|" "$PWD" "$@"; cat' >.venv/bin/spamward
    chmod +x .venv/bin/spamward
    [ -z "$CUT_SHORT" ] ;;
esac
"""


@pytest.fixture
def clone(tmp_path):
    root = tmp_path / "a clone"
    (root / ".ci").mkdir(parents=True)
    for name in ("run", ".ci/setup", ".python-version", "pyproject.toml"):
        shutil.copy(PROJECT / name, root / name)
    return root


@pytest.fixture
def run(clone, tmp_path):
    python = tmp_path / "python"
    python.write_text(PYTHON)
    python.chmod(0o755)

    def call(*arguments, **variables):
        return subprocess.run(
            [clone / "run", *arguments],
            input="mail",
            env={**os.environ, "PYTHON": str(python), **variables},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )

    return call


def test_installing_leaves_arguments_and_both_streams_to_the_command(run, tmp_path):
    first = run("scan", "my mail")
    assert first.stdout == f"{tmp_path}|scan|my mail|mail" and "installing" in first.stderr


def test_with_no_arguments_it_scans_the_example(run, clone):
    assert run().stdout == f"{clone}|scan|examples/inbox.mbox|mail"


def test_it_installs_again_only_when_the_project_file_changes(run, clone):
    run()
    assert run().stderr == ""
    (clone / "pyproject.toml").write_text("# changed\n")
    assert "installing" in run().stderr


def test_an_install_that_was_cut_short_is_redone(run):
    failed = run(CUT_SHORT="1")
    assert failed.returncode != 0 and failed.stdout == ""
    assert "installing" in run().stderr
