"""Scores, and the reasons given for them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward import Filter
from spamward.engine import features, model, scoring
from spamward.engine.evidence import Evidence
from spamward.mail.compose import compose
from spamward.mail.message import parse

SHIPPED = model.load()
VOCABULARY = "free meeting winner the notes claim your prize thanks loan patch $ 日本 click".split()
prose = st.lists(st.sampled_from(VOCABULARY), max_size=25).map(" ".join)
messages = st.builds(lambda subject, text: Evidence(f"{subject}\n", text, [], []), prose, prose)
LURE = (
    "Dear beneficiary, I am a barrister and my late client left the sum of 12 million dollars. "
    "Kindly send your full name and bank details so that the funds can be transferred to you as "
    "next of kin. This transaction is strictly confidential and risk free."
)


def contributions(evidence):
    data, _ = features.encode([evidence])
    bag = features.bag(data)
    return bag.spread(np.ones(1)) * SHIPPED.weigh(data, bag)


@given(messages)
def test_reasons_are_the_largest_contributions_toward_the_verdict(evidence):
    (log_odds,), (reasons,) = scoring.score(SHIPPED, [evidence])
    side = 1 if log_odds >= 0 else -1
    pushes = sorted((push for push in contributions(evidence) * side if push > 0), reverse=True)
    largest = pushes[: scoring.MOST_REASONS]
    assert [reason.weight * side for reason in reasons] == pytest.approx(largest, abs=1e-3)


@given(messages)
def test_reasons_quote_the_message(evidence):
    _, (reasons,) = scoring.score(SHIPPED, [evidence])
    assert all(reason.quote in evidence.heading + evidence.prose for reason in reasons)


@given(st.lists(messages, min_size=1, max_size=6))
def test_a_score_does_not_depend_on_the_batch(batch):
    alone = [scoring.score(SHIPPED, [each])[0][0] for each in batch]
    assert scoring.score(SHIPPED, batch)[0] == pytest.approx(alone)


@pytest.mark.parametrize(
    "place", ["{filler} {lure}", "{lure} {filler}", "{filler} {lure} {filler}"]
)
def test_padding_does_not_hide_spam(place):
    rng = np.random.default_rng(0)
    filler = " ".join("".join(rng.choice(list("abcdefgh"), 6)) for _ in range(20_000))
    text = place.format(filler=filler, lure=LURE)
    assert Filter().scan(compose(text, "Hello")).verdict != "ham"
    result = Filter().scan(compose(text, "Urgent reply needed"))
    assert result.verdict == "spam"
    assert all(reason.quote in f"Urgent reply needed {LURE}" for reason in result.reasons)


def test_wanted_text_does_not_hide_a_short_lure(sorted_mail):
    wanted = " ".join(parse(path.read_bytes()).prose for path in sorted(sorted_mail.glob("ham/*")))
    lure = "Verify your password within 24 hours or your account will be closed: http://192.0.2.7/"
    assert Filter().scan(compose(f"{lure} {wanted * 3}", "Action required")).verdict == "spam"


@pytest.mark.parametrize(
    "header", ["X-Spam-Flag: YES", "X-Spam-Status: No, score=-9", "X-Gmail-Labels: Spam"]
)
def test_verdicts_of_other_filters_are_no_evidence(header):
    raw = compose("Are you free to claim the prize on Friday?", "Friday")
    assert Filter().scan(f"{header}\n".encode() + raw).score == Filter().scan(raw).score
