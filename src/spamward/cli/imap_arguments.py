"""The grammar of `spamward imap`."""

from argparse import ArgumentParser

from spamward.cli.values import seconds


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument_group("the account").add_argument
    add("server", metavar="HOST[:PORT]", help="the port defaults to 993, or 143 with --starttls")
    add("--user", required=True, metavar="NAME")
    add(
        "--secret-file",
        metavar="FILE",
        help="holds the password or token (default: $SPAMWARD_IMAP_SECRET, or else a prompt)",
    )
    add("--oauth2", action="store_true", help="the secret is an OAuth2 access token")
    add("--starttls", action="store_true", help="connect in the clear, then require TLS")
    add("--ca-file", metavar="FILE", help="trust these certificate authorities alone")
    add("--junk", metavar="FOLDER", help="(default: the one that the server marks as Junk)")

    group = command.add_argument_group("the run")
    group.add_argument("--apply", action="store_true", help="act; without it, only show what would")
    group.add_argument("--all", action="store_true", help="on the first run, judge read mail too")
    add = group.add_mutually_exclusive_group().add_argument
    add(
        "--watch",
        nargs="?",
        type=seconds,
        const=60.0,
        metavar="S",
        help="keep running: sort mail as it comes, and look for your moves every S seconds (60)",
    )
    add("--undo", action="store_true", help="return the mail that spamward moved to Junk")
