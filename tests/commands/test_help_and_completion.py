"""Every command's help, and the completion scripts in real shells."""

import shlex
import subprocess

import pytest
from daemons import program

from spamward.cli.arguments import parser


def commands(top):
    yield top
    for action in top._actions:
        for command in action.choices.values() if isinstance(action.choices, dict) else ():
            yield from commands(command)


@pytest.mark.parametrize("name", [each.prog for each in commands(parser())])
def test_each_help_ends_with_an_example_that_parses(cli, name):
    example = " ".join(cli(*name.split()[1:], "--help").text.rpartition("\nexample:")[2].split())
    assert example.startswith(name)
    assert parser().parse_args(shlex.split(example.partition("<")[0].partition(">")[0])[1:])


def in_bash(script, line):
    ask = (
        f"source {script}; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); "
        '$(complete -p spamward | grep -o "_shtab[a-z_]*"); printf "%s\\n" "${COMPREPLY[@]}"'
    )
    return [program("bash"), "-c", ask]


def in_fish(script, line):
    return [program("fish"), "--no-config", "-c", f"source {script}; complete -C '{line}'"]


@pytest.mark.parametrize(("shell", "asking"), [("bash", in_bash), ("fish", in_fish)])
def test_commands_options_choices_and_paths_complete(cli, tmp_path, shell, asking):
    (tmp_path / "script").write_bytes(cli("completion", shell).out)
    (tmp_path / "junk.mbox").touch()
    for line, expected in {
        "sc": "scan",
        "topics la": "label",
        "scan --sch": "--scheduler",
        "train --arch ls": "lstm",
        "scan ju": "junk.mbox",
        "learn --spam ju": "junk.mbox",
    }.items():
        command = asking(tmp_path / "script", f"spamward {line}")
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.stdout.split()[:1] == [expected], done


def test_zsh_loads_its_script(cli, tmp_path):
    (tmp_path / "_spamward").write_bytes(cli("completion", "zsh").out)
    ask = "fpath+=$PWD; autoload compinit; compinit -uD; autoload +X $_comps[spamward]; which $_"
    done = subprocess.run([program("zsh"), "-fc", ask], cwd=tmp_path, capture_output=True)
    assert b"--scheduler" in done.stdout and not done.stderr
