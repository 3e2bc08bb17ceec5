"""`spamward serve`: spamd, milter and HTTP."""

import logging
import os
import socket
from argparse import Namespace
from collections.abc import Callable
from ipaddress import ip_network
from pathlib import Path

from spamward.cli import secrets, terminal
from spamward.errors import InputError
from spamward.mail import limits
from spamward.serve import addresses, supervisor
from spamward.serve.connections import Connection, Pool
from spamward.serve.counters import Counters
from spamward.serve.milter import Milter
from spamward.serve.options import Options
from spamward.serve.service import Service
from spamward.serve.spamd import Spamd

_SHORTEST_TOKEN = 16


def run(given: Namespace) -> int:
    options = _options(given)
    logging.basicConfig(format="spamward: %(message)s", level=logging.INFO)
    named = [(name, each) for name in ("spamd", "milter", "http") for each in getattr(given, name)]
    service = Service(options, Counters(options.workers + 1))
    listeners = [
        (name, addresses.listen(each, _lacking(name, options)))
        for name, each in named or [("spamd", "783")]
    ]
    doors = [(listener, _kind(name)) for name, listener in listeners]

    def ready() -> None:
        for name, listener in listeners:
            is_page = name == "http" and listener.family != socket.AF_UNIX
            terminal.warn(f"{name} at {'http://' * is_page}{addresses.shown(listener)}")
        terminal.warn(f"ready, with {terminal.plural(options.workers, 'worker')}")

    supervisor.run(doors, service, ready)
    return 0


def _lacking(name: str, options: Options) -> str:
    if name == "http":
        return "" if options.token else "a token, in --token-file or $SPAMWARD_TOKEN"
    return "" if options.allow else "--allow"


def _kind(name: str) -> Callable[[Pool], Connection]:
    if name != "http":
        return Spamd if name == "spamd" else Milter
    from spamward.serve.web import Http

    return Http


def _options(given: Namespace) -> Options:
    try:
        names = ",".join(given.allow).replace(",", " ").split()
        allow = tuple(ip_network(each, strict=False) for each in names)
    except ValueError as error:
        raise InputError(f"--allow: {error}") from error
    token = secrets.read(given.token_file, "SPAMWARD_TOKEN")
    if token is not None and (len(token) < _SHORTEST_TOKEN or not token.isascii()):
        raise InputError(f"the token must have {_SHORTEST_TOKEN} ASCII characters or more")
    if given.reject is not None and not 5 <= given.reject <= 99:
        raise InputError("--reject takes 5 to 99 points; under 5, mail is not even called spam")
    if not 0 < (size := int(given.max_size * 2**20)) <= limits.MESSAGE_BYTES:
        raise InputError(f"--max-size must be above 0 and at most {limits.MESSAGE_BYTES >> 20}")
    return Options(
        model=given.model and Path(given.model),
        workers=given.workers or os.process_cpu_count() or 1,
        allow=allow,
        token=token,
        http_hosts=tuple(name.lower() for name in given.http_host),
        learns=not given.no_learn,
        rejects_at=given.reject,
        message_bytes=size,
        timeout=given.timeout,
        logs_verdicts=given.verbose,
    )
