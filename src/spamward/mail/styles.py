"""The little of CSS that decides whether text can be seen."""

import colorsys
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from spamward.mail import limits

Colour = tuple[int, int, int]
UNKNOWN: Colour = (-1000, -1000, -1000)  # a picture or a colour we cannot read: near to nothing
TRANSPARENT: Colour = (-1, -1, -1)

_READABLE_PX = 3.5
_LEAST_CONTRAST = 40  # summed over red, green and blue
_DECLARATION = re.compile(
    r";\s*+(display|visibility|opacity|color|background(?:-color|-image)?|font(?:-size)?"
    r"|(?:max-)?(?:height|width)|overflow(?:-[xy])?|position|text-indent|left|top"
    r"|margin-(?:left|top)|clip(?:-path)?|transform|filter)\s*+:([^;]*+)"
)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_LENGTH = re.compile(r"(?<![\w.#/-])(-?(?:\d++(?:\.\d*+)?|\.\d++))(px|pt|r?em|vw|vh|%)?(?![\w.])")
_PIXELS = {"": 1.0, "px": 1.0, "pt": 4 / 3, "rem": 16.0, "em": 16.0, "%": 0.16}
_PIXELS |= {"vw": 10.0, "vh": 8.0}
_COLOUR = re.compile(r"rgba?\([^)]*\)|\w+\([^)]*\)|#?\w+")
_HEX = re.compile(r"#?([0-9a-f]{6})([0-9a-f]{2})?|#([0-9a-f]{3})([0-9a-f])?")
_NUMBER = re.compile(r"(\d{1,3}(?:\.\d+)?|\.\d+)(%?)")
_VANISHING = re.compile(
    r"(?:scale[xy]?|opacity|circle)\(\s*0(?:\.0+)?(?:%|px)?\s*[,)]|inset\(\s*(?:[5-9]\d|100)%\s*\)"
)
_ESCAPE = re.compile(r"\\(?:0{0,4}([2-7][0-9a-f])\s?|(.))")
_NOT_COLOURS = frozenset(("inherit", "initial", "unset", "none", "currentcolor", "auto"))
_BLOCK_OR_END = re.compile(r"([^{}]*+)([{}]|\Z)")
_OTHER_SCREENS = re.compile(r"max-|print|prefers-|device|\d{4,}")


class Style(NamedTuple):
    """What one element declares. None means that it inherits."""

    removed: bool = False  # hides all descendants, whatever they declare
    invisible: bool | None = None
    pixels: float | None = None
    scale: float = 1.0
    colour: Colour | None = None
    background: Colour | None = None
    is_block: bool | None = None
    # Text can only vanish inside an element that is suspect. Ink that matches its background is
    # either light, and then someone set the ink, or dark, and then someone set the background.
    suspect: bool = False


_NOTHING = Style()


class Look(NamedTuple):
    """How text looks at one place in the page."""

    removed: bool = False
    invisible: bool = False
    pixels: float = 16.0
    colour: Colour = (0, 0, 0)
    background: Colour = (255, 255, 255)
    hidden: bool = False


@lru_cache(maxsize=4096)
def inherit(outer: Look, style: Style) -> Look:
    """The look inside an element with `style`."""
    removed = outer.removed or style.removed
    invisible = outer.invisible if style.invisible is None else style.invisible
    pixels = outer.pixels * style.scale if style.pixels is None else style.pixels
    colour, background = style.colour or outer.colour, style.background or outer.background
    contrast = sum(abs(ink - paper) for ink, paper in zip(colour, background, strict=True))
    faint = colour == TRANSPARENT or (colour != UNKNOWN and contrast < _LEAST_CONTRAST)
    hidden = removed or invisible or faint or pixels < _READABLE_PX
    return Look(removed, invisible, pixels, colour, background, hidden)


def parse(declarations: str) -> Style:
    """Read declarations such as `color:#fff;font-size:0`. A later one beats an earlier one."""
    short = len(declarations) <= limits.FIELD_CHARS
    return _cached(declarations) if short else _cached.__wrapped__(declarations)


@lru_cache(maxsize=4096)
def _cached(declarations: str) -> Style:
    text = ";" + declarations.lower()
    if "\\" in text:
        text = _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)).lower(), text)
    found = _DECLARATION.findall(_COMMENT.sub("", text) if "/*" in text else text)
    if "!" in text:
        found.sort(key=lambda declaration: "!" in declaration[1])
    values = {name: value.partition("!")[0].strip()[:200] for name, value in found}
    return _interpret(tuple(values.items()))


@lru_cache(maxsize=4096)
def _interpret(declared: tuple[tuple[str, str], ...]) -> Style:
    values = dict(declared)
    get = values.get
    removed = _is_removed(values)
    invisible = {"hidden": True, "collapse": True, "visible": False}.get(get("visibility", ""))
    pixels, scale = _font_size(get("font-size", ""), get("font", ""))
    colour = _colour(get("color", ""))
    fills = [get("background-color", ""), get("background", ""), get("background-image", "")]
    if any("url(" in fill or "gradient(" in fill for fill in fills):
        background: Colour | None = UNKNOWN
    else:
        background = _colour(fills[1]) or _colour(fills[0])
    if background == TRANSPARENT:
        background = None
    is_block = {"block": True, "inline": False}.get(get("display", ""))
    suspect = bool(
        removed
        or invisible
        or scale < 0.7
        or (pixels is not None and pixels < _READABLE_PX)
        or (colour and (colour == TRANSPARENT or sum(colour) > 360))
        or (background and 0 <= sum(background) <= 360 + _LEAST_CONTRAST)
    )
    return Style(removed, invisible, pixels, scale, colour, background, is_block, suspect)


def _is_removed(values: dict[str, str]) -> bool:
    def at_most(bound: float, *names: str) -> bool:
        lengths = (_LENGTH.match(values[name]) for name in names if name in values)
        return any(
            found and float(found[1]) * _PIXELS[found[2] or ""] <= bound for found in lengths
        )

    get = values.get
    clips = "hidden" in (get("overflow"), get("overflow-x"), get("overflow-y"))
    placed = get("position") in ("absolute", "fixed", "relative")
    return (
        get("display") == "none"
        or at_most(0.05, "opacity")
        or at_most(-900, "text-indent", "margin-left", "margin-top")
        or (clips and at_most(1, "height", "max-height", "width", "max-width"))
        or (placed and (at_most(-900, "left", "top") or get("clip", "").startswith("rect(0")))
        or any(_VANISHING.search(get(name, "")) for name in ("transform", "filter", "clip-path"))
    )


def _font_size(size: str, shorthand: str) -> tuple[float | None, float]:
    """A size in pixels, or else a factor on the inherited size."""
    lengths = _LENGTH.findall(size or shorthand)
    for number, unit in lengths:
        if unit in ("em", "%"):
            return None, float(number) * _PIXELS[unit] / 16
        if unit or size or float(number) == 0:  # a bare number in the shorthand is the weight
            return float(number) * _PIXELS[unit], 1.0
    return (16.0 if size and size not in _NOT_COLOURS else None), 1.0


@lru_cache(maxsize=1024)
def _colour(value: str) -> Colour | None:
    found = _COLOUR.search(value)
    if not found or found[0] in _NOT_COLOURS:
        return None
    word = found[0]
    if code := _HEX.fullmatch(word):
        red, green, blue = bytes.fromhex(code[1] or "".join(digit * 2 for digit in code[3]))
        return TRANSPARENT if (code[2] or code[4] or "f")[0] == "0" else (red, green, blue)
    if word.startswith(("rgb", "hsl")) and len(numbers := _NUMBER.findall(word)) >= 3:
        if len(numbers) > 3 and float(numbers[3][0]) <= (5 if numbers[3][1] else 0.05):
            return TRANSPARENT
        levels = [float(number) * (2.55 if part else 1) for number, part in numbers[:3]]
        if word.startswith("hsl"):
            hue, saturation, lightness = (float(number) for number, _ in numbers[:3])
            shares = colorsys.hls_to_rgb(hue / 360, lightness / 100, saturation / 100)
            levels = [255 * share for share in shares]
        red, green, blue = map(round, levels)
        return red, green, blue
    return TRANSPARENT if word == "transparent" else _named(word)


def _named(word: str) -> Colour:
    import webcolors

    try:
        red, green, blue = webcolors.name_to_rgb(word)
    except ValueError:
        return UNKNOWN
    return red, green, blue


def sheet_rules(sheet: str) -> Iterator[tuple[str, str]]:
    """The selector and declarations of each rule that bears on visibility on a desktop screen."""
    opened: list[str] = []
    other_screens = 0  # open blocks whose rules do not apply
    for text, brace in _BLOCK_OR_END.findall(_COMMENT.sub("", sheet)):
        if brace == "{":
            opened.append(text.rpartition(";")[2].strip())
            other_screens += _is_for_other_screens(opened[-1])
        elif opened:
            head = opened.pop()
            other_screens -= _is_for_other_screens(head)
            if not other_screens and not head.startswith("@") and parse(text) != _NOTHING:
                yield head, text


def _is_for_other_screens(head: str) -> bool:
    if not head.startswith("@"):
        return False
    head = head.lower()
    return not head.startswith("@media") or bool(_OTHER_SCREENS.search(head))
