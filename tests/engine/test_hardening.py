"""The defences against added sentences, misspelling and spaced letters."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward import Filter
from spamward.engine import descent, features, hardening, tokens
from spamward.engine.evidence import Evidence
from spamward.mail import spacing
from spamward.mail.compose import compose

words = st.lists(st.text("abcdefgh", min_size=4, max_size=9), min_size=1, max_size=12)


@given(words, st.sampled_from([".", "-", "_", "*", " ", " - ", "•"]))
def test_spaced_words_close_up(plain, mark):
    assert spacing.close_up("    ".join(map(mark.join, plain))).split() == plain


@pytest.mark.parametrize(
    "text", ["the U.S.A. is", "1 2 3 4 5", "plan a or b", "v1.2.3.4", "я и ты"]
)
def test_honest_text_is_not_closed_up(text):
    assert spacing.close_up(text) == text


def test_a_text_in_spaced_letters_is_a_sign_and_a_headline_is_not():
    text = "Thank you for your order of the blue jacket, which will leave our store on Monday."

    def is_sign(body):
        return any("letter by letter" in r.text for r in Filter().scan(compose(body)).reasons)

    assert is_sign(" ".join(text.replace(" ", "")))
    assert not is_sign(f"T H A N K  Y O U\n{text}")


@given(st.lists(st.integers(0, 2**64 - 1), max_size=20))
def test_a_hash_gives_back_its_letters(numbers):
    codes = np.array(numbers, np.uint64)
    assert (tokens.codes_of(tokens.hashed(codes)) == codes).all()


def test_misspelling_makes_the_hashes_of_real_typos():
    typos = tokens.tokenize(["csh ash cah cas acsh csah cahs cbsh cabsh"]).hashes
    cash = np.repeat(tokens.tokenize(["cash"]).hashes, 20_000)
    assert np.isin(typos, hardening._misspelt(cash, np.random.default_rng(0))).all()


@given(st.floats(0.1, 1000), st.integers(1, 20))
def test_no_twenty_words_pass_the_bound(weight, count):
    data, _ = features.encode(
        [Evidence("\n", " ".join(map(chr, range(0x4E00, 0x4E00 + count))), [], [])]
    )
    model = descent.Linear(np.full(features.TABLE_SIZE, weight, np.float32), 0.0, 15.0)
    assert 0 < model.weigh(data, features.bag(data)).sum() <= 15.001
