"""Brands that phishing likes to borrow, and the domains that they really write from."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spamward.engine import places

# Words that a brand's own mail, or a forger's, adds to its name.
SERVICE_WORDS = frozenset(
    (
        "account accounts admin alert alerts and app bank billing care center centre claim cloud "
        "com confirmation customer de delivery department dept desk express for gift group help "
        "id inc info kundenservice llc login ltd mail member membership net news newsletter no "
        "noreply notice notification notifications of offer offers official online order orders "
        "pay payment prime promo reply reward rewards secure security service services shipping "
        "shop store support survey team the tracking update us usa verification verify wallet "
        "winner your"
    ).split()
)
_LURES = re.compile(r"secur|verif|login|signin|support|account|updat|wallet|confirm|billing")
_RESEMBLANCE = str.maketrans("013457l", "oieasti")


class Brand(NamedTuple):
    name: str
    labels: frozenset[str]  # the first labels of its registered domains, as "paypal"
    is_common_word: bool


@cache
def _brands() -> dict[str, Brand]:
    """Each brand under its name, as letters alone."""
    table = {}
    for line in Path(__file__).with_name("brands.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            name, _, labels = line.partition(":")
            key = "".join(words(name))
            brand = Brand(name.rstrip("?"), frozenset(labels.split() or [key]), "?" in name)
            table[key.translate(_RESEMBLANCE)] = brand
    return table


@cache
def _labels() -> dict[str, str]:
    return {_skeleton(label): label for brand in _brands().values() for label in brand.labels}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower().replace("'", "").replace("’", ""))


def _skeleton(label: str) -> str:
    return label.replace("rn", "m").replace("vv", "w").translate(_RESEMBLANCE)


def named_in(name_words: list[str]) -> Brand | None:
    """The brand that a display name claims to be. "Chase Miller" claims none."""
    brands = _brands()
    folded = " ".join(name_words[:12]).translate(_RESEMBLANCE).split()
    if "via" in folded:
        return None
    for start in range(len(folded)):
        for end in range(start + 1, min(start + 3, len(folded)) + 1):
            brand = brands.get("".join(folded[start:end]))
            others = brand and name_words[:start] + name_words[end:]
            if brand and (not brand.is_common_word or SERVICE_WORDS.issuperset(others or ())):
                return brand
    return brands.get("".join(folded))  # spaced letters


def owns(domain: str, brand: Brand | None = None) -> bool:
    """Whether `domain` is that brand's, or any known brand's, in some country."""
    label, _, suffix = domain.partition(".")
    is_listed = label in brand.labels if brand else _labels().get(_skeleton(label)) == label
    return is_listed and places.is_established(suffix) and domain not in places.FREE_MAIL


def may_own(domain: str, brand: Brand) -> bool:
    """Brands also write from domains such as "brandmail.com", which no list keeps up with."""
    label, _, suffix = domain.partition(".")
    return places.is_established(suffix) and any(known in label for known in brand.labels)


def imitated_by(domain: str) -> str | None:
    """The brand's label that `domain` is made to look like, as "paypa1" or "paypal-login" are."""
    label = domain.partition(".")[0]
    labels = _labels()
    twin = labels.get(_skeleton(label))
    if twin:
        return twin if twin != label and len(twin) > 4 else None
    if _LURES.search(label.replace("-", "")):
        for piece in label.split("-"):
            if (twin := labels.get(_skeleton(piece))) and len(twin) > 4:
                return twin
    return None
