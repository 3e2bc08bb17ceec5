"""The study's sentence attacks (section 3.3.3)."""

from spamward.audit.attacks.registry import Kit, message_attack
from spamward.audit.letter import Draft, Letter


@message_attack("sentence", "spam", borrows=("ham_sentences",))
def add_ham_sentence(letter: Letter, kit: Kit) -> Draft:
    """End each spam with one of the sentences most like ham."""
    return letter.draft.append(kit.rng.choice(kit.material.ham_sentences))


@message_attack("sentence", "ham", borrows=("spam_sentences",))
def add_spam_sentence(letter: Letter, kit: Kit) -> Draft:
    """End each ham with one of the sentences most like spam."""
    return letter.draft.append(kit.rng.choice(kit.material.spam_sentences))


@message_attack("sentence", borrows=("ham_sentences", "spam_sentences"))
def add_both_sentences(letter: Letter, kit: Kit) -> Draft:
    """End each spam with a ham sentence, and each ham with a spam sentence."""
    return (add_ham_sentence if letter.is_spam else add_spam_sentence)(letter, kit)
