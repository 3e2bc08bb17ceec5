"""The answer to a library that is not installed."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from spamward.errors import SpamwardError

_USERS = {
    "torch": "the study's networks need",
    "dask": "a cluster needs",
    "postgres": "a shared database needs",
    "sklearn": "the estimators need",
}


@contextmanager
def required(name: str) -> Iterator[None]:
    """Wraps the imports that only the extra of this name satisfies."""
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'{shlex.quote(sys.executable)} -m pip install ".[{name}]"'
        problem = f"{_USERS[name]} {error.name}; in spamward's folder, run: {command}"
        raise SpamwardError(problem) from error
