"""The study's character attacks (section 3.3.1 and Table 7)."""

from string import ascii_lowercase

from spamward.audit.attacks.registry import Kit, word_attack


def _places(word: str, kit: Kit, among: int) -> list[int]:
    """Distinct places below `among`: the rate's share of the word's length, and at least one."""
    count, draw = min(int(kit.rate * len(word) + 0.5) or 1, among), kit.rng.random
    if count > 4:
        return kit.rng.sample(range(among), count)
    places: list[int] = []  # for few, drawing again is several times as fast as `sample`
    while len(places) < count:
        if (at := int(draw() * among)) not in places:
            places.append(at)
    return places


@word_attack("character")
def swap_letters(word: str, kit: Kit) -> str:
    """Swap letters of the chosen words with their neighbours."""
    letters = list(word)
    for at in _places(word, kit, len(word) - 1):
        letters[at], letters[at + 1] = letters[at + 1], letters[at]
    return "".join(letters)


@word_attack("character")
def delete_letters(word: str, kit: Kit) -> str:
    """Delete letters from the chosen words."""
    gone = set(_places(word, kit, len(word))[: len(word) - 1])
    return "".join([letter for at, letter in enumerate(word) if at not in gone])


@word_attack("character")
def insert_letters(word: str, kit: Kit) -> str:
    """Insert random letters into the chosen words."""
    letters = list(word)
    for at in _places(word, kit, max(len(word) - 1, 1)):
        letters[at] += ascii_lowercase[int(kit.rng.random() * 26)]
    return "".join(letters)


@word_attack("character")
def replace_letters(word: str, kit: Kit) -> str:
    """Replace letters of the chosen words with random ones."""
    letters = list(word)
    for at in _places(word, kit, len(word)):
        others = ascii_lowercase.replace(letters[at].lower(), "")
        letters[at] = others[int(kit.rng.random() * len(others))]
    return "".join(letters)
