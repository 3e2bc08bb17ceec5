"""What the sorter knows of one account, in SQLite. It holds hashes and message IDs, and no text."""

import fcntl
import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from spamward.errors import StoreError
from spamward.imap.account import Entry

FORMAT = 1
# `kept`: left in the inbox. `moved`: put in Junk by us. `junk`: put there by anyone else.
# `gone`: was in Junk, and is in no folder that shows what the user thinks of it.
Fate = Literal["kept", "moved", "junk", "gone"]
_TABLES = f"""
BEGIN;
CREATE TABLE listed (
    folder TEXT, validity INTEGER, uid INTEGER, key TEXT, message_id TEXT, arrived REAL,
    PRIMARY KEY (folder, validity, uid));
CREATE TABLE fates (key TEXT PRIMARY KEY, fate TEXT, message_id TEXT, arrived REAL);
CREATE TABLE pending (key TEXT PRIMARY KEY, folder TEXT, validity INTEGER, uid INTEGER);
CREATE TABLE last_run (time REAL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Place(NamedTuple):
    folder: str
    validity: int
    uid: int


class Ledger:
    """A change lasts once `save` is called, which on a dry run does nothing."""

    def __init__(self, db: sqlite3.Connection, is_dry: bool) -> None:
        self._db, self._is_dry = db, is_dry
        self.fates: dict[str, tuple[Fate, Entry]] = {
            key: (fate, Entry(key, *rest)) for key, fate, *rest in db.execute("SELECT * FROM fates")
        }
        self.last_run: float | None = db.execute("SELECT max(time) FROM last_run").fetchone()[0]

    def save(self) -> None:
        if not self._is_dry:
            self._db.commit()

    def listed(self, folder: str, validity: int, uids: set[int]) -> dict[int, Entry]:
        """What is known of these UIDs. All else about the folder is forgotten."""
        self._db.execute(
            "DELETE FROM listed WHERE folder = ? AND validity != ?", (folder, validity)
        )
        rows = self._db.execute("SELECT * FROM listed WHERE folder = ?", (folder,))
        known = {uid: Entry(*entry) for _, _, uid, *entry in rows}
        gone = [(folder, validity, uid) for uid in known.keys() - uids]
        self._db.executemany(
            "DELETE FROM listed WHERE folder = ? AND validity = ? AND uid = ?", gone
        )
        return {uid: entry for uid, entry in known.items() if uid in uids}

    def add(self, place: Place, entry: Entry) -> None:
        self._db.execute(
            "INSERT OR REPLACE INTO listed VALUES (?, ?, ?, ?, ?, ?)", (*place, *entry)
        )

    def fate(self, entry: Entry) -> Fate | None:
        return self.fates[entry.key][0] if entry.key in self.fates else None

    def settle(self, entry: Entry, fate: Fate) -> None:
        self.fates[entry.key] = fate, entry
        self._db.execute(
            "INSERT OR REPLACE INTO fates VALUES (?, ?, ?, ?)", (entry.key, fate, *entry[1:])
        )
        self._db.execute("DELETE FROM pending WHERE key = ?", (entry.key,))

    def intend(self, entry: Entry, source: Place, fate: Fate) -> None:
        """Note a move before it is made, so that it is never taken for the user's."""
        self.settle(entry, fate)
        self._db.execute("INSERT INTO pending VALUES (?, ?, ?, ?)", (entry.key, *source))
        self.save()

    def pending(self) -> list[tuple[Entry, Place]]:
        rows = self._db.execute("SELECT * FROM pending").fetchall()
        return [(self.fates[key][1], Place(*place)) for key, *place in rows]

    def finish_run(self, began: float) -> None:
        self.last_run = began
        self._db.execute("DELETE FROM last_run")
        self._db.execute("INSERT INTO last_run VALUES (?)", (began,))
        self.save()


@contextmanager
def opened(home: Path, account: str, is_dry: bool) -> Iterator[Ledger]:
    """Only one process at a time may sort an account."""
    name = hashlib.sha256(account.lower().encode(errors="backslashreplace")).hexdigest()[:32]
    path = home / "imap" / f"{name}.sqlite"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreError("another `spamward imap` is at work on this account") from None
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        try:
            with closing(sqlite3.connect(path)) as db:
                if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                    raise StoreError(f"{path} has format {found}; upgrade spamward")
                if not found:
                    db.executescript(_TABLES)
                yield Ledger(db, is_dry)
        except sqlite3.Error as error:
            raise StoreError(f"cannot use {path}: {error}") from error
