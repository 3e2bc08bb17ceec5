"""The filter for each user, kept in step with the files that it is made from.

Workers share nothing but those files, so a change by any process reaches them all.
"""

import asyncio
import hashlib
import logging
import os
import pwd
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from spamward.engine import model, settings
from spamward.engine.stores.folder import SITE, Folder
from spamward.errors import SpamwardError
from spamward.filter import Filter
from spamward.serve.layers import SiteFilter, UserFilter

_USERS_HELD = 8  # each holds a table of changes
_PATIENCE_SECONDS = 5.0  # for a new filter, after which mail is judged by the one before
_RETRY_SECONDS = 30.0
_CLOCK_TICK = 0.02  # two writes closer than this may leave the same time on a file
_log = logging.getLogger(__name__)
_Stamp = tuple[int, int, int] | None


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
        self._watch().refresh(SITE)
        stamps = self._stamps(SITE)
        self._site = _Held(self._load(SITE), stamps)
        self._users: dict[str, _Held] = {}
        self._loader = ThreadPoolExecutor(2)

    def site(self) -> Filter:
        """The site's filter as it was last loaded."""
        return self._site.filter

    def at_once(self, user: str | None) -> Filter | None:
        """The user's filter, unless it must first be loaded."""
        site = self._site
        if not _is_fresh(site, self._stamps(SITE)):
            return None
        if (owner := self._owner(user)) == SITE or not (stamp := self._stamp_of(owner)):
            return site.filter
        held = self._users.get(owner)
        return held.filter if held and _is_fresh(held, (site.stamps, stamp)) else None

    async def get(self, user: str | None) -> Filter:
        """The user's filter. If its files cannot be loaded, the last that could."""
        site = self._site
        await self._refresh(site, SITE)
        if (owner := self._owner(user)) == SITE or not self._stamp_of(owner):
            return site.filter
        held = self._users[owner] = self._users.pop(owner, _Held(site.filter))
        idle = [name for name, each in self._users.items() if not each.loading]
        for name in idle[:-_USERS_HELD]:
            del self._users[name]
        await self._refresh(held, owner)
        return held.filter

    def to_teach(self, user: str | None) -> Filter:
        """A filter whose store is the user's. It is not fit to judge with."""
        return UserFilter(self._site.filter, self._owner(user))

    def _owner(self, user: str | None) -> str:
        # spamc always names a user. The account that serves is the one that owns the site's home.
        name = (user or "").strip().lower()
        return _hashed(name) if name and name != self._own_name else SITE

    def _watch(self) -> Folder:
        """Note the files that the settings name, and return the corrections."""
        own = settings.load(self._home)
        folder, corrections = (
            self._folder or own.model or model.SHIPPED,
            own.corrections(self._home),
        )
        files = [self._home / settings.SETTINGS_FILE, corrections.path(SITE)]
        files += folder / "model.json", folder / "weights.safetensors"
        files += [own.topics / "topics.safetensors"] if own.topics else []
        self._watched = list(map(str, files))
        return corrections

    def _stamp_of(self, owner: str) -> _Stamp:
        return _stamp(_path(self._site.filter.corrections, owner))

    def _stamps(self, owner: str) -> object:
        if owner == SITE:
            return list(map(_stamp, self._watched))
        return self._site.stamps, self._stamp_of(owner)

    async def _refresh(self, held: _Held, owner: str) -> None:
        for _ in range(2):  # a load that was under way may have missed the latest change
            if _is_fresh(held, stamps := self._stamps(owner)):
                return
            if not held.loading:
                held.patient_until = time.monotonic() + _PATIENCE_SECONDS
                held.loading = asyncio.create_task(self._replace(held, owner, stamps))
            done, _ = await asyncio.wait(
                [held.loading], timeout=max(held.patient_until - time.monotonic(), 0)
            )
            if not done:
                return

    async def _replace(self, held: _Held, owner: str, stamps: object) -> None:
        loop = asyncio.get_running_loop()
        try:
            held.filter = await loop.run_in_executor(self._loader, self._load, owner)
            held.retry_at = float("inf")
        except Exception as error:
            cause = error if isinstance(error, SpamwardError) else type(error).__name__
            _log.error("keeping the filter in use: %s", cause)
            held.retry_at = time.monotonic() + _RETRY_SECONDS
        held.stamps, held.loading = stamps, None

    def _load(self, owner: str) -> Filter:
        stamps = map(_stamp, self._watched) if owner == SITE else [self._stamp_of(owner)]
        for stamp in filter(None, stamps):
            if abs(time.time() - stamp[0] / 1e9) < _CLOCK_TICK:
                time.sleep(_CLOCK_TICK)
        if owner != SITE:
            layered = UserFilter(self._site.filter, owner)
            layered.reload()
            return layered
        self._watch()
        loaded = SiteFilter(self._folder, home=self._home)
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
def _path(corrections: Folder, owner: str) -> str:
    return str(corrections.path(owner))


def _hashed(name: str) -> str:
    """Only a hash of a user's name reaches the file system or the database."""
    return hashlib.sha256(name.encode(errors="backslashreplace")).hexdigest()


def _account() -> str:
    with suppress(KeyError):
        return pwd.getpwuid(os.geteuid()).pw_name.lower()
    return ""
