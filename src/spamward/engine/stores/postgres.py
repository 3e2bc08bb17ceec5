"""Corrections that several hosts share in PostgreSQL."""

import os
import secrets
import socket
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from threading import Timer
from typing import Any

import orjson

from spamward import extra
from spamward.engine.stores.rows import Row
from spamward.errors import StoreError
from spamward.mail.item import Label

with extra.required("postgres"):
    import psycopg
    from psycopg.conninfo import conninfo_to_dict

FORMAT = 1
# A host that has vanished must not hold up mail. The URL may set any of these otherwise.
_DEFAULTS = {
    "connect_timeout": 2,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 10_000,
    "client_encoding": "utf8",
    "fallback_application_name": "spamward",
}
_ANSWER_SECONDS = 3
_CREATION_LOCK = int.from_bytes(b"spamward")
_TABLES = f"""
    CREATE TABLE spamward_format AS SELECT {FORMAT} AS version;
    CREATE TABLE spamward_owners (owner text PRIMARY KEY, revision bigint NOT NULL);
    CREATE TABLE spamward_corrections (
        owner text NOT NULL REFERENCES spamward_owners ON DELETE CASCADE,
        digest text NOT NULL,
        label text NOT NULL CHECK (label IN ('spam', 'ham', 'sent')),
        learned_at double precision NOT NULL,
        message bytea NOT NULL,
        recipients bytea NOT NULL,
        PRIMARY KEY (owner, digest))"""
type _Connection = psycopg.Connection[tuple[Any, ...]]


def _parameters(url: str) -> dict[str, Any]:
    """No error quotes the URL, which may hold a password."""
    try:
        found = conninfo_to_dict(url)
    except psycopg.Error:
        found = None
    if found is None or "@" in f"{found.get('host')}{found.get('port')}{found.get('dbname')}":
        raise StoreError("the database's URL is malformed; in a password, write @ as %40, / as %2F")
    return _DEFAULTS | found


def name_of(url: str) -> str:
    found = _parameters(url)
    port = f":{found['port']}" if "port" in found else ""
    return f"postgresql://{found.get('host', '')}{port}/{found.get('dbname', '')}"


@contextmanager
def connected(url: str) -> Iterator[Database]:
    try:
        # With no prepared statements, a pooler such as PgBouncer may stand in between.
        with psycopg.connect(**_parameters(url), autocommit=True, prepare_threshold=None) as db:
            yield Database(db)
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]  # later lines may quote a row
        raise StoreError(f"cannot use the corrections in {name_of(url)}: {cause}") from None


class Database:
    def __init__(self, db: _Connection) -> None:
        self._db = db

    def _promptly(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        """Hang up on a server that is silent, as a pooler is while its database is down."""
        with socket.socket(fileno=os.dup(self._db.fileno())) as wire:
            (timer := Timer(_ANSWER_SECONDS, wire.shutdown, [socket.SHUT_RDWR])).start()
            try:
                return self._db.execute(query, values).fetchall()
            finally:
                timer.cancel()
                timer.join()

    def _has_tables(self) -> bool:
        if self._promptly("SELECT to_regclass('spamward_format')") == [(None,)]:
            return False
        ((found,),) = self._promptly("SELECT max(version) FROM spamward_format")
        if found != FORMAT:
            raise StoreError(f"the database has corrections format {found}; upgrade spamward")
        return True

    def _create_tables(self) -> None:
        with self._db.transaction():
            self._db.execute("SELECT pg_advisory_xact_lock(%s)", [_CREATION_LOCK])
            # Unlike `to_regclass`, a query sees the tables that the lock's last holder made.
            made = "SELECT FROM pg_tables WHERE schemaname = current_schema AND tablename = %s"
            if not self._db.execute(made, ["spamward_format"]).rowcount:
                self._db.execute(_TABLES)

    def revisions(self, owner: str | None = None) -> dict[str, int]:
        """Of every owner, or of one. They are random, so none recurs in a restored database."""
        if not self._has_tables():
            return {}
        query = "SELECT owner, revision FROM spamward_owners WHERE owner = coalesce(%s, owner)"
        return dict(self._promptly(query, owner))

    def revision(self, owner: str) -> int:
        return self.revisions(owner).get(owner, 0)

    @contextmanager
    def rows(self, owner: str, writes: bool = False) -> Iterator[Rows]:
        """A reader sees one revision throughout, and an owner's writers take turns."""
        if not self._has_tables():
            self._create_tables()
        with self._db.transaction():
            level = "READ COMMITTED" if writes else "REPEATABLE READ"
            self._db.execute(f"SET TRANSACTION ISOLATION LEVEL {level}")
            self._db.execute("SET LOCAL lock_timeout = '60s'")
            if writes:
                self._db.execute(
                    "INSERT INTO spamward_owners VALUES (%s, 0) "
                    "ON CONFLICT (owner) DO UPDATE SET revision = spamward_owners.revision",
                    [owner],
                )
            yield Rows(self._db, owner)


class Rows:
    def __init__(self, db: _Connection, owner: str) -> None:
        self._db, self._owner = db, owner

    def _run(self, action: str, digests: Collection[str] | None) -> psycopg.Cursor[Any]:
        query = f"{action} FROM spamward_corrections WHERE owner = %s"
        if digests is None:
            return self._db.execute(query, [self._owner], binary=True)
        chosen = self._owner, list(digests)
        return self._db.execute(f"{query} AND digest = ANY(%s)", chosen, binary=True)

    def versions(self, digests: Sequence[str] | None = None) -> dict[str, tuple[Label, float]]:
        found = self._run("SELECT digest, label, learned_at", digests).fetchall()
        return {digest: (label, learned_at) for digest, label, learned_at in found}

    def fetch(self, digests: Sequence[str]) -> list[Row]:
        found = self._run("SELECT digest, label, learned_at, message, recipients", digests)
        return [Row._make((*row, orjson.loads(recipients))) for *row, recipients in found]

    def replace(self, digests: Collection[str], rows: Collection[Row]) -> None:
        self._run("DELETE", digests)
        with self._db.cursor() as cursor, cursor.copy("COPY spamward_corrections FROM STDIN") as to:
            for *row, recipients in rows:
                to.write_row((self._owner, *row, orjson.dumps(recipients)))
        revised = secrets.randbits(62), self._owner
        self._db.execute("UPDATE spamward_owners SET revision = %s WHERE owner = %s", revised)
