"""Attacks on real messages, and the scorers that aim them."""

import email
import email.policy
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward.audit import ATTACKS, Kit, Letter, Plan, audit
from spamward.audit.attacks import characters
from spamward.audit.attacks.registry import Material
from spamward.mail import inputs, sources
from spamward.mail.compose import compose
from spamward.mail.message import parse

MATERIAL = Material(["The minutes are attached."], ["Win cash now."], ["Lunch is at noon today."])
FILLER = "please read the note about this week and tell us what you think".split()


def kit(words=None, rate=0.3, seed=0):
    return Kit(Random(seed), rate, words, MATERIAL)


def attacked(name, raw, words=None):
    letter = Letter(inputs.read(inputs.read_one(raw).item._replace(label="spam")))
    return letter.write(ATTACKS[name].apply(letter, kit(words)))


@pytest.mark.parametrize("name", ATTACKS)
def test_an_attack_leaves_valid_mail_with_its_headers_and_links(name, inbox):
    changed = 0
    for item in sources.read([inbox]):
        raw = attacked(name, item.raw)
        before, after = (
            email.message_from_bytes(each, policy=email.policy.default) for each in (item.raw, raw)
        )
        assert not any(part.defects for part in after.walk())
        assert all(after[field] == before[field] for field in ("From", "To", "Date", "Message-ID"))
        assert {link.target for link in parse(raw).links} == {
            link.target for link in parse(item.raw).links
        }
        changed += raw != item.raw
    assert changed


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("out-of-vocabulary", "a xqzvuk loan"),
        ("delete-words", "a loan"),
        ("antonyms", "a expensive loan"),
        ("add-ham-sentence", "a cheap loan The minutes are attached."),
    ],
)
def test_only_the_chosen_words_change(name, text):
    assert parse(attacked(name, compose("a cheap loan"), {"cheap"})).text.split() == text.split()


@pytest.mark.parametrize(
    "name", ["look-alike-letters", "invisible-characters", "hidden-filler", "decoy-plain-part"]
)
def test_a_reader_sees_through_the_disguise(name):
    raw = attacked(name, compose("Cheap watches shipped overnight", "Special offer"))
    assert (parse(raw).subject, parse(raw).text) == (
        "Special offer",
        "Cheap watches shipped overnight",
    )


@given(
    st.text("abcdefgh", min_size=2, max_size=30), st.sampled_from([0.1, 0.3, 0.5]), st.integers()
)
def test_character_attacks_change_their_share_of_a_word(word, rate, seed):
    count, tools = max(int(rate * len(word) + 0.5), 1), kit(rate=rate, seed=seed)
    assert len(characters.delete_letters(word, tools)) == len(word) - count
    assert len(characters.insert_letters(word, tools)) == len(word) + count
    assert sorted(characters.swap_letters(word, tools)) == sorted(word)
    replaced = characters.replace_letters(word, tools)
    assert sum(old != new for old, new in zip(word, replaced, strict=True)) == count


@pytest.mark.parametrize("scope", ["corpus", "message"])
@pytest.mark.parametrize("scorer", ["spam-weights", "replace-one"])
def test_a_scorer_finds_the_word_that_a_filter_leans_on(scorer, scope):
    rng = Random(0)
    spam = [compose(" ".join(["jackpot", *rng.sample(FILLER, 8)])) for _ in range(10)]
    plan = Plan(["delete-words"], [scorer], scope, words=5, curves=False)
    report = audit(lambda text: 0.9 if "jackpot" in text else 0.1, spam=spam, plan=plan)
    assert (report.clean().caught_spam, report.worst().missed_spam) == (10, 10)
    assert report.worst().words_chosen == pytest.approx(1 / 9)
