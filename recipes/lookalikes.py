"""Write src/spamward/mail/lookalikes.json: letters that pass for an ASCII letter.

    pip install disarm && python recipes/lookalikes.py

The pairs are Unicode's confusables (UTS #39), as the disarm library holds them. The filter reads
this small table because importing disarm would add a fifth to its cold start.
"""

import json
import re
import sys
import unicodedata
from pathlib import Path

import disarm

TABLE = Path(__file__).parents[1] / "src/spamward/mail/lookalikes.json"
ALPHABETS = ("CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "COPTIC", "LISU", "CANADIAN", "LATIN")
# Ordinary letters of Turkish, Azerbaijani, Hausa, Ewe and other languages written in Latin.
HONEST = set("ɓɗɖɛɔəɣɩɲʃʒʊʋɨʉɫɦɽɠ")
DRAWN = re.compile(
    r"(?:LATIN LETTER SMALL CAPITAL|(?:NEGATIVE (?:CIRCLED|SQUARED)|PARENTHESIZED) LATIN"
    r" (CAPITAL|SMALL) LETTER) ([A-Z])"
)


def ascii_twin(letter: str) -> str | None:
    name = unicodedata.name(letter, "")
    if drawn := DRAWN.fullmatch(name):
        return drawn[2] if drawn[1] == "CAPITAL" else drawn[2].lower()
    if not letter.isalpha() or not name.startswith(ALPHABETS) or letter in HONEST:
        return None
    twin = disarm.normalize_confusables(letter)
    if twin == "l" and letter.isupper():
        return "I"
    return twin if len(twin) == 1 and twin.isascii() and twin.isalpha() else None


def main() -> None:
    letters = (chr(point) for point in range(0x250, sys.maxunicode) if not 0x1E00 <= point < 0x1F00)
    table = {letter: twin for letter in letters if (twin := ascii_twin(letter))}
    TABLE.write_text(json.dumps(table, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
    print(f"{len(table)} letters")


if __name__ == "__main__":
    main()
