"""Make model-written text lead nowhere: a model's links and numbers may be somebody's real ones."""

import re
from random import Random

from spamward.engine import brands

_DOMAINS = "example.com", "example.net", "example.org"  # RFC 2606
_LABEL = r"[^\W_][\w-]*+"
_TAIL = r"""[^\s<>"()\[\]]*[^\s<>"()\[\].,;:!?'*]"""
_FILES = "pdf|docx?|xlsx?|pptx?|txt|csv|png|jpe?g"  # which are no top-level domains
_REACHABLE = re.compile(
    rf"(?P<link>(?<![a-z])[a-z]++://{_TAIL})"
    rf"|(?P<address>(?<![\w.+-])[\w.+-]++@{_LABEL}(?:\.{_LABEL})*+)"
    r"|(?P<ip>(?<!\d)\d{1,3}(?:\.\d{1,3}){3}(?!\d))"
    rf"|(?P<host>(?<![^\W_])(?:{_LABEL}\.)+(?!(?:{_FILES})\b)[^\W\d_]{{2}}[\w-]*+(?:[/?#]{_TAIL})?)"
    r"|(?P<date>\b(?:\d{4}-[01]\d-[0-3]\d|\d\d?[./-]\d\d?[./-]20\d\d|20\d\d ?- ?20\d\d)"
    r"\b(?![.-]\d))"
    r"|(?P<phone>\b(?:1[ -])?8\d\d-(?-i:[A-Z\d][A-Z\d-]{5,10}[A-Z\d])\b"
    r"|\+?\(?\d(?:[ ().\u00a0\u2010-\u2015/-]{0,3}\d){6,})",
    re.IGNORECASE,
)
_BLANK = re.compile(r"\[([^\[\]\n]{1,60})\](?!\()")
_FILLINGS = {
    "link|url|website": "https://example.com",
    "e-?mail": "mail@example.com",
    "phone|contact": "555-0100",
    "company|organi[sz]ation|business|store|brand": "Example Ltd",
    "recipient|customer|client|user": "reader",
    "name": "Alex",
}
_CAPITALISED = re.compile(r"[a-z]?[A-Z][\w'’&-]*+(?: (?:of )?[A-Z][\w'’&-]*+)*+")


def fictional(text: str, rng: Random) -> str:
    """`text` with its blanks filled in, and with each way to reach someone made a reserved one."""

    def filled(blank: re.Match[str]) -> str:
        fits = (new for asks, new in _FILLINGS.items() if re.search(asks, blank[1], re.IGNORECASE))
        return next(fits, blank[0])

    def reserved(found: re.Match[str]) -> str:
        domain = rng.choice(_DOMAINS)
        return {
            "link": f"https://{domain}/{rng.randrange(16**6):06x}",
            "address": f"{rng.choice(['info', 'mail', 'office', 'team'])}@{domain}",
            "ip": f"192.0.2.{rng.randrange(1, 255)}",  # RFC 5737
            "host": f"www.{domain}",
            "phone": f"202-555-01{rng.randrange(100):02}",  # set aside for fiction
        }[found.lastgroup or ""]

    def apart(found: re.Match[str]) -> str:
        """A stand-in must not join its neighbours into a new name or number."""
        before, after = found.string[: found.start()], found.string[found.end() :]
        left = " " * bool(re.search(r"[\w@./-]\Z", before[-1:]))
        right = " " * bool(re.match(r"[\w@-]|[.:]\w", after))
        return found[0] if found["date"] else left + reserved(found) + right

    return _REACHABLE.sub(apart, _BLANK.sub(filled, text))


def names_a_brand(text: str) -> bool:
    """Of the brands that phishing borrows. "Discover" at the start of a sentence is a word."""
    for run in _CAPITALISED.finditer(text):
        spellings = run[0], re.sub(r"['’]s\b", "", run[0])
        brand = next(filter(None, map(brands.named_in, map(brands.words, spellings))), None)
        starts_sentence = text[: run.start()].rstrip(" *-")[-1:] in ("", "\n", ".", "!", "?")
        if brand and not (brand.is_common_word and starts_sentence):
            return True
    return False
