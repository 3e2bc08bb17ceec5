"""Passwords and tokens, which never stand on a command line."""

import os
from pathlib import Path

from spamward.errors import InputError


def read(file: str | None, variable: str) -> str | None:
    """The first line of `file`, or else the environment variable, or else None."""
    if file is None:
        return os.environ.get(variable) or None
    try:
        lines = Path(file).read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {file}: {getattr(error, 'strerror', 'not UTF-8')}") from None
    if not lines or not lines[0]:
        raise InputError(f"the first line of {file} is empty")
    return lines[0]
