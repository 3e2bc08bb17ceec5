"""Write what was trained so that no reader ever finds half a file."""

import os
from collections.abc import Mapping
from pathlib import Path

from spamward.errors import ModelError


def replace_all(folder: Path, contents: Mapping[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in contents.items():
            (folder / f"{name}.partial").write_bytes(content)
        for name in contents:
            os.replace(folder / f"{name}.partial", folder / name)
    except OSError as error:
        raise ModelError(f"cannot write the model to {folder}: {error.strerror}") from error
