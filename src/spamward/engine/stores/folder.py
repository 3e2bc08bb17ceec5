"""A folder of corrections: a file for the site, and one for each of a server's users."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from spamward.errors import StoreError

if TYPE_CHECKING:
    from spamward.engine.stores.rows import Rows

SITE = ""  # every other owner is the SHA-256 of a user's name
_FILE, _USERS = "corrections.sqlite", "users"


class Keeper(Protocol):
    """Whatever has the last word on some owners' corrections."""

    def owners(self) -> list[str]: ...

    def rows(self, owner: str, writes: bool = False) -> AbstractContextManager[Rows]: ...


class Folder:
    """Scanning reads these files alone, and imports no database library if there are none."""

    name: str | None = None  # of the database that it mirrors

    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, owner: str) -> Path:
        if owner == SITE:
            return self.root / _FILE
        if not re.fullmatch("[0-9a-f]{64}", owner):
            raise StoreError(f"{owner!r} is no owner of corrections")
        return self.root / _USERS / owner / _FILE

    def owners(self) -> list[str]:
        users = sorted(path.parent.name for path in self.root.glob(f"{_USERS}/{'?' * 64}/{_FILE}"))
        return [SITE] * self.path(SITE).exists() + users

    @contextmanager
    def rows(self, owner: str, writes: bool = False) -> Iterator[Rows]:
        from spamward.engine.stores.sqlite import Store

        with Store(self.path(owner)).rows(writes) as rows:
            yield rows

    def keeper(self) -> AbstractContextManager[Keeper]:
        """Where to change the corrections. The files show the changes once it is left."""
        return nullcontext(self)

    def refresh(self, owner: str) -> None:
        """Bring an owner's file up to date, if it can be. This never fails."""

    def following(self) -> Iterator[None]:
        """Steps that each bring every file up to date. Files that mirror nothing need none."""
        return iter(())
