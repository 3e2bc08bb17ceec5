"""An IMAP account as the sorter needs it. Nothing here marks, deletes or expunges others' mail."""

import hashlib
import ssl
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import batched
from typing import Any, NamedTuple

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from spamward.errors import InputError
from spamward.mail import headers, limits

INBOX = "INBOX"
_TIMEOUT_SECONDS = 120
_FETCHED_AT_ONCE = 200
_NO_VERDICT = {b"\\noselect", b"\\nonexistent", b"\\all", b"\\flagged", b"\\sent", b"\\drafts"}
_BINS = "trash deleted bin papierkorb corbeille papelera cestino prullenbak корзина ゴミ箱".split()


class Login(NamedTuple):
    host: str
    port: int
    user: str
    secret: str
    is_oauth2: bool = False
    starts_tls: bool = False
    ca_file: str | None = None


class Entry(NamedTuple):
    """What identifies a message in any folder. A move changes none of it."""

    key: str  # a hash of its headers and its size
    message_id: str
    arrived: float


class Account:
    def __init__(self, client: IMAPClient, junk: str | None) -> None:
        self._client = client
        self._folders = {
            name: {f.lower() for f in flags} for flags, _, name in client.list_folders()
        }
        found = junk or client.find_special_folder(b"\\Junk")
        if found not in self._folders or found.upper() == INBOX:
            raise InputError(
                f"name the folder for spam with --junk; there are {list(self._folders)}"
            )
        self.junk: str = found
        self.can_move = client.has_capability("MOVE") or client.has_capability("UIDPLUS")

    def open(self, folder: str, writes: bool = False) -> int:
        """Select a folder, and give its UIDVALIDITY."""
        return int(self._client.select_folder(folder, readonly=not writes)[b"UIDVALIDITY"])

    def search(self, *criteria: str | int) -> list[int]:
        return list(self._client.search(list(criteria)))

    def entries(self, uids: Collection[int]) -> Iterator[tuple[int, Entry]]:
        for some in batched(sorted(uids), _FETCHED_AT_ONCE, strict=False):
            wanted = [f"BODY.PEEK[HEADER]<0.{limits.HEADER_BYTES}>", "RFC822.SIZE", "INTERNALDATE"]
            for uid, found in self._client.fetch(some, wanted).items():
                if (head := _content(found)) is not None and b"RFC822.SIZE" in found:
                    key = hashlib.sha256(b"%d %s" % (found[b"RFC822.SIZE"], head)).hexdigest()
                    name = headers.split(head, 0, len(head))[0].get("message-id", "").strip()
                    arrived = found[b"INTERNALDATE"]
                    yield uid, Entry(key, name, arrived.timestamp() if arrived else 0.0)

    def message(self, uid: int) -> bytes | None:
        """None if it has gone. One that is over the size limit comes cut, and still over it."""
        found = self._client.fetch([uid], [f"BODY.PEEK[]<0.{limits.MESSAGE_BYTES + 1}>"])
        return _content(found.get(uid, {}))

    def move(self, uid: int, folder: str, is_copied: bool) -> None:
        """`is_copied` says that a move which was cut short has already made its copy."""
        if self._client.has_capability("MOVE"):
            self._client.move([uid], folder)
            return
        if not is_copied:
            self._client.copy([uid], folder)
        self._client.delete_messages([uid], silent=True)
        self._client.uid_expunge([uid])

    def filed(self, entries: Collection[Entry]) -> Iterator[tuple[Entry, bytes]]:
        """Those of these messages that the user has put in a folder for keeping."""
        sought = {
            e.key: e for e in entries if e.message_id.isascii() and e.message_id.isprintable()
        }
        trash = self._client.find_special_folder(b"\\Trash") if sought else None
        for name, flags in self._folders.items() if sought else ():
            is_bin = name == trash or any(word in name.lower() for word in (*_BINS, "spam", "junk"))
            if is_bin or flags & _NO_VERDICT or name in (INBOX, self.junk):
                continue
            self.open(name)
            for entry in [each for each in sought.values() if 0 < len(each.message_id) < 900]:
                uids = self.search("UNDELETED", "HEADER", "Message-ID", entry.message_id)
                uid = next((at for at, e in self.entries(uids) if e.key == entry.key), None)
                if uid and (raw := self.message(uid)):
                    yield sought.pop(entry.key), raw

    def wait(self, known: Collection[int], seconds: float) -> None:
        """Until the inbox holds more than the UIDs that are `known`, or the time is up."""
        self.open(INBOX)
        if set(self.search("UNDELETED")).difference(known):
            return
        if not self._client.has_capability("IDLE"):
            time.sleep(seconds)
            return
        self._client.idle()
        self._client.idle_check(seconds)
        self._client.idle_done()


def _content(found: Mapping[bytes, Any]) -> bytes | None:
    return next((value for name, value in found.items() if name.startswith(b"BODY[")), None)


@contextmanager
def connected(login: Login, junk: str | None) -> Iterator[Account]:
    """Raises InputError for what trying again cannot mend, and else OSError or IMAPClientError."""
    try:
        context = ssl.create_default_context(cafile=login.ca_file)
    except OSError as error:
        raise InputError(f"cannot use the certificates in {login.ca_file}: {error}") from error
    client = None
    try:
        client = IMAPClient(
            login.host,
            login.port,
            ssl=not login.starts_tls,
            ssl_context=context,
            timeout=_TIMEOUT_SECONDS,
        )
        if login.starts_tls:
            client.starttls(context)
        if login.is_oauth2:
            client.oauth2_login(login.user, login.secret)
        elif login.secret.isascii() and login.user.isascii():
            client.login(login.user, login.secret)
        else:
            client.plain_login(login.user, login.secret)
        yield Account(client, junk)
        client.logout()
    except ssl.SSLCertVerificationError as error:
        raise InputError(
            f"cannot verify that the server is {login.host}: {error.verify_message}. "
            "For a certificate of your own, name its authority with --ca-file"
        ) from error
    except LoginError as error:
        if "[UNAVAILABLE]" in str(error) or "socket error" in str(error):
            raise IMAPClientError("the server cannot take logins at present") from None
        raise InputError(f"{login.host} refused the login of {login.user}") from None
    finally:
        if client:
            with suppress(OSError):
                client.shutdown()
