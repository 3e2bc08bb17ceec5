"""The command line's grammar."""

import argparse
from collections.abc import Sequence
from typing import Any

from spamward import __version__
from spamward.cli import (
    audit_arguments,
    generate_arguments,
    imap_arguments,
    serve_arguments,
    topics_arguments,
    train_arguments,
    work_arguments,
)

_PATHS = (
    "a message, an mbox, a Maildir, a CSV or JSON Lines file, a folder of these, or - for stdin"
)
_SORTED_PATHS = "mail that carries its own labels: spam and ham folders, a label column, a Takeout"
_MOVES = {
    "export": ("add the corrections in use, the users' too, to those in a folder", "backup"),
    "import": ("add the corrections in a folder to those in use", "backup"),
}


class _Command(argparse.ArgumentParser):
    """Takes paths on both sides of an option, and answers a mistake with its own usage."""

    def parse_known_args(self, args: Sequence[str] | None = None, namespace: Any = None) -> Any:  # type: ignore[override]
        options, rest = super().parse_known_args(args, namespace)
        takes_paths = "paths" in options
        if wrong := [each for each in rest if not takes_paths or (each[:1] == "-" != each)]:
            self.error(f"unrecognized arguments: {' '.join(wrong)}")
        if rest:
            options.paths = [*options.paths, *rest]
        return options, []


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="spamward",
        description="A spam filter that reads mail as its reader sees it and says why.",
        epilog="example: spamward scan ~/Maildir",
    )
    top.add_argument("--version", action="version", version=f"spamward {__version__}")
    commands = top.add_subparsers(
        dest="command", metavar="COMMAND", required=True, parser_class=_Command
    )

    def command(name: str, purpose: str, example: str) -> argparse.ArgumentParser:
        epilog = f"example: spamward {name} {example}"
        return commands.add_parser(name, help=purpose, description=purpose, epilog=epilog)

    scan = command("scan", "give each message a verdict, with reasons", "~/Maildir --json")
    show = command("show", "print what the filter reads in each message", "message.eml")
    for each in (scan, show):
        each.add_argument("paths", nargs="*", metavar="PATH", help=_PATHS)
    pipe = command("filter", "copy one message from stdin, adding X-Spam headers", "< in > out")
    learn = command("learn", "correct the filter", "--spam missed.eml --ham rescued.eml")
    train = command("train", "make a model from your mail alone", "--spam junk --ham inbox --out m")
    check = command("eval", "measure the filter on sorted mail", "--spam junk --ham inbox")
    audit = command("audit", "find where a filter breaks under attack", "--spam junk --ham inbox")
    generate = command("generate", generate_arguments.PURPOSE, generate_arguments.EXAMPLE)
    topics = command("topics", "sort spam by topic, from seed words", "report junk")
    topics_arguments.add_arguments(_add_actions(topics, topics_arguments.ACTIONS), _PATHS)
    serve = command(
        "serve", "serve spamd, a milter, HTTP and a web page", "--spamd 783 --http 8025"
    )
    serve_arguments.add_arguments(serve)
    imap = command("imap", "move an IMAP account's spam to Junk", "imap.example.org --user me")
    imap_arguments.add_arguments(imap)
    status = command("status", "show the model, settings and corrections in use", "--json")
    corrections = command("corrections", "export or import corrections", "export backup")
    moves = _add_actions(corrections, _MOVES)
    for each in moves:
        each.add_argument("folder", metavar="DIR", help="an export, or a $SPAMWARD_HOME")
    completion = command("completion", "print a shell's completion script", "bash > spamward.bash")
    completion.add_argument("shell", choices=["bash", "zsh", "fish"], help="the shell")

    for each in (learn, train, check, audit):
        each.add_argument("paths", nargs="*", metavar="PATH", help=_SORTED_PATHS)
        _add_paths(each, "--spam", "unwanted mail")
        _add_paths(each, "--ham", "wanted mail")
    audit_arguments.add_arguments(audit)
    generate_arguments.add_arguments(generate)
    _add_paths(learn, "--sent", "mail that you wrote; its recipients become trusted")
    _add_paths(learn, "--forget", "mail to unlearn")
    train.add_argument("--out", required=True, metavar="DIR", help="where to write the model")
    train_arguments.add(train)

    for each in (scan, pipe, learn, check, imap, status):
        each.add_argument("--model", metavar="DIR", help="a model made by train")
    for each in (scan, show, learn, train, check, audit):
        work_arguments.add(each, takes_cluster=each in (scan, audit))
    for each in (scan, pipe):
        each.add_argument("--topics", metavar="DIR", help="topics made by `topics fit`")
    for each in (scan, check):
        each.add_argument(
            "--bare", action="store_true", help="ignore your settings and corrections"
        )
    for each in (scan, show, learn, train, check, imap, status, *moves):
        each.add_argument("--json", action="store_true", help="print JSON Lines")
    return top


def _add_actions(
    command: argparse.ArgumentParser, table: dict[str, tuple[str, str]]
) -> list[argparse.ArgumentParser]:
    """`table` gives each action its purpose, and the arguments of its example."""
    actions = command.add_subparsers(
        dest="action", metavar="ACTION", required=True, parser_class=_Command
    )
    return [
        actions.add_parser(
            name, help=purpose, description=purpose, epilog=f"example: {command.prog} {name} {use}"
        )
        for name, (purpose, use) in table.items()
    ]


def _add_paths(command: argparse.ArgumentParser, flag: str, purpose: str) -> None:
    command.add_argument(flag, nargs="+", action="extend", default=[], metavar="PATH", help=purpose)
