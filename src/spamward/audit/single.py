"""Every attack on one message, to look at rather than to count."""

from collections.abc import Iterator, Sequence
from random import Random

from spamward.audit import excerpts
from spamward.audit.attacks import ATTACKS
from spamward.audit.attacks.registry import Attack, Kit
from spamward.audit.borrowed import Borrowed
from spamward.audit.cache import Cache
from spamward.audit.letter import Letter
from spamward.audit.oracle import Oracle
from spamward.audit.plan import Plan
from spamward.audit.ranking import Ranking
from spamward.audit.scorers import Corpus, spam_weights
from spamward.audit.targets.own import Own
from spamward.filter import Filter
from spamward.mail.inputs import Read


def attack_one(
    spam_filter: Filter, read: Read, lenders: Sequence[Read]
) -> Iterator[tuple[Attack, bytes, str]]:
    """Each attack that changes the message, with the result and an excerpt of it."""
    letter, *others = letters = [Letter(each) for each in (read, *lenders)]
    corpus, plan = (
        Corpus(letters, {w: w for each in letters for w in each.words}, 0),
        Plan(scope="message"),
    )
    weights = spam_weights(Oracle(Own(spam_filter), "", Cache(), None), corpus, lambda _: None)
    ranking = Ranking(corpus, weights, Borrowed(others), plan.scope)
    for attack in ATTACKS.values():
        if attack.side == ("ham" if letter.is_spam else "spam") or len(attack.borrows) > 1:
            continue
        words = ranking.words(plan.word_share)[0] if attack.is_ranked else None
        draft = attack.apply(letter, Kit(Random(0), plan.characters / 100, words, ranking.material))
        if draft != letter.draft:
            yield attack, letter.write(draft), excerpts.compare(letter.draft, draft)[1]
