"""The filter for each user, kept in step with the files that it is made from.

Workers share nothing but those files, so a change by any process reaches them all.
"""

import asyncio
import hashlib
import logging
import os
import pwd
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from spamward.engine import model, settings
from spamward.engine.store import Store
from spamward.errors import SpamwardError
from spamward.filter import Filter

USERS_FOLDER = "users"
_USERS_HELD = 8  # each holds a table of changes
_PATIENCE_SECONDS = 5.0  # for a new filter, after which mail is judged by the one before
_RETRY_SECONDS = 30.0
_CLOCK_TICK = 0.02  # two writes closer than this may leave the same time on a file
_log = logging.getLogger(__name__)
_Stamp = tuple[int, int, int] | None


class _LayeredStore(Store):
    """A fit is good only on top of the weights that it was made for."""

    def __init__(self, path: Path, beneath: model.Model) -> None:
        super().__init__(path)
        self._beneath = beneath

    def _key(self, key: str) -> str:
        return f"{key} {zlib.crc32(self._beneath.tables[-1].data)}"

    def cached_fit(self, key: str) -> tuple[bytes, bytes] | None:
        return super().cached_fit(self._key(key))

    def cache_fit(self, key: str, revision: int, buckets: bytes, steps: bytes) -> None:
        super().cache_fit(self._key(key), revision, buckets, steps)


class _UserFilter(Filter):
    """One user's corrections on top of the site's filter. `reload` fits them."""

    def __init__(self, site: Filter, home: Path) -> None:
        vars(self).update(vars(site))
        self.home, self._base, self._site = home, site.model, site

    def store(self, create: bool = False) -> Store | None:
        found = super().store(create)
        if found and isinstance(self._base, model.Model):
            return _LayeredStore(found.path, self._base)
        return None

    def reload(self) -> None:
        super().reload()
        self._correspondents |= self._site._correspondents


@dataclass
class _Held:
    filter: Filter
    stamps: object = None  # of the files, from before they were read
    loading: asyncio.Task[None] | None = None
    patient_until: float = 0.0
    retry_at: float = float("inf")


class Filters:
    """Make it before forking, so that a broken model stops the start and workers share memory."""

    def __init__(self, folder: Path | None = None, home: Path | None = None) -> None:
        self._folder, self._home = folder, home or settings.default_home()
        self._own_name = _account()
        self._watched = self._site_files(settings.load(self._home))
        stamps = self._site_stamps()
        self._site = _Held(self._load(None), stamps)
        self._users: dict[str, _Held] = {}
        self._loader = ThreadPoolExecutor(2)

    def at_once(self, user: str | None) -> Filter | None:
        """The user's filter, unless it must first be loaded."""
        site = self._site
        if not _is_fresh(site, self._site_stamps()):
            return None
        if not (path := self._store_of(user)) or not (stamp := _stamp(path)):
            return site.filter
        held = self._users.get(path)
        return held.filter if held and _is_fresh(held, (site.stamps, stamp)) else None

    async def get(self, user: str | None) -> Filter:
        """The user's filter. If its files cannot be loaded, the last that could."""
        site = self._site
        await self._refresh(site, None)
        if not (path := self._store_of(user)) or not _stamp(path):
            return site.filter
        held = self._users[path] = self._users.pop(path, _Held(site.filter))
        idle = [name for name, each in self._users.items() if not each.loading]
        for name in idle[:-_USERS_HELD]:
            del self._users[name]
        await self._refresh(held, path)
        return held.filter

    def to_teach(self, user: str | None) -> Filter:
        """A filter whose store is the user's. It is not fit to judge with."""
        path = self._store_of(user)
        return _UserFilter(self._site.filter, Path(path).parent) if path else self._site.filter

    def _store_of(self, user: str | None) -> str | None:
        # spamc always names a user. The account that serves is the one that owns the site's home.
        name = (user or "").strip().lower()
        return _user_store(self._home, name) if name and name != self._own_name else None

    def _site_files(self, own: settings.Settings) -> list[str]:
        folder = self._folder or own.model or model.SHIPPED
        files = self._home / settings.SETTINGS_FILE, self._home / settings.CORRECTIONS_FILE
        stored = [folder / "model.json", folder / "weights.safetensors"]
        stored += [own.topics / "topics.safetensors"] if own.topics else []
        return list(map(str, (*files, *stored)))

    def _site_stamps(self) -> list[_Stamp]:
        return [_stamp(path) for path in self._watched]

    def _stamps(self, path: str | None) -> object:
        return (self._site.stamps, _stamp(path)) if path else self._site_stamps()

    async def _refresh(self, held: _Held, path: str | None) -> None:
        for _ in range(2):  # a load that was under way may have missed the latest change
            if _is_fresh(held, stamps := self._stamps(path)):
                return
            if not held.loading:
                held.patient_until = time.monotonic() + _PATIENCE_SECONDS
                held.loading = asyncio.create_task(self._replace(held, path, stamps))
            done, _ = await asyncio.wait(
                [held.loading], timeout=max(held.patient_until - time.monotonic(), 0)
            )
            if not done:
                return

    async def _replace(self, held: _Held, path: str | None, stamps: object) -> None:
        loop = asyncio.get_running_loop()
        try:
            held.filter = await loop.run_in_executor(self._loader, self._load, path)
            held.retry_at = float("inf")
        except Exception as error:
            cause = error if isinstance(error, SpamwardError) else type(error).__name__
            _log.error("keeping the filter in use: %s", cause)
            held.retry_at = time.monotonic() + _RETRY_SECONDS
        held.stamps, held.loading = stamps, None

    def _load(self, path: str | None) -> Filter:
        for stamp in filter(None, [_stamp(path)] if path else self._site_stamps()):
            if abs(time.time() - stamp[0] / 1e9) < _CLOCK_TICK:
                time.sleep(_CLOCK_TICK)
        if path:
            layered = _UserFilter(self._site.filter, Path(path).parent)
            layered.reload()
            return layered
        self._watched = self._site_files(settings.load(self._home))
        loaded = Filter(self._folder, home=self._home)
        loaded.topics.label_texts(["\n"])  # now, so that no message waits for them
        return loaded


def _is_fresh(held: _Held, stamps: object) -> bool:
    return held.stamps == stamps and time.monotonic() < held.retry_at


def _stamp(path: str) -> _Stamp:
    try:
        found = os.stat(path)
    except OSError:
        return None
    return found.st_ctime_ns, found.st_ino, found.st_size


@lru_cache(1024)
def _user_store(home: Path, name: str) -> str:
    """Only a hash of the name reaches the file system."""
    digest = hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()
    return str(home / USERS_FOLDER / digest / settings.CORRECTIONS_FILE)


def _account() -> str:
    with suppress(KeyError):
        return pwd.getpwuid(os.geteuid()).pw_name.lower()
    return ""
