"""The answer to a library that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from spamward.errors import SpamwardError


@contextmanager
def required() -> Iterator[None]:
    """Wraps the imports that only the `torch` extra satisfies."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise SpamwardError(
            f"the study's networks need {error.name}; "
            'in spamward\'s folder, run: pip install ".[torch]"'
        ) from error
