"""Render HTML to the text that a reader sees, with what is hidden kept apart."""

import html as entities
import re
from itertools import islice
from typing import NamedTuple, cast

import turbohtml
from turbohtml import Document, Element, Node, Text

from spamward.mail import limits, styles
from spamward.mail.links import Link

_NEVER_SHOWN = "head,title,script,style,template,iframe,noembed,noframes,xml,datalist"
_BLOCKS = (
    "html,body,address,article,aside,blockquote,br,button,caption,center,dd,details,div,dl,dt,"
    "fieldset,figcaption,figure,footer,form,h1,h2,h3,h4,h5,h6,header,hr,legend,li,main,nav,ol,"
    "option,p,pre,section,summary,table,tbody,td,textarea,tfoot,th,thead,tr,ul"
)
_STYLED = "[style],[color],[bgcolor],[hidden],[background],body[text]"
_LINK_BLUE = "color:#0000ee;"
_TAG = re.compile(r"<(?:(/?(?:p|div|br|td|li|h\d)\b)|[a-zA-Z/!?])[^>]*+>?")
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


def render(html: str) -> Page:
    """Read a page whose size is within the limits."""
    page = turbohtml.parse(html, positions=False)
    _inline_style_sheets(page)
    page.remove(_NEVER_SHOWN)
    hidden = _take_hidden_text(page)
    links = [
        Link(
            " ".join(anchor.text[: limits.FIELD_CHARS].split()), (anchor.attr("href") or "").strip()
        )
        for anchor in page.select("a[href],area[href]")[: limits.LINKS]
    ]
    images = len(page.select('img:not([width="1"],[height="1"],[width="0"])'))
    asks_password = page.select_one("input[type=password]") is not None
    # With comments and inline tags gone, each run of text that is left is a line of its own.
    if "<!" in html or "<?" in html or "</ " in html:
        for comment in cast("list[Node]", page.xpath("//comment()|//processing-instruction()")):
            comment.extract()
    page.strip_tags(f":not({_BLOCKS})")
    if page.root is not None:
        page.root.normalize()
    text = "\n".join([" ".join(line.split()) for line in page.stripped_strings])
    return Page(text, " ".join(" ".join(hidden).split()), links, images, asks_password)


def without_unrendered(html: str) -> str:
    """Drop comments, scripts, style sheets and embedded pictures from a page that is too large."""
    return _UNRENDERED.sub("", html)


def flatten(html: str) -> Page:
    """Read a page past the limits without building its tree. All of its text counts as seen."""
    step, pieces = 1 << 20, []
    start = 0
    while start < len(html):  # in slices, because a substitution holds all of its matches
        end = html.find(">", start + step) + 1 or len(html)
        pieces.append(entities.unescape(_TAG.sub(" ", html[start:end])))
        start = end
    links = [Link("", found[1]) for found in islice(_HREF.finditer(html), limits.LINKS)]
    return Page("".join(pieces), "", links, 0)


def _inline_style_sheets(page: Document) -> None:
    sheets = page.select("style")
    if not sheets:
        return
    rules = list(styles.sheet_rules("\n".join([sheet.text for sheet in sheets])))
    if len(rules) > limits.STYLE_RULES:
        rules.sort(key=lambda rule: styles.parse(rule[1]).suspect, reverse=True)
    # Specificity, roughly: ids beat classes, and classes beat tags.
    ranked = sorted(rules[: limits.STYLE_RULES], key=lambda rule: ("#" in rule[0], "." in rule[0]))
    applied: dict[Element, str] = {}
    for selector, declarations in ranked:
        if max(len(selector), len(declarations)) > limits.FIELD_CHARS or _is_costly(selector):
            continue
        try:
            matches = page.select(selector)
        except ValueError:  # a browser skips a rule that it cannot parse
            continue
        for element in matches:
            applied[element] = f"{applied.get(element, '')[-limits.FIELD_CHARS :]};{declarations}"
    for element, declarations in applied.items():
        element.attrs["style"] = f"{declarations};{element.attr('style') or ''}"


def _is_costly(selector: str) -> bool:
    """Selectors that search siblings or subtrees, which mail clients mostly drop too."""
    return "~" in selector or "(" in selector


def _style_of(element: Element) -> styles.Style:
    attr = element.attr
    declared = attr("style") or ""
    if colour := attr("color") or attr("text"):
        declared = f"color:{colour};{declared}"
    if fill := attr("bgcolor"):
        declared = f"background-color:{fill};{declared}"
    if attr("background"):
        declared = f"background-image:url();{declared}"
    if attr("hidden") is not None:
        declared = f"display:none;{declared}"
    if element.tag == "a":
        declared = _LINK_BLUE + declared
    return styles.parse(declared)


def _take_hidden_text(page: Document) -> list[str]:
    """Remove each run of text that cannot be seen, and return them."""
    looks: dict[Node, styles.Look] = {page: styles.Look()}
    searched: set[Node] = set()
    hidden: list[str] = []
    for element in page.select(_STYLED):
        style = _style_of(element)
        if style.suspect and element not in searched and element.text.strip():
            _look_up_ancestors(element, looks)
            _search(element, looks, searched, hidden)
        if style.is_block and element.tag in ("span", "a", "font", "b", "strong"):
            element.attrs["data-block"] = ""
        elif style.is_block is False and element.tag in ("div", "p"):
            element.tag = "span"
    for element in page.select("[data-block]"):
        element.wrap(Element("div"))
    return hidden


def _look_up_ancestors(element: Element, looks: dict[Node, styles.Look]) -> None:
    unknown: list[Element] = []
    for ancestor in element.ancestors:
        if ancestor in looks:
            look = looks[ancestor]
            for inner in reversed(unknown):
                look = looks[inner] = styles.inherit(look, _style_of(inner))
            return
        unknown.append(cast("Element", ancestor))


def _search(
    top: Element, looks: dict[Node, styles.Look], searched: set[Node], hidden: list[str]
) -> None:
    pending: list[tuple[Node, styles.Look]] = [(top, looks[cast("Node", top.parent)])]
    while pending:
        node, look = pending.pop()
        if isinstance(node, Element):
            searched.add(node)
            look = styles.inherit(look, _style_of(node))
            pending += [(child, look) for child in reversed(node.children)]
        elif look.hidden and isinstance(node, Text):
            hidden.append(node.data)
            # Text in the background's colour still takes up room between its neighbours.
            node.data = "" if look.removed or look.pixels < 2 else " "
