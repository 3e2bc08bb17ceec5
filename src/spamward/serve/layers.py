"""A server's two kinds of filter: the site's, and a user's on top of it."""

import zlib
from pathlib import Path

from spamward.engine import model
from spamward.engine.stores.sqlite import Store
from spamward.filter import Filter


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


class SiteFilter(Filter):
    def reload(self) -> None:
        """The follower keeps the files current, so that no message waits for a database."""
        self._fit()


class UserFilter(SiteFilter):
    """One user's corrections on top of the site's filter. `reload` fits them."""

    def __init__(self, site: Filter, owner: str) -> None:
        vars(self).update(vars(site))
        self._owner, self._base, self._site = owner, site.model, site

    def store(self) -> Store | None:
        found = super().store()
        if found and isinstance(self._base, model.Model):
            return _LayeredStore(found.path, self._base)
        return None

    def reload(self) -> None:
        super().reload()
        self._correspondents |= self._site._correspondents
