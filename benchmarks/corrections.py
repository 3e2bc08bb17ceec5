"""What `learn` does for a user whose sources the model never saw.

python -m benchmarks.corrections CORPORA
"""

import argparse
from collections.abc import Sequence

import numpy as np

from benchmarks import options
from benchmarks.tables import percent, print_table
from recipes import corpus, shipped
from recipes.corpus import Sample
from spamward.engine import features, personal, scoring
from spamward.engine.model import Anchors, Model

_SERVICES = (
    "bank_",
    "carrier_",
    "news_adobe",
    "news_omnivore",
    "receipts_",
    "shipping_",
    "travel_",
)
# Each user is the spam of one source and the wanted mail of others, by the start of their names.
USERS = {
    "household spam, service mail": ("cwl_corpus", _SERVICES),
    "phishing trap, service mail": ("nazario_recent", _SERVICES),
    "German phishing, German letters": ("vz_phish_de", ("de_codealltag",)),
    "one mailing list": ("list_nvdimm", ("list_nvdimm",)),
}
LESSONS = {"nothing": (0, 0), "50 + 50": (50, 50), "50 spam": (50, 0), "50 ham": (0, 50)}
_DRAWS = 5


def is_users(sample: Sample) -> bool:
    names = [name for spam, ham in USERS.values() for name in (spam, *ham)]
    return sample.source.startswith((*names, "list_driverdev", "list_erofs"))


def mail_of(user: str, samples: Sequence[Sample]) -> list[Sample]:
    spam, ham = USERS[user]
    return [s for s in samples if s.source.startswith(spam if s.is_spam else ham)]


def flagged(
    model: Model, anchors: Anchors, mail: list[Sample], lesson: tuple[int, int], seed: int
) -> tuple[float, float]:
    """The shares of spam and of ham given `spam`. No near copy of a correction is scored."""
    pool = [mail[at] for at in np.random.default_rng(seed).permutation(len(mail))]
    taught = [
        sample
        for side, count in zip((True, False), lesson, strict=True)
        for sample in [s for s in pool if s.is_for_tuning and s.is_spam == side][:count]
    ]
    if taught:
        data = features.encode_all(sample.evidence for sample in taught)
        labels = np.array([sample.is_spam for sample in taught])
        model = personal.fit(model, anchors, data, labels).applied_to(model)
    rest = [sample for sample in mail if not sample.is_for_tuning]
    log_odds, _ = scoring.score(model, [sample.evidence for sample in rest])
    is_flagged = np.array(log_odds) >= model.spam_log_odds
    is_spam = np.array([sample.is_spam for sample in rest])
    return is_flagged[is_spam].mean(), is_flagged[~is_spam].mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=options.existing, metavar="CORPORA")
    samples = corpus.load(parser.parse_args().corpora)
    model, anchors, *_ = shipped.fit([sample for sample in samples if not is_users(sample)])
    rows = []
    for user in USERS:
        mail = mail_of(user, samples)
        means = [
            np.mean([flagged(model, anchors, mail, lesson, seed) for seed in range(_DRAWS)], axis=0)
            for lesson in LESSONS.values()
        ]
        rows.append([user, *(f"{percent(spam)} / {percent(ham)}" for spam, ham in means)])
    print_table("Spam caught / ham flagged, after learning", ["mail", *LESSONS], rows)


if __name__ == "__main__":
    main()
