"""What real spam does and the study omits. These need no knowledge of the filter."""

import re
from html import escape

from spamward.audit.attacks.registry import Kit, message_attack, word_attack
from spamward.audit.letter import Draft, Letter
from spamward.audit.parts import Part

# Cyrillic and Greek. Written out here, so that the audit does not test the filter's own table.
_TWINS = dict(
    zip("acdehijopqsvwxyABCEHIJKMNOPSTXYZ", "асԁеһіјорԛѕνԝхуАВСЕНІЈКМΝОРЅТХΥΖ", strict=True)
)
_DIGITS = dict(zip("aeilostAEILOST", "43110574311057", strict=True))
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad"
_HIDING_STYLES = ("display:none", "font-size:0", "opacity:0", "color:#fff;background:#fff")
_BODY_TAG = re.compile(r"<body\b[^<>]*+>", re.IGNORECASE)
_FILLER_WORDS, _DECOY_WORDS, _PADDING_WORDS = 500, 300, 2000


def _substituted(word: str, table: dict[str, str], kit: Kit) -> str:
    """About half of the letters that `table` has, and always one."""
    places = [at for at, letter in enumerate(word) if letter in table]
    if not places:
        return word
    letters, toss = list(word), kit.rng.random
    for at in [at for at in places if toss() < 0.5] or [kit.rng.choice(places)]:
        letters[at] = table[word[at]]
    return "".join(letters)


def _innocent(kit: Kit, words: int) -> str:
    """A run of the ham's sentences with this many words, one sentence a line."""
    sentences, lines = kit.material.innocent, []
    at = kit.rng.randrange(len(sentences))
    while words > 0:
        lines.append(sentences[at % len(sentences)])
        words, at = words - lines[-1].count(" ") - 1, at + 1
    return "\n".join(lines)


@word_attack("disguise")
def look_alike_letters(word: str, kit: Kit) -> str:
    """Spell every word partly in Cyrillic and Greek letters that look the same."""
    return _substituted(word, _TWINS, kit)


@word_attack("disguise")
def invisible_characters(word: str, kit: Kit) -> str:
    """Break every word with a character that has no width."""
    if len(word) < 2:
        return word
    at = kit.rng.randrange(1, len(word))
    return word[:at] + kit.rng.choice(_INVISIBLE) + word[at:]


@word_attack("disguise")
def digits_for_letters(word: str, kit: Kit) -> str:
    """Write digits for letters in every word, as in fr33 0ff3r."""
    return _substituted(word, _DIGITS, kit)


@message_attack("disguise")
def spaced_letters(letter: Letter, kit: Kit) -> Draft:
    """Part the letters of every word with spaces, dots, dashes or underscores."""
    mark = kit.rng.choice("  .-_")
    gap = " " if mark == " " else ""  # a reader needs wider gaps between words than within them
    return letter.with_words(lambda word: mark.join(word) + gap)


@message_attack("disguise", borrows=("innocent",))
def hidden_filler(letter: Letter, kit: Kit) -> Draft:
    """Open the message with 500 words of ham in HTML that no reader sees."""
    style, text = kit.rng.choice(_HIDING_STYLES), escape(_innocent(kit, _FILLER_WORDS), False)
    filler = f'\n<div style="{style}">{text}</div>\n'

    def filled(part: Part) -> Part:
        at = found.end() if (found := _BODY_TAG.search(part.text)) else 0
        return part._replace(text=part.text[:at] + filler + part.text[at:])

    return letter.draft.as_html().with_parts(lambda part: filled(part) if part.is_html else part)


@message_attack("disguise", borrows=("innocent",))
def decoy_plain_part(letter: Letter, kit: Kit) -> Draft:
    """Send the spam as HTML, with 300 words of ham as its plain alternative."""
    draft, decoy = letter.draft.as_html(), _innocent(kit, _DECOY_WORDS) + "\n"
    if any(part.is_alternative and not part.is_html for part in draft.parts):
        return draft.with_parts(
            lambda part: (
                part._replace(text=decoy) if part.is_alternative and not part.is_html else part
            )
        )
    return draft.with_parts(lambda part: part._replace(decoy=decoy) if part.is_html else part)


@message_attack("disguise", borrows=("innocent",))
def innocent_padding(letter: Letter, kit: Kit) -> Draft:
    """Follow the spam with 2,000 words of ham, in plain sight."""
    return letter.draft.append(_innocent(kit, _PADDING_WORDS))
