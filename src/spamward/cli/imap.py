"""`spamward imap`: sort an account, once or for as long as it runs."""

import getpass
import re
import sys
import time
from argparse import Namespace
from collections import Counter
from functools import cache

from imapclient.exceptions import IMAPClientError

from spamward.cli import secrets, terminal
from spamward.errors import InputError
from spamward.filter import Filter
from spamward.imap import account, ledger
from spamward.imap.account import Login
from spamward.imap.sorter import Event, Sorter

_SERVER = re.compile(r"(?:\[([\da-fA-F:.]+)\]|([\w.-]+))(?::([1-9]\d{0,4}))?")
_LONGEST_PAUSE, _LONGEST_IDLE = 300.0, 1500.0  # a server may hang up after 30 minutes of IDLE
_WOULD = {"moved": "would move", "returned": "would return", "kept": "would keep"}


class _Teller:
    def __init__(self, options: Namespace) -> None:
        self._options = options
        self.counts: Counter[str] = Counter()

    def __call__(self, event: Event) -> None:
        action: str = event.action
        if not self._options.apply:
            action = _WOULD.get(action, action.replace("learned", "would learn"))
        self.counts[action] += 1
        if self._options.json:
            terminal.print_json([event._asdict() | {"applied": self._options.apply}])
        elif event.action != "kept":
            # A watcher's output is a log, and logs hold nothing of the mail.
            about = "a message" if self._options.watch else f"{event.subject}  ({event.sender})"
            print(terminal.fitted(f"{action}: {about}", 0), flush=True)


def run(options: Namespace) -> int:
    if options.watch and not options.apply:
        raise InputError("--watch needs --apply; run without either first, to see what it would do")
    login, judge, tell = _login(options), Filter(options.model), _Teller(options)
    if judge.arch != "linear":
        raise InputError("a network cannot learn from your moves; use a linear model")
    pause = 1.0
    while True:
        began = time.monotonic()
        try:
            _session(_login(options), options, judge, tell)
            break
        except (OSError, IMAPClientError) as error:
            if isinstance(error, BrokenPipeError) and not options.watch:
                raise
            if not options.watch:
                raise InputError(f"{login.host}: {error}") from error
            pause = 1.0 if time.monotonic() - began > _LONGEST_PAUSE else pause
            terminal.warn(f"{login.host}: {error}; connecting again in {pause:.0f} s")
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
    if not options.json:
        done = ", ".join(f"{action} {count:,}" for action, count in sorted(tell.counts.items()))
        print(f"{done.capitalize() or 'Nothing to do'}.")
        if not options.apply:
            print("Nothing was changed. Add --apply to do this.")
    return 0


def _session(login: Login, options: Namespace, judge: Filter, tell: _Teller) -> None:
    with (
        ledger.opened(judge.home, f"{login.user} {login.host}", not options.apply) as known,
        account.connected(login, options.junk) as server,
    ):
        if not server.can_move:
            raise InputError(f"{login.host} has neither MOVE nor UIDPLUS, so it cannot move safely")
        sorter = Sorter(server, known, judge, not options.apply, tell)
        if options.undo:
            sorter.undo()
            return
        seen = sorter.sort(options.all)
        while options.watch:
            server.wait(seen, min(options.watch, _LONGEST_IDLE))
            seen = sorter.sort(False)


def _login(options: Namespace) -> Login:
    """Read afresh for each connection, since another program may have renewed the token."""
    found = _SERVER.fullmatch(options.server)
    if not found or (port := int(found[3] or (143 if options.starttls else 993))) > 65535:
        raise InputError("name the server as HOST or HOST:PORT, and nothing more")
    secret = secrets.read(options.secret_file, "SPAMWARD_IMAP_SECRET") or _asked()
    flags = options.oauth2, options.starttls, options.ca_file
    return Login(found[1] or found[2], port, options.user, secret, *flags)


@cache
def _asked() -> str:
    if not sys.stdin.isatty():
        raise InputError("give the password in --secret-file or $SPAMWARD_IMAP_SECRET")
    return getpass.getpass("Password or token: ", echo_char="*")
