"""Where a user's data lives, and the settings in it."""

import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from spamward.engine.stores.folder import Folder
from spamward.errors import StoreError

FORMAT = 1
SETTINGS_FILE = "settings.toml"
# An address, a domain, or after a dot a top-level domain.
_ENTRY = re.compile(r"(?:\*?[@.])?((?:[^\s@<>,*]+@)?[\w-]+(?:\.[\w-]+)+|(?<=\.)[\w-]+)")
_DATABASE = re.compile(r"postgres(?:ql)?://|$")
_SERVER = re.compile(r"(?:\*?\.)?([\w.-]+)")


class Settings(NamedTuple):
    allow: frozenset[str] = frozenset()
    block: frozenset[str] = frozenset()
    trusted_servers: frozenset[str] = frozenset()
    spam_threshold: float | None = None
    model: Path | None = None
    topics: Path | None = None
    database: str | None = None  # a URL, which may hold a password

    def corrections(self, home: Path) -> Folder:
        if self.database is None:
            return Folder(home)
        from spamward.engine.stores.mirror import Mirror

        return Mirror(home, self.database)

    def listing(self, address: str, is_proven: bool) -> tuple[str, str] | None:
        """The list and the most specific entry that apply. Only a proven sender is allowed."""
        address = address.rstrip(".")
        labels = address.rpartition("@")[2].split(".")[-10:]
        for entry in (address, *(".".join(labels[at:]) for at in range(len(labels)))):
            if entry in self.block:
                return "block", entry
            if is_proven and entry in self.allow:
                return "allow", entry
        return None


def default_home() -> Path:
    if named := os.environ.get("SPAMWARD_HOME"):
        return Path(os.path.expanduser(named))
    import platformdirs

    return platformdirs.user_data_path("spamward", appauthor=False)


def load(home: Path) -> Settings:
    """The settings in `home`, or the defaults if it has none."""
    path = home / SETTINGS_FILE
    try:
        data = path.read_bytes()
    except FileNotFoundError, NotADirectoryError:
        return Settings()
    except OSError as error:
        raise StoreError(f"cannot read {path}: {error.strerror}") from error
    import tomllib

    from spamward.mail.charsets import decode_table

    try:
        return _checked(tomllib.loads(decode_table(data)), home)
    except ValueError as error:
        raise StoreError(f"{path}: {error}") from error


def _checked(table: dict[str, Any], home: Path) -> Settings:
    given = {re.sub("[- ]", "_", name.lower()): value for name, value in table.items()}
    if len(given) < len(table):
        raise ValueError("a setting is given twice, in two spellings")
    if (found := given.pop("format", FORMAT)) != FORMAT:
        raise ValueError(f"has settings format {found!r}, and this release reads format {FORMAT}")
    for name in given.keys() - set(Settings._fields):
        raise ValueError(f"no setting is named {name!r}; there are {', '.join(Settings._fields)}")
    threshold = given.get("spam_threshold")
    if threshold is not None and not (isinstance(threshold, float) and 0.5 < threshold < 1):
        raise ValueError(
            f"spam_threshold is {threshold!r}; it must be a number between 0.5 and 1, unquoted"
        )
    allow, block = (
        _names(given, name, _ENTRY, "an address or a domain") for name in ("allow", "block")
    )
    for entry in allow & block:
        raise ValueError(f"{entry} is under both allow and block")
    servers = _names(given, "trusted_servers", _SERVER, "a host name")
    model, topics = (_folder(given, name, home) for name in ("model", "topics"))
    database = given.get("database", "")
    if not isinstance(database, str) or not _DATABASE.match(database := database.strip()):
        raise ValueError("database must be a URL that starts with postgresql://, in quotes")
    return Settings(allow, block, servers, threshold, model, topics, database or None)


def _folder(given: dict[str, Any], key: str, home: Path) -> Path | None:
    if not isinstance(value := given.get(key, ""), str):
        raise ValueError(f"{key} must be the path of a folder, in quotes")
    return home / os.path.expanduser(value) if value else None


def _names(given: dict[str, Any], key: str, form: re.Pattern[str], what: str) -> frozenset[str]:
    value = given.get(key, [])
    names = set()
    for entry in value if isinstance(value, list) else [value]:
        found = form.fullmatch(entry.strip().lower()) if isinstance(entry, str) else None
        if not found:
            raise ValueError(f"{entry!r} under {key} is not {what}")
        names.add(found[1])
    return frozenset(names)
