"""One owner's corrections, in SQLite.

Each is kept as the message itself, less its attachments, so that any later release can fit its
own features to it. The `fitted` table is only a cache of that fit.
"""

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from spamward.engine.stores.rows import Row
from spamward.errors import StoreError
from spamward.mail.item import Label

FORMAT = 1
_WAIT_SECONDS = 60
_CACHED_FITS = 4
_TABLES = (
    """CREATE TABLE corrections (
        digest TEXT PRIMARY KEY,
        label TEXT NOT NULL CHECK (label IN ('spam', 'ham', 'sent')),
        learned_at REAL NOT NULL,
        message BLOB NOT NULL)""",
    "CREATE INDEX by_age ON corrections (label, learned_at)",
    """CREATE TABLE correspondents (
        address TEXT NOT NULL,
        digest TEXT NOT NULL REFERENCES corrections ON DELETE CASCADE,
        PRIMARY KEY (digest, address))""",
    "CREATE TABLE revision (number INTEGER NOT NULL)",
    "INSERT INTO revision VALUES (0)",
    "CREATE TABLE fitted (key TEXT PRIMARY KEY, buckets BLOB NOT NULL, steps BLOB NOT NULL)",
    f"PRAGMA user_version = {FORMAT}",
)


class Store:
    """Every call is a transaction of its own, so any number of processes may share the file."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def _transaction(self, writes: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if not self.path.exists():
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
            connection = sqlite3.connect(self.path, timeout=_WAIT_SECONDS, isolation_level=None)
            with closing(connection) as db:
                db.execute("PRAGMA foreign_keys = ON")
                db.execute("PRAGMA secure_delete = ON")  # forgotten mail leaves the disk too
                is_new = self._format(db) == 0
                db.execute("BEGIN IMMEDIATE" if writes or is_new else "BEGIN")
                if is_new and self._format(db) == 0:
                    for statement in _TABLES:
                        db.execute(statement)
                yield db
                db.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise self._unusable(error) from error

    def _unusable(self, error: Exception) -> StoreError:
        return StoreError(f"cannot use the corrections in {self.path}: {error}")

    def _unpack(self, packed: bytes) -> bytes:
        try:
            return zlib.decompress(packed)
        except zlib.error as error:
            raise self._unusable(error) from error

    def _format(self, db: sqlite3.Connection) -> int:
        found: int = db.execute("PRAGMA user_version").fetchone()[0]
        if found > FORMAT:
            raise StoreError(f"{self.path} has corrections format {found}; upgrade spamward")
        return found

    @contextmanager
    def rows(self, writes: bool = False) -> Iterator[Rows]:
        with self._transaction(writes) as db:
            yield Rows(db)

    def revision(self) -> int:
        with self._transaction() as db:
            return _revision(db)

    def counts(self) -> dict[str, int]:
        with self._transaction() as db:
            found = dict(db.execute("SELECT label, count(*) FROM corrections GROUP BY label"))
        return {label: found.get(label, 0) for label in ("spam", "ham", "sent")}

    def digests(self) -> set[str]:
        with self._transaction() as db:
            return {digest for (digest,) in db.execute("SELECT digest FROM corrections")}

    def correspondents(self) -> frozenset[str]:
        with self._transaction() as db:
            return frozenset(row[0] for row in db.execute("SELECT address FROM correspondents"))

    def newest(self, most: int) -> tuple[int, Iterator[tuple[bytes, bool]]]:
        """The revision, and up to `most` messages of each label with whether they are spam.

        They come in an order that does not depend on the order of learning.
        """
        query = "SELECT digest, label, message FROM corrections WHERE label = ?"
        with self._transaction() as db:
            revision = _revision(db)
            rows = sorted(
                row
                for label in ("spam", "ham", "sent")
                for row in db.execute(f"{query} ORDER BY learned_at DESC LIMIT ?", (label, most))
            )
        return revision, ((self._unpack(packed), label == "spam") for _, label, packed in rows)

    def cached_fit(self, key: str) -> tuple[bytes, bytes] | None:
        with self._transaction() as db:
            row = db.execute("SELECT buckets, steps FROM fitted WHERE key = ?", (key,)).fetchone()
        return (row[0], row[1]) if row else None

    def cache_fit(self, key: str, revision: int, buckets: bytes, steps: bytes) -> None:
        """Keep a fit, unless the corrections changed while it was made."""
        with self._transaction(writes=True) as db:
            db.execute(
                "INSERT OR REPLACE INTO fitted SELECT ?, ?, ? FROM revision WHERE number = ?",
                (key, buckets, steps, revision),
            )
            db.execute(
                "DELETE FROM fitted WHERE rowid <= (SELECT max(rowid) FROM fitted) - ?",
                (_CACHED_FITS,),
            )


def _revision(db: sqlite3.Connection) -> int:
    number: int = db.execute("SELECT number FROM revision").fetchone()[0]
    return number


class Rows:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def versions(self, digests: Sequence[str] | None = None) -> dict[str, tuple[Label, float]]:
        query = "SELECT digest, label, learned_at FROM corrections"
        if digests is not None:
            query += f" WHERE digest IN ({','.join('?' * len(digests))})"
        return {digest: (label, at) for digest, label, at in self._db.execute(query, digests or ())}

    def fetch(self, digests: Sequence[str]) -> list[Row]:
        def row(digest: str) -> Row:
            own = self._db.execute("SELECT * FROM corrections WHERE digest = ?", (digest,))
            to = self._db.execute("SELECT address FROM correspondents WHERE digest = ?", (digest,))
            return Row._make((*own.fetchone(), [address for (address,) in to]))

        return list(map(row, digests))

    def replace(self, digests: Collection[str], rows: Collection[Row]) -> None:
        db = self._db
        db.executemany("DELETE FROM corrections WHERE digest = ?", zip(digests))
        db.executemany("INSERT INTO corrections VALUES (?, ?, ?, ?)", [row[:4] for row in rows])
        pairs = {(address, row.digest) for row in rows for address in row.recipients}
        db.executemany("INSERT INTO correspondents VALUES (?, ?)", pairs)
        db.execute("UPDATE revision SET number = number + 1")
        db.execute("DELETE FROM fitted")

    def set_revision(self, number: int) -> None:
        self._db.execute("UPDATE revision SET number = ?", (number,))
