"""`spamward completion`: a script that teaches a shell the command line."""

from argparse import ArgumentParser, Namespace

import shtab

from spamward.cli import arguments

_COMPLETED = {"DIR": shtab.DIRECTORY} | dict.fromkeys(("PATH", "FILE", "FILTER"), shtab.FILE)


def run(options: Namespace) -> int:
    print(shtab.complete(_with_paths(arguments.parser()), options.shell))
    return 0


def _with_paths(parser: ArgumentParser) -> ArgumentParser:
    """Mark the values that are paths, by the names that the help gives them."""
    for action in parser._actions:
        if kind := _COMPLETED.get(str(action.metavar).partition(".")[0]):
            vars(action)["complete"] = kind
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _with_paths(command)
    return parser
