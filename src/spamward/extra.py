"""The answer to a library that is not installed."""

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
        raise SpamwardError(
            f'{_USERS[name]} {error.name}; in spamward\'s folder, run: pip install ".[{name}]"'
        ) from error
