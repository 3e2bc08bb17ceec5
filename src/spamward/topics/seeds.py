"""Seeds as people type them, and what the mail makes of them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from spamward.errors import InputError
from spamward.mail.charsets import decode_table
from spamward.topics import terms
from spamward.topics.method import Seeds

OTHER = "other"
_MOST_BYTES, _MOST_TOPICS, _MOST_SEEDS, _MOST_CHARS = 1 << 20, 200, 5_000, 100
_BETWEEN_SEEDS = re.compile(r"[,;\n、，]")
_Pairs = Sequence[tuple[object, object]]


def read(path: Path) -> Seeds:
    """A JSON or YAML file that gives each topic its words."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    try:
        if len(data) > _MOST_BYTES:
            raise InputError("it is larger than 1 MiB")
        return parse(decode_table(data))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse(text: str) -> Seeds:
    return _checked(_pairs(text.replace("\N{NO-BREAK SPACE}", " ")))


def _pairs(text: str) -> _Pairs:
    """Pairs, since a mapping would silently drop a topic that is given twice."""
    import yaml

    try:
        if not text.lstrip().startswith("{"):
            raise ValueError
        return list(json.loads(text, object_pairs_hook=tuple, parse_int=str, parse_float=str))
    except ValueError, RecursionError:  # YAML also reads JSON with a stray comma or single quotes
        pass

    def plain(node: yaml.Node, depth: int = 0) -> object:
        """Every scalar stays the text that was typed: `no` and `1.10` are words here."""
        if isinstance(node, yaml.SequenceNode) and not depth:
            return [plain(each, 1) for each in node.value[: _MOST_SEEDS + 1]]
        return node.value if isinstance(node, yaml.ScalarNode) else None

    try:
        top = yaml.compose(text.expandtabs(), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"it is neither JSON nor YAML: {' '.join(str(error).split())}") from None
    if not isinstance(top, yaml.MappingNode):
        raise InputError('it must give each topic its words, as in {"loans": ["loan", "debt"]}')
    return [(plain(name), plain(words)) for name, words in top.value[: _MOST_TOPICS + 1]]


def checked(given: Mapping[str, Sequence[str]]) -> Seeds:
    return _checked(list(given.items()))


def _checked(pairs: _Pairs) -> Seeds:
    seeds: dict[str, list[str]] = {}
    for name, words in pairs:
        if not isinstance(name, str) or not 0 < len(topic := " ".join(name.split())) <= _MOST_CHARS:
            raise InputError(f"a topic's name must be text of 1 to {_MOST_CHARS} characters")
        if topic.casefold() in map(str.casefold, seeds):
            raise InputError(f"the topic {topic!r} is given twice")
        seeds[topic] = list(dict.fromkeys(_words(topic, words)))
        if not seeds[topic]:
            raise InputError(f"the topic {topic!r} has no seeds")
    if not 2 <= len(seeds) <= _MOST_TOPICS:
        raise InputError(f"there must be 2 to {_MOST_TOPICS} topics, not {len(seeds)}")
    if sum(map(len, seeds.values())) > _MOST_SEEDS:
        raise InputError(f"there are more than {_MOST_SEEDS:,} seeds")
    return seeds


def _words(topic: str, words: object) -> Iterator[str]:
    listed = [words] if isinstance(words, str) else words
    if not isinstance(listed, list | tuple) or not all(isinstance(each, str) for each in listed):
        raise InputError(f"the seeds of {topic!r} must be a list of words")
    for piece in _BETWEEN_SEEDS.split("\n".join(listed)):
        if seed := " ".join(piece.lower().split()):
            if len(seed) > _MOST_CHARS or not len(terms.cut([seed]).hashes):
                raise InputError(f"{seed[:_MOST_CHARS]!r} under {topic!r} is no word or phrase")
            yield seed


def problems(seeds: Seeds, texts: Sequence[str]) -> list[str]:
    """A sentence for each seed that two topics share, and each topic with seeds the mail lacks."""
    from spamward.topics import corpus, matching

    index, owners = matching.Index(corpus.read(texts)), defaultdict(list)
    notes = []
    for topic, words in seeds.items():
        for seed in words:
            owners[seed].append(topic)
        if absent := [seed for seed in words if not index.forms(seed)]:
            which = "every seed" if len(absent) == len(words) else ", ".join(map(repr, absent))
            notes.append(f"the mail lacks {which} of {topic}")
    shared = (item for item in owners.items() if len(item[1]) > 1)
    return notes + [f"{seed!r} is a seed of {' and '.join(topics)}" for seed, topics in shared]
