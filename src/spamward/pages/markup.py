"""Build HTML so that text is escaped unless it is marked as markup."""

from collections.abc import Iterable, Sequence
from html import escape


class Markup(str):
    """HTML that is safe as it stands."""


def joined(children: Iterable[object]) -> Markup:
    return Markup("".join([each if isinstance(each, Markup) else _text(each) for each in children]))


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`name` may carry classes, as in "td.number". An _ in an attribute's name is a -."""
    name, *classes = name.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    pairs = "".join(f' {key.replace("_", "-")}="{_text(v)}"' for key, v in attributes.items())
    return Markup(f"<{name}{pairs}>{joined(children)}</{name}>")


def table(kind: str, titles: Sequence[str | Markup], rows: Iterable[Iterable[Markup]]) -> Markup:
    head = (each if isinstance(each, Markup) else tag("th", each, scope="col") for each in titles)
    body = (Markup(tag("tr", *row) + "\n") for row in rows)
    parts = tag("thead", tag("tr", *head)), tag("tbody", *body)
    return tag("div.scroll", tag(f"table.{kind}", *parts))


def _text(value: object) -> str:
    """Characters that have no shape, some of which would reorder the line, are given one."""
    text = str(value)
    if not text.isprintable():
        text = "".join([c if c.isprintable() else " " if c.isspace() else "◦" for c in text])
    return escape(text)
