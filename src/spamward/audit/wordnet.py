"""Synonyms and antonyms, from the table that recipes/wordnet.py cuts out of WordNet 3.0."""

import lzma
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).with_name("wordnet-1.tsv.xz")
# WordNet lists base forms. These are the endings that its own morphy(7) takes off.
_ENDINGS = [
    rule.split(">")
    for rule in "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y es>e es> ed>e ed> ing>e ing> "
    "er> est> er>e est>e".split()
]


class Entry(NamedTuple):
    synonyms: tuple[str, ...]
    antonyms: tuple[str, ...]


@cache
def _table() -> dict[str, str]:
    lines = lzma.decompress(TABLE.read_bytes()).decode().splitlines()
    return dict(line.split("\t", 1) for line in lines)


@lru_cache(maxsize=1 << 16)
def look_up(word: str) -> Entry:
    """The entry of a lower-case word, or else of its base form."""
    table = _table()
    bases = (word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old))
    row = table.get(word) or next((table[b] for b in bases if len(b) > 2 and b in table), "\t")
    synonyms, antonyms = (tuple(cell.split()) for cell in row.split("\t"))
    return Entry(synonyms, antonyms)
