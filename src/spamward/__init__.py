"""A spam filter that reads mail as its reader sees it and says why.

    >>> import spamward
    >>> spamward.Filter().scan(b"Subject: Lunch\\n\\nIs noon still good for you?").verdict
    'ham'

Importing this package loads nothing else; each name below is imported on first use.
"""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spamward.engine.verdict import Reason, Result
    from spamward.errors import InputError, ModelError, SpamwardError, StoreError
    from spamward.filter import Filter

__version__ = "0.2.0"
__all__ = ["Filter", "InputError", "ModelError", "Reason", "Result", "SpamwardError", "StoreError"]
_HOMES = {"Filter": "filter", "Reason": "engine.verdict", "Result": "engine.verdict"}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'spamward' has no attribute {name!r}")
    return getattr(import_module(f"spamward.{_HOMES.get(name, 'errors')}"), name)
