"""The grammar of `spamward serve`."""

from argparse import ArgumentParser

from spamward.cli.values import finite, seconds, whole_number


def add_arguments(command: ArgumentParser) -> None:
    add = command.add_argument_group(
        "servers",
        "ADDR is a port on loopback, HOST:PORT, or the path of a socket. Repeat an option to "
        "listen at several. With none, spamd is served at 127.0.0.1:783.",
    ).add_argument
    for flag, purpose in (
        ("--spamd", "SpamAssassin's protocol, for spamc, Exim and Haraka"),
        ("--milter", "a milter, for Postfix"),
        ("--http", "the web page, the JSON API, rspamd's endpoints and metrics"),
    ):
        add(flag, action="append", default=[], metavar="ADDR", help=purpose)

    add = command.add_argument_group("access").add_argument
    add(
        "--allow",
        action="append",
        default=[],
        metavar="NET,NET",
        help="other hosts that may use spamd and the milter, such as 10.0.0.0/24",
    )
    add("--token-file", metavar="FILE", help="holds HTTP's token (default: $SPAMWARD_TOKEN)")
    add(
        "--http-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name by which browsers reach HTTP, such as that of a proxy",
    )
    add("--no-learn", action="store_true", help="take no corrections from clients")

    add = command.add_argument_group("verdicts").add_argument
    add("--model", metavar="DIR", help="a model made by train")
    add(
        "--reject",
        nargs="?",
        type=finite,
        const=5.0,
        metavar="POINTS",
        help="refuse spam, or only spam with this many points (default: tag it and deliver it)",
    )
    add("--verbose", action="store_true", help="log a line for each message")

    add = command.add_argument_group("limits").add_argument
    add("--workers", type=whole_number(1), metavar="N", help="(default: one for each core)")
    add("--timeout", type=seconds, default=30.0, metavar="S", help="for a request (default: 30)")
    add(
        "--max-size",
        type=finite,
        default=64,
        metavar="MIB",
        help="larger mail is passed on unscanned (default and most: 64)",
    )
