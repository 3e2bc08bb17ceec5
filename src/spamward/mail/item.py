"""What every mailbox format yields."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Label = Literal["spam", "ham", "sent"]


class Item(NamedTuple):
    """One unparsed message, or the reason that it could not be read."""

    source: str
    raw: bytes = b""
    label: Label | None = None
    error: str | None = None
    has_label_cell: bool = False  # and then no other label stands in for one that is unknown
    cells: Mapping[str, str] = {}  # a table row's topic and date
