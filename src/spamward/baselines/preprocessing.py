"""The study's preprocessing (its section 3.1). Needs PyStemmer and simplemma on first use."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import chain, islice

from spamward import extra
from spamward.mail.message import Message

MAX_TOKENS = 350
# The study names only "the", "a", "an" and "in". These are English function words, with the
# pieces that an apostrophe leaves of their contractions.
STOP_WORDS = frozenset(
    """
    a an the this that these those some any each all both few more most other such no own same
    i me my myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    what which who whom when where why how here there then now once again further
    am is are was were be been being have has had having do does did doing can will should
    and but or nor if so as because until while than not only too very just
    of at by for with about against between into through during before after above below
    to from up down in out on off over under
    s t d m ll re ve don doesn didn isn aren wasn weren hasn haven hadn couldn shouldn wouldn
    """.split()
)
_LINK = re.compile(r"(?:https?://|ftp://|mailto:|\bwww\.).*")
_LETTERS = re.compile(r"[^\W\d_]+")
_LONGEST_WORD = 40  # letters; the rest of a longer run is left out
_LONGEST_CACHED = 100


def text_of(message: Message) -> str:
    """What a network is given of a message."""
    return f"{message.subject}\n{message.text}"


def tokens(text: str) -> list[str]:
    """The first 350 words as stems of lemmas, without punctuation, numbers, links or stop words."""
    found = (
        _cached(chunk) if len(chunk) <= _LONGEST_CACHED else _tokens(chunk)
        for chunk in text.split()
    )
    return list(islice(chain.from_iterable(found), MAX_TOKENS))


def normal_form(word: str) -> str:
    """The token of one word, or "" if it is dropped. "e-mail" gives two, with a space between."""
    return " ".join(tokens(word))


def source(text: str, place: int) -> str:
    """The word, in lower case, that gave the token at `place`, or "" if there is none."""
    return next(islice(chain.from_iterable(map(_words, text.split())), place, None), "")


def _tokens(chunk: str) -> tuple[str, ...]:
    return tuple(map(_reducer(), islice(_words(chunk), MAX_TOKENS)))


def _words(chunk: str) -> Iterator[str]:
    words = _LETTERS.findall(_LINK.sub("", chunk.lower()))
    return (word[:_LONGEST_WORD] for word in words if word not in STOP_WORDS)


_cached = lru_cache(maxsize=1 << 19)(_tokens)


@cache
def _reducer() -> Callable[[str], str]:
    with extra.required("torch"):
        from simplemma.strategies import DictionaryLookupStrategy
        from Stemmer import Stemmer

    lemma_of, stem_of = DictionaryLookupStrategy().get_lemma, Stemmer("english", 0).stemWord

    def reduce(word: str) -> str:
        lemma = lemma_of(word, "en") or word
        return str(stem_of(lemma.lower() if lemma.isalpha() else word))

    return reduce
