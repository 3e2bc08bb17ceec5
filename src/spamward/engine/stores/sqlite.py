"""One owner's corrections, in SQLite.

Each is kept as the message itself, less its attachments, so that any later release can fit its
own features to it. The tables `encoded` and `fitted` are only caches of those and of the fit.
"""

import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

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
_ENCODED = """encoded (
    digest TEXT PRIMARY KEY REFERENCES corrections ON DELETE CASCADE,
    reading TEXT NOT NULL,
    items BLOB NOT NULL)"""


class Lesson(NamedTuple):
    digest: str
    is_spam: bool
    is_encoded: bool
    content: bytes  # its features, or else the packed message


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

    def unpack(self, packed: bytes) -> bytes:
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

    def newest(self, most: int, reading: str) -> tuple[int, list[Lesson]]:
        """The revision, and up to `most` messages of each label, encoded if `reading` has them.

        They come in an order that does not depend on the order of learning.
        """
        with self._transaction() as db:
            if not db.execute("PRAGMA table_info(encoded)").fetchone():
                db.execute(f"CREATE TEMP TABLE {_ENCODED}")  # the file may be read-only
            query = """
                SELECT c.digest, label = 'spam', items IS NOT NULL, coalesce(items, message)
                FROM corrections AS c LEFT JOIN encoded AS e ON (e.digest, reading) = (c.digest, ?)
                WHERE label = ? ORDER BY learned_at DESC LIMIT ?"""
            lessons = [
                Lesson(digest, bool(is_spam), bool(is_encoded), content)
                for label in ("spam", "ham", "sent")
                for digest, is_spam, is_encoded, content in db.execute(
                    query, (reading, label, most)
                )
            ]
            return _revision(db), sorted(lessons)

    def cache_encoded(
        self, reading: str, revision: int, new: dict[str, bytes], fitted: set[str]
    ) -> None:
        """Keep what `fitted` holds and no more, unless the corrections have changed."""
        with self._transaction(writes=True) as db:
            if _revision(db) == revision:
                db.execute(f"CREATE TABLE IF NOT EXISTS {_ENCODED}")
                old = {digest for (digest,) in db.execute("SELECT digest FROM encoded")} - fitted
                db.executemany("DELETE FROM encoded WHERE digest = ?", zip(old))
                rows = ((digest, reading, items) for digest, items in new.items())
                db.executemany("INSERT OR REPLACE INTO encoded VALUES (?, ?, ?)", rows)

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
