"""Reports as single HTML pages, with no script, no link out and no outside asset."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from spamward import __version__
from spamward.pages.markup import Markup, tag

_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""


def page(title: str, about: str, notes: Iterable[str], sections: Mapping[str, Markup]) -> str:
    body = tag(
        "main",
        tag(
            "header",
            tag("h1", title),
            tag("p", f"{about} · spamward {__version__}"),
            tag("nav", *(tag("a", name, href=f"#s{at}") for at, name in enumerate(sections))),
        ),
        *(tag("p.note", note) for note in notes),
        *(
            tag("section", tag("h2", name), content, id=f"s{at}")
            for at, (name, content) in enumerate(sections.items())
        ),
    )
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    head = f"{_HEAD}{tag('title', title)}\n<style>\n{style}</style></head>"
    return f"{head}\n<body>{body}</body></html>\n"
