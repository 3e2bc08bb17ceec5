"""Find the text of a page that its styles keep from being seen."""

from turbohtml import Document, Element, Node, Text

from spamward.mail import limits, styles
from spamward.mail.styles import Look, Style

_ATTRIBUTES = "[color],[bgcolor],[hidden],[background],body[text],[fillcolor]"
_STYLED, _OLDER = f"[style],{_ATTRIBUTES}", f"a,{_ATTRIBUTES}"
_RESTYLING = f"a,{_STYLED}"  # a link has a colour of its own
_LINK_BLUE = "color:#0000ee;"
_LINK = styles.parse(_LINK_BLUE)
_INLINE = frozenset(("span", "a", "font", "b", "strong"))


def take_hidden_text(page: Document) -> list[str]:
    """Remove each run of text that cannot be seen, and return them.

    Elements that a style turns from inline to block, or back, are changed to match.
    """
    declared = _declared(page)
    looks: dict[Element | None, Look] = {None: Look()}
    reached: set[Element] = set()
    hidden: list[str] = []
    blocks = []
    for element, style in declared.items():
        if style.suspect and element not in reached:
            for inner in (element, *element.select(_RESTYLING)):
                if inner not in reached and _look_of(inner, declared, looks).hidden:
                    _take_text(inner, declared, looks, reached, hidden)
                reached.add(inner)
        if style.is_block is not None:
            if style.is_block and element.tag in _INLINE:
                blocks.append(element)
            elif not style.is_block and element.tag in ("div", "p"):
                element.tag = "span"
    for element in blocks:
        element.wrap(Element("div"))
    return hidden


def apply_style_sheets(page: Document, tags: int) -> None:
    """Copy the rules that bear on visibility into the style attribute of what they select."""
    sheets = page.select("style")
    if not sheets:
        return
    rules = list(styles.sheet_rules("\n".join([sheet.text for sheet in sheets])))
    most = min(limits.STYLE_RULES, limits.STYLE_TESTS // tags)
    if len(rules) > most:
        rules.sort(key=lambda rule: styles.parse(rule[1]).suspect, reverse=True)
    # Specificity, roughly: ids beat classes, and classes beat tags.
    ranked = sorted(rules[:most], key=lambda rule: ("#" in rule[0], "." in rule[0]))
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


def _declared(page: Document) -> dict[Element, Style]:
    """What each element declares, in its style and in the attributes of older HTML."""
    texts: dict[Element, str] = {}
    room = limits.STYLE_CHARS
    older = set(page.select(_OLDER))
    for element in page.select(_STYLED):
        text = element.attr("style") or ""
        if element in older:
            text = _as_style(element) + text
        texts[element] = text
        if (room := room - len(text)) < 0:
            break
    read = {text: styles.parse(text) for text in set(texts.values())}
    return {element: read[text] for element, text in texts.items()}


def _as_style(element: Element) -> str:
    attr, text = element.attr, ""
    if colour := attr("color") or attr("text"):
        text = f"color:{colour};"
    if fill := attr("bgcolor"):
        text = f"background-color:{fill};{text}"
    if attr("background") or attr("fillcolor"):  # a picture, or one of Outlook's shapes
        text = f"background-image:url();{text}"
    if attr("hidden") is not None:
        text = f"display:none;{text}"
    return _LINK_BLUE + text if element.tag == "a" else text


def _look_of(
    element: Element, declared: dict[Element, Style], looks: dict[Element | None, Look]
) -> Look:
    """Climb to the nearest element whose look is known, and inherit down from there."""
    unknown = []
    outer: Element | None = element
    while outer is not None and outer not in looks:
        unknown.append(outer)
        parent = outer.parent
        outer = parent.closest(_RESTYLING) if isinstance(parent, Element) else None
    look = looks[outer]
    while unknown:
        inner = unknown.pop()
        look = looks[inner] = styles.inherit(look, declared.get(inner, _LINK))
    return look


def _take_text(
    top: Element,
    declared: dict[Element, Style],
    looks: dict[Element | None, Look],
    reached: set[Element],
    hidden: list[str],
) -> None:
    """Take a hidden element's text in reading order, short of any element that shows again."""
    pending: list[tuple[Node, Look]] = [(top, looks[top])]
    while pending:
        node, look = pending.pop()
        if isinstance(node, Text):
            hidden.append(node.data)
            # Text in the background's colour still takes up room between its neighbours.
            node.data = "" if look.removed or look.pixels < 2 else " "
        elif isinstance(node, Element):
            if node in declared or node.tag == "a":
                look = _look_of(node, declared, looks)
                if not look.hidden:
                    continue
                reached.add(node)
            pending += [(child, look) for child in reversed(node.children)]
