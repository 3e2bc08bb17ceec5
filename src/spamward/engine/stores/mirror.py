"""A host's copy of the corrections in PostgreSQL. Scans read it, and so outlast an outage."""

import logging
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from spamward.engine.stores import postgres, rows
from spamward.engine.stores.folder import Folder, Keeper
from spamward.engine.stores.sqlite import Store
from spamward.errors import StoreError

_SLOW_SECONDS, _REST_SECONDS = 1.0, 30.0
_log = logging.getLogger(__name__)


class Mirror(Folder):
    def __init__(self, home: Path, url: str) -> None:
        super().__init__(home / "mirror")
        self.url, self.name = url, postgres.name_of(url)

    @contextmanager
    def keeper(self) -> Iterator[Keeper]:
        with postgres.connected(self.url) as database:
            yield (keeper := _Keeper(database))
            for owner in keeper.written:
                self._copy(database, owner, database.revision(owner))

    def refresh(self, owner: str) -> None:
        """After a slow failure no process tries for a while, or each message would wait for it."""
        stalled, began = self.root / "stalled", time.time()
        with suppress(OSError):
            if abs(began - stalled.stat().st_mtime) < _REST_SECONDS:
                return
        try:
            with postgres.connected(self.url) as database:
                self._copy(database, owner, database.revision(owner))
        except StoreError as error:
            _log.warning("%s; scanning with this host's last copy", error)
            if time.time() - began > _SLOW_SECONDS:
                with suppress(OSError):
                    self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
                    stalled.touch()

    def following(self) -> Iterator[None]:
        """Bring every owner up to date at each step. Raises StoreError when the connection ends."""
        copied = dict.fromkeys(self.owners(), -1)
        with postgres.connected(self.url) as database:
            while True:
                current = dict.fromkeys(copied, 0) | database.revisions()
                for owner, revision in current.items() - copied.items():
                    self._copy(database, owner, revision)
                copied = current
                yield

    def _copy(self, database: postgres.Database, owner: str, revision: int) -> None:
        store = Store(self.path(owner))
        if revision == (store.revision() if store.path.exists() else 0):
            return
        # The file is locked first, so that of two processes the later copies the later revision.
        with store.rows(writes=True) as target, database.rows(owner) as source:
            rows.mirror(source, target)
            target.set_revision(database.revision(owner))


class _Keeper:
    def __init__(self, database: postgres.Database) -> None:
        self._database = database
        self.written: set[str] = set()

    def owners(self) -> list[str]:
        return sorted(self._database.revisions())

    def rows(self, owner: str, writes: bool = False) -> AbstractContextManager[rows.Rows]:
        if writes:
            self.written.add(owner)
        return self._database.rows(owner, writes)
