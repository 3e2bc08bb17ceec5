"""The study's word attacks (section 3.3.2)."""

from collections.abc import Sequence

from spamward.audit import wordnet
from spamward.audit.attacks.registry import Kit, word_attack
from spamward.audit.words import UNKNOWN


@word_attack("word")
def out_of_vocabulary(word: str, kit: Kit) -> str:
    """Replace the chosen words with one that no filter knows."""
    return UNKNOWN


@word_attack("word")
def delete_words(word: str, kit: Kit) -> str:
    """Delete the chosen words."""
    return ""


@word_attack("word")
def synonyms(word: str, kit: Kit) -> str:
    """Replace the chosen words with WordNet synonyms, where they have any."""
    return _one_of(wordnet.look_up(word.lower()).synonyms, word, kit)


@word_attack("word")
def antonyms(word: str, kit: Kit) -> str:
    """Replace the chosen words with WordNet antonyms, where they have any."""
    return _one_of(wordnet.look_up(word.lower()).antonyms, word, kit)


def _one_of(choices: Sequence[str], word: str, kit: Kit) -> str:
    if not choices:
        return word
    new = kit.rng.choice(choices)
    return new.capitalize() if word.istitle() else new.upper() if word.isupper() else new
