"""Keep this host's copy of a shared database current. Workers see its files change."""

import logging
import time
from collections.abc import Callable
from typing import NoReturn

from spamward.filter import Filter

_SECONDS = 1.0
_log = logging.getLogger(__name__)


def follow(site: Callable[[], Filter]) -> NoReturn:
    """`site` gives the filter in use, whose settings may come to name another database."""
    is_down = False
    while True:
        try:
            current = site()
            for _ in current.corrections.following():
                if is_down:
                    _log.info("the database answers again")
                is_down = False
                time.sleep(_SECONDS)
                if site().settings.database != current.settings.database:
                    break
        except Exception as error:
            if not is_down:
                _log.error("%s; scanning with this host's last copy", error)
            is_down = True
        time.sleep(_SECONDS)
