"""Tokens, and the features made of them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward.engine import features
from spamward.engine.evidence import Evidence
from spamward.engine.tokens import tokenize

texts = st.text(max_size=60) | st.text("ab1 .é日😀\n", max_size=30)


def hashes(text):
    return tokenize([text]).hashes.tolist()


def words(text):
    tokens = tokenize([text])
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


def buckets(prose):
    return features.bag(features.encode([Evidence("\n", prose, [], [])])[0]).buckets.tolist()


@pytest.mark.parametrize(
    ("plain", "varied"),
    [
        ("free offer", "FREE Offer"),
        ("viagra", "v1agr4"),
        ("resume", "résumé"),
        ("привет", "ПРИВЕТ"),
        ("in 2003", "in 2026"),
    ],
)
def test_spellings_that_a_reader_takes_as_one_word_are_one_token(plain, varied):
    assert hashes(plain) == hashes(varied)


def test_different_words_are_different_tokens():
    assert len(set(hashes("cash wash cast мир мор 日 本 12 123"))) == 9


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Save $20, now!", ["Save", "$", "20", "now", "!"]),
        ("無料 offer", ["無", "料", "offer"]),
        ("", []),
    ],
)
def test_tokens_point_back_at_their_text(text, expected):
    assert words(text) == expected


@given(st.lists(texts, max_size=5))
def test_a_text_gives_the_same_tokens_in_any_company(batch):
    together = tokenize(batch)
    for at, text in enumerate(batch):
        assert together.hashes[together.bounds[at] : together.bounds[at + 1]].tolist() == hashes(
            text
        )


def test_repeating_a_phrase_adds_nothing():
    assert buckets("dear friend " * 2) == buckets("dear friend " * 200)


def test_the_order_of_neighbours_is_a_feature():
    assert set(buckets("cheap pills")) != set(buckets("pills cheap"))


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=5), st.data())
def test_selecting_messages_equals_encoding_them_alone(parts, data):
    batch = [Evidence(heading, prose, ["d" + heading], []) for heading, prose in parts]
    rows = data.draw(st.lists(st.integers(0, len(batch) - 1), min_size=1, max_size=4))
    selected = features.encode(batch)[0].select(np.array(rows))
    alone = features.concatenate([features.encode([batch[row]])[0] for row in rows])
    assert selected.items.tolist() == alone.items.tolist()
    assert selected.bounds.tolist() == alone.bounds.tolist()
