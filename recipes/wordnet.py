"""Write the audit's table of synonyms and antonyms from WordNet 3.0's database files.

    apt-get install wordnet-base && python recipes/wordnet.py /usr/share/wordnet

A row is a word, its synonyms and its antonyms, parted by tabs. Only single words are kept. The
format of the files is in wndb(5).
"""

import lzma
import re
import sys
from collections import defaultdict
from pathlib import Path

from spamward.audit.wordnet import TABLE

PARTS_OF_SPEECH = ("adj", "verb", "noun", "adv")
MOST_SYNONYMS = 8
Antonym = tuple[int, str, int]  # the word's place in its synset, the other synset, the other place


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def synset(row: list[str]) -> tuple[list[str], list[Antonym]]:
    end = 4 + 2 * int(row[3], 16)
    words = [re.sub(r"\(.*", "", word).lower() for word in row[4:end:2]]
    pointers = (row[at : at + 4] for at in range(end + 1, end + 1 + 4 * int(row[end]), 4))
    return words, [
        (int(ends[:2], 16) - 1, offset, int(ends[2:], 16) - 1)
        for symbol, offset, _, ends in pointers
        if symbol == "!"
    ]


def main(folder: Path) -> None:
    # For each word, (the number of the sense, a word), so that common senses come first.
    synonyms: dict[str, list[tuple[int, str]]] = defaultdict(list)
    antonyms: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for part in PARTS_OF_SPEECH:
        synsets = {row[0]: synset(row) for row in rows(folder / f"data.{part}")}
        for word, _, count, *rest in rows(folder / f"index.{part}"):
            for sense, offset in enumerate(rest[-int(count) :]):
                words, opposites = synsets[offset]
                synonyms[word] += [(sense, other) for other in words if other != word]
                antonyms[word] += [
                    (sense, synsets[other][0][there])
                    for here, other, there in opposites
                    if words[here] == word
                ]

    def cell(found: list[tuple[int, str]]) -> str:
        ordered = sorted(found, key=lambda pair: pair[0])
        return " ".join([*dict.fromkeys(w for _, w in ordered if w.isalpha())][:MOST_SYNONYMS])

    table = {w: f"{cell(synonyms[w])}\t{cell(antonyms[w])}" for w in synonyms if w.isalpha()}
    for part in PARTS_OF_SPEECH:  # irregular forms, such as "bought"
        for form, base, *_ in rows(folder / f"{part}.exc"):
            if form.isalpha() and base in table and table.get(form, "\t") == "\t":
                table[form] = table[base]
    lines = [f"{word}\t{row}\n" for word, row in sorted(table.items()) if row != "\t"]
    TABLE.write_bytes(lzma.compress("".join(lines).encode(), preset=9))
    print(f"{len(lines)} words")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
