"""Undo Unicode disguises and leave honest spelling alone.

Each step counts only the changes that honest mail has no reason to need.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

import orjson

_LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"
_MARKS = (
    "\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20e2\u20e4-\u20ff\ufe20-\ufe2f"
)
_INVISIBLE = (
    "\x00-\x08\x0e-\x1f\x7f-\x9f\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f"
    "\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# Small capitals, letter-like signs, and circled, full-width, mathematical and boxed letters.
_STYLED = (
    "\u02b0-\u02b8\u02e1-\u02e3\u1d00-\u1dbf\u2102\u210a-\u2112\u2115\u2119-\u211d\u2124\u2128"
    "\u212c-\u2134\u2145-\u2149\u249c-\u24e9\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
    "\ua730\ua731\ua7af\U0001d400-\U0001d7ff\U0001f110-\U0001f189"
)
# Most text outside ASCII holds nothing but these, and needs no further look.
_USUAL = "\t-\r -~\u00a0-\u00ac\u00ae-\u017f\u2010-\u2027\u20ac\u2122"
_USUAL_IN_ASIA = "\u3000-\u3098\u309b-\u3163\u4e00-\u9fff\uac00-\ud7af"
_FEW_CHARS = 100
_ASCII_CONTROLS = bytes([*range(9), *range(14, 32), 127])
_HONEST_IN_WORDS = frozenset("\u00ad\u200e\u200f")  # hyphenation and direction marks
_TONE_MARKS = "\u0300\u0301\u0302\u0303\u0304\u030c"  # Yoruba and Lithuanian stack these
_BLANKS = frozenset("\u2800\u3164\uffa0")  # invisible, but as wide as a space
_SCRIPT_MARKS = "\u0591-\u05c7\u0610-\u061a\u064b-\u065f\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
_TO_CYRILLIC = str.maketrans("aceopxyABCEHKMOPTX", "асеорхуАВСЕНКМОРТХ")
_TWINS = frozenset("асеіјорѕхуһԁԛԝονϲ")  # drawn exactly as small Latin letters are
_SCIENTIFIC = "μ(?:[A-Za-z]|mol|sec)|[αβγδκ][A-Z]+|[A-Z]{2,}[αβγδκ]"
_DECLINED_NAME = "[A-Za-z]{3,}(?:[аеу]|о[вм]|а[мх])"  # as in "в Zoomе"


def undo(text: str) -> tuple[str, int]:
    """Return `text` as it reads, and the number of disguised places in it."""
    text, count = _undo_layer(text)
    if count:  # a respelt letter may now compose with its accent
        text, more = _undo_layer(text)
        count += more
    return text, count


def _undo_layer(text: str) -> tuple[str, int]:
    if text.isascii():
        data = text.encode()
        if len(data.translate(None, _ASCII_CONTROLS)) == len(data):
            return text, 0
    unusual = "".join(_pattern(f"[^{_USUAL}][^{_USUAL}]*+").findall(text))
    if len(unusual) > _FEW_CHARS:
        unusual = _pattern(f"[{_USUAL_IN_ASIA}]+").sub("", unusual)
    if not unusual:
        return text, 0
    count = 0
    for needs, step in (
        (f"[{_INVISIBLE}]", _strip_invisible),
        (f"[{_STYLED}]", _unstyle),
        (f"[{_MARKS}{_SCRIPT_MARKS}\u3099\u309a]", _strip_stray_marks),
        (_lookalike(), _unmix),
    ):
        if _pattern(needs).search(unusual):
            text, found = step(text)
            count += found
    return text, count


@cache
def _pattern(source: str) -> re.Pattern[str]:
    """Compile on first use: these classes are slow to build, and most runs need few of them."""
    return re.compile(source)


@cache
def _lookalikes() -> dict[str, str]:
    table: dict[str, str] = orjson.loads(Path(__file__).with_name("lookalikes.json").read_bytes())
    return table


@cache
def _lookalike() -> str:
    """A pattern for one. A class tries its members past U+FFFF one by one, so they come second."""
    basic = "".join(letter for letter in _lookalikes() if letter <= "\uffff")
    rest = "".join(letter for letter in _lookalikes() if letter > "\uffff")
    return f"[{basic}\U00010000-\U0010ffff](?<=[\0-\uffff{rest}])"


@cache
def _to_latin() -> dict[int, str]:
    return str.maketrans(_lookalikes())


def _is_latin(letter: str) -> bool:
    return letter.isalpha() and (letter < "\u0250" or "\u1e00" <= letter <= "\u1eff")


def _strip_invisible(text: str) -> tuple[str, int]:
    count = 0
    if "\u202e" in text:  # an override shows its run backwards
        text, count = _pattern("\u202e([^\u202c\n]*)").subn(lambda run: run[1][::-1], text)

    def replace(run: re.Match[str]) -> str:
        nonlocal count
        before, after = text[run.start() - 1 : run.start()], text[run.end() : run.end() + 1]
        # Joiners are spelling in Arabic and Indic scripts, and they and U+FE0F compose emoji.
        if run[0] in ("\u200c", "\u200d") and "\u0600" <= before <= "\u0dff":
            return run[0]
        if run[0] in ("\ufe0f", "\u200d", "\ufe0f\u200d") and (
            before >= "\u2000" and unicodedata.category(before) in ("So", "Sk")
        ):
            return run[0]
        inside_word = before.isalpha() and after.isalpha() and before < "\u0590"
        count += inside_word and not _HONEST_IN_WORDS.issuperset(run[0])
        return "" if _BLANKS.isdisjoint(run[0]) else " "

    return _pattern(f"[{_INVISIBLE}]+").sub(replace, text), count


def _unstyle(text: str) -> tuple[str, int]:
    count = 0
    wide_is_usual = bool(_pattern("[\u3040-\u9fff\uac00-\ud7af]").search(text))

    def replace(run: re.Match[str]) -> str:
        nonlocal count
        is_usual = "\ufb00" <= run[0][0] <= ("\uff5a" if wide_is_usual else "\ufb06")
        letters = run[0].replace("\ufe0f", "").replace("\u200d", "")  # boxed letters as emoji
        count += len(letters) > 2 and not is_usual
        return unicodedata.normalize("NFKC", letters.translate(_to_latin()))

    return _pattern(f"[{_STYLED}][{_STYLED}\ufe0f\u200d]*").sub(replace, text), count


def _strip_stray_marks(text: str) -> tuple[str, int]:
    """Keep the accents that compose with their letters. A word with others loses all of them."""
    count = 0
    marks = _pattern(f"[{_MARKS}{_SCRIPT_MARKS}]+")

    def replace(found: re.Match[str]) -> str:
        nonlocal count
        word = found[0]
        if word.isascii():
            return word
        # Lower-casing the Turkish İ leaves a second dot on the i.
        composed = unicodedata.normalize("NFC", word.replace("i\u0307", "i"))
        for run in marks.finditer(composed):
            base = composed[run.start() - 1 : run.start()]
            if base < "\u0590" or _is_latin(base):
                is_tone = len(run[0]) == 1 and run[0] in _TONE_MARKS
                if not is_tone or (base.isascii() and len(composed) > 2):
                    count += any(map(_is_latin, word)) or base.isalnum()  # not a drawn face
                    return marks.sub("", word)
        return composed

    # Normalising is quadratic in a run of marks, so a long word is taken in pieces.
    return _pattern(rf"\S{{1,200}}[{_MARKS}{_SCRIPT_MARKS}]{{0,8}}").sub(replace, text), count


def _unmix(text: str) -> tuple[str, int]:
    """Respell words that mix alphabets, and words made only of look-alikes in Latin text."""
    alike, count = _lookalike(), 0
    mixes = bool(_pattern(f"{alike}(?:[A-Za-z]|(?<=[A-Za-z].))").search(text))
    # Greek or Cyrillic letters that resemble no Latin one show that the alphabet is really in use.
    native = bool(_pattern(f"[\u0370-\u058f](?<!{alike})").search(text))
    if not mixes and (native or not _pattern("[A-Za-z]{3}").search(text)):
        return text, 0

    def replace(found: re.Match[str]) -> str:
        nonlocal count
        word = found[0]
        if word.isascii() or _mixes_honestly(found):
            return word
        respelt = _respell(word, mixes, native)
        count += respelt != word
        return respelt

    return _pattern(r"[^\W\d_\u2e80-\ud7af]+").sub(replace, text), count


def _mixes_honestly(word: re.Match[str]) -> bool:
    """A unit such as μm, a protein such as TNFα, or a Latin name with a Russian case ending."""
    before = word.string[word.start() - 2 : word.start() - 1]
    if "\u0400" <= before <= "\u052f" and _pattern(_DECLINED_NAME).fullmatch(word[0]):
        return True
    return bool(_pattern(_SCIENTIFIC).fullmatch(word[0]))


def _respell(word: str, mixes: bool, native: bool) -> str:
    latin_letters = sum(map(_is_latin, word))
    if latin_letters == len(word):
        return word
    # With no word disguised nearby, "Вера" and "ΝΕΟ" in an English text are what they seem.
    may_be_honest = not mixes and "\u0370" <= word < "\u0590" and not _TWINS.issuperset(word)
    if not latin_letters and (native or may_be_honest):
        return word
    if native and _pattern("[\u0400-\u052fiI]+").fullmatch(word):
        return word  # Ukrainian and Chechen as typed on a Russian keyboard
    latin, cyrillic = word.translate(_to_latin()), word.translate(_TO_CYRILLIC)
    can_be_cyrillic = native and all("\u0400" <= letter <= "\u052f" for letter in cyrillic)
    if can_be_cyrillic and 2 * latin_letters <= len(word):
        return cyrillic
    if all(map(_is_latin, latin)) and (len(word) > 2 or _is_no_symbol(word, mixes)):
        return latin
    return cyrillic if can_be_cyrillic else word


def _is_no_symbol(word: str, others_are_disguised: bool) -> bool:
    """A Greek letter or two may be a symbol or a unit."""
    return others_are_disguised and (len(word) == 2 or not "\u0370" <= word < "\u0400")
