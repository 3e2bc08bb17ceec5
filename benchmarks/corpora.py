"""The corpora as flat folders of spam and ham, one file a message."""

import re
import tarfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

ENRON, SPAMASSASSIN, MODERN = "enron-spam", "spamassassin", "modern-raw"
_MESSAGE = re.compile(r"/(?:easy_|hard_)?(spam|ham)(?:_2)?/(?!cmds$)[^/]+$")


class Corpus(NamedTuple):
    """A folder that holds the folders `spam` and `ham`."""

    folder: Path

    @property
    def spam(self) -> Path:
        return self.folder / "spam"

    @property
    def ham(self) -> Path:
        return self.folder / "ham"

    def files(self) -> list[Path]:
        return [*sorted(self.spam.iterdir()), *sorted(self.ham.iterdir())]

    def subset(self, files: Iterable[Path]) -> Corpus:
        """A new corpus of some of this one's files, kept beside it."""
        part = _empty(self.folder.parent)
        for file in files:
            (part.folder / file.relative_to(self.folder)).hardlink_to(file)
        return part

    def sample(self, count: int | None) -> Corpus:
        """At most `count` messages, with spam and ham in their proportions."""
        return self if count is None else self.subset(spread(self.files(), count))

    def balanced(self, count: int) -> Corpus:
        """At most `count` messages, half of them spam."""
        halves = (spread(sorted(side.iterdir()), count // 2) for side in (self.spam, self.ham))
        return self.subset(file for half in halves for file in half)


def is_spam(file: Path) -> bool:
    return file.parent.name == "spam"


def spread[T](items: Sequence[T], count: int) -> list[T]:
    """At most `count` of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[at * len(items) // count] for at in range(count)]


def unpack(corpora: Path, name: str, scratch: Path) -> Corpus:
    """Write the messages of the archive called `name` to a new folder under `scratch`."""
    corpus = _empty(scratch)
    for label, path, raw in _messages(corpora / f"{name}.tar.xz"):
        (corpus.folder / label / path.replace("/", "-")).write_bytes(raw)
    return corpus


def with_header_break(enron: Corpus) -> Corpus:
    """A copy with a blank line after each Subject line, without which a peer finds no body."""
    copy = _empty(enron.folder.parent)
    for file in enron.files():
        raw = re.sub(rb"\r?\n", rb"\g<0>\g<0>", file.read_bytes(), count=1)
        (copy.folder / file.relative_to(enron.folder)).write_bytes(raw)
    return copy


def _empty(scratch: Path) -> Corpus:
    corpus = Corpus(Path(mkdtemp(dir=scratch)))
    corpus.spam.mkdir()
    corpus.ham.mkdir()
    return corpus


def _messages(archive: Path) -> Iterator[tuple[str, str, bytes]]:
    if not archive.is_file():
        raise SystemExit(f"{archive} is missing")
    with tarfile.open(archive) as members:
        for member in members:
            found = _MESSAGE.search(member.name)
            if found and (content := members.extractfile(member)):
                yield found[1], member.name, content.read()
