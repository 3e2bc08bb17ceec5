"""Preprocessing, and the shapes of the study's Table 3."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spamward.baselines import layers, preprocessing, recipes, running
from spamward.baselines.preprocessing import MAX_TOKENS, tokens
from spamward.baselines.vocabulary import UNKNOWN, Vocabulary


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The MEETINGS, in an hour!", "meet hour"),
        ("mice went running", "mous go run"),
        ("pay $1,000 by 9/11", "pay"),
        ("see https://a.example/cheap?x=1 or www.b.example/pills today", "see today"),
        ("... 42 the", ""),
    ],
)
def test_the_studys_steps(text, expected):
    assert tokens(text) == expected.split()


def test_only_the_first_350_tokens_are_read():
    assert tokens("the cat " * MAX_TOKENS + "dog") == ["cat"] * MAX_TOKENS
    assert len(tokens("cat," * 10_000)) == MAX_TOKENS


@given(st.lists(st.text(max_size=8) | st.sampled_from(["Cats", "the", "e-mail", "www.x"])))
def test_each_token_can_be_traced_to_a_word(words):
    text = " ".join(words)
    for place, token in enumerate(tokens(text)):
        word = preprocessing.source(text, place)
        assert word in text.lower() and preprocessing.normal_form(word) == token


def test_a_message_without_words_teaches_nothing_about_unknown_ones():
    vocabulary = Vocabulary.of([["cat"], []])
    assert vocabulary.encode(["dog"]) == (UNKNOWN,)
    assert vocabulary.encode([]) not in [(), (UNKNOWN,)]


@pytest.mark.parametrize(
    ("arch", "shapes"),
    [
        ("lstm", [(9, 50), (4 * 32, 50), (4 * 32, 32), (1, 32)]),
        ("dense", [(9, 50), (416, 17_500), (416, 416), (1, 416)]),
        ("cnn", [(9, 50), (128, 50, 350 - 348 + 1), (192, 128), (1, 192)]),
        ("attention", [(9, 50), (4 * 32, 50), (4 * 32, 32), (1, 32), (32, 32)]),
        (
            "transformer",
            [(350, 256), (9, 256), (768, 256), (256, 256), (32, 256), (256, 32), (1, 256)],
        ),
    ],
)
def test_shapes_are_those_of_table_3(arch, shapes):
    module = layers.BY_NAME[arch](9, recipes.default(arch))
    assert [tuple(each.shape) for each in module.parameters() if each.dim() > 1] == shapes


@pytest.mark.parametrize("arch", layers.BY_NAME)
def test_narrow_batches_give_what_padding_to_350_gives(arch):
    torch.manual_seed(0)
    module = layers.BY_NAME[arch](9, recipes.default(arch)).to(running.DEVICE).eval()
    rows = [tuple(torch.randint(1, 9, (length,)).tolist()) for length in (1, 8, 13, 344, 349, 350)]
    alone = [running.outputs(module, [row], False)[0] for row in rows]
    assert alone == pytest.approx(module(running.padded(rows)).tolist(), abs=1e-5)
