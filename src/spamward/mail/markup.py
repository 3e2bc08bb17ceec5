"""Render HTML to the text that a reader sees, with what is hidden kept apart."""

import re
from itertools import islice
from typing import NamedTuple, cast

import turbohtml
from turbohtml import Element, Node

from spamward.mail import concealment, disguises, limits
from spamward.mail.links import Link

_NEVER_SHOWN = "head,title,script,style,template,iframe,noembed,noframes,xml,datalist,desc"
_BLOCKS = (
    "html,body,address,article,aside,blockquote,br,button,caption,center,dd,details,div,dl,dt,"
    "fieldset,figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,legend,li,main,nav,ol,"
    "option,p,pre,section,summary,table,tbody,td,textarea,tfoot,th,thead,tr,ul"
)
_INLINE = f":not({_BLOCKS})"
_DROPPED_FROM_ADDRESSES = str.maketrans("", "", "\t\r\n")
_TAG = re.compile(r"<[a-zA-Z/!?][^>]*+>?")
_UNRENDERED = re.compile(
    r"<!--.*?(?:-->|\Z)|<(style|script)\b.*?(?:</\1\s*>|\Z)|data:[\w/+]{1,40};base64,[\w+/=\s]*+",
    re.DOTALL | re.IGNORECASE,
)
_HREF = re.compile(r"""href\s*=\s*["']?([^\s"'>]++)""", re.IGNORECASE)


class Page(NamedTuple):
    """One rendered HTML part."""

    text: str
    hidden_text: str
    links: list[Link]
    images: int
    asks_password: bool = False


def render(html: str, tags: int) -> Page:
    """Read a page whose size, and number of tags, are within the limits."""
    page = turbohtml.parse(html, positions=False)
    concealment.apply_style_sheets(page, tags)
    page.remove(_NEVER_SHOWN)
    hidden = concealment.take_hidden_text(page)
    links = [_link(anchor) for anchor in page.select("a[href],area[href]")[: limits.LINKS]]
    images = len(page.select('img:not([width="1"],[height="1"],[width="0"])'))
    asks_password = page.select_one("input[type=password]") is not None
    # With comments and inline tags gone, each run of text that is left is a line of its own.
    for comment in cast("list[Node]", page.xpath("//comment()|//processing-instruction()")):
        comment.extract()
    page.strip_tags(_INLINE)
    if page.root is not None:
        page.root.normalize()
    text = "\n".join([" ".join(line.split()) for line in page.stripped_strings])
    return Page(text, " ".join(hidden), links, images, asks_password)


def _link(anchor: Element) -> Link:
    label = anchor.text[: limits.FIELD_CHARS]
    target = (anchor.attr("href") or "")[: limits.LINK_CHARS].strip()
    if not target.isprintable():  # browsers drop tabs and line breaks from an address
        target = target.translate(_DROPPED_FROM_ADDRESSES)
    return Link(" ".join((label if label.isascii() else disguises.undo(label)[0]).split()), target)


def without_unrendered(html: str) -> str:
    """Drop comments, scripts, style sheets and embedded pictures from a page that is too large."""
    return _UNRENDERED.sub("", html)


def flatten(html: str) -> Page:
    """Read a page past the limits without building its tree. All of its text counts as seen."""
    step, pieces = 1 << 20, []
    start = 0
    while start < len(html):  # in slices, because a substitution holds all of its matches
        end = html.find(">", start + step) + 1 or len(html)
        pieces.append(turbohtml.unescape(_TAG.sub(" ", html[start:end])))
        start = end
    links = [Link("", found[1]) for found in islice(_HREF.finditer(html), limits.LINKS)]
    return Page("".join(pieces), "", links, 0)
