"""The attacks. Importing a module of them registers them."""

from spamward.audit.attacks import characters, disguises, sentences, words
from spamward.audit.attacks.registry import ATTACKS

__all__ = ["ATTACKS", "characters", "disguises", "sentences", "words"]
