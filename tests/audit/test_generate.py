"""`spamward generate`, with a scripted writer and with a small real model."""

import json
import re
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward import ModelError
from spamward.audit import fiction, generate

_RESERVED = re.compile(
    r"https://example\.(?:com|net|org)(?:/[0-9a-f]{6})?|(?:www\.|\w+@)example\.(?:com|net|org)"
    r"|202-555-01\d\d|192\.0\.2\.\d+"
)
_REACHABLE = [
    "https://shop.invalid/a?b=1",
    "HTTP://example.com.evil.test/x",
    "http://example.com@evil.test",
    "ftp://files.test",
    "www.prize.test",
    "prize-draw.co.test/claim",
    "bücher.test",
    "first.last+tag@mail.invalid",
    "198.51.100.7",
    "(312) 555-0199",
    "+44 20 7946 0958",
    "0161.496.0000",
    "1-800-EXAMPLE",
    "5550142",
]


def scripted(requests, seed):
    rng = Random(seed)
    filler = "please see the details below and let us know what you think of them this week"
    return [
        f" News\n\n{request[-99:]} {filler} {''.join(rng.choices('abcdef', k=9))} at www.shop.test"
        for request in requests
    ]


@given(
    st.lists(st.sampled_from(_REACHABLE), min_size=1, max_size=4),
    st.sampled_from(["at {}.", "[here]({})", "<{}>", "**{}**", 'href="{}"', "to:{}, or", "_{}_"]),
)
def test_nothing_reachable_is_left(found, frame):
    text = fiction.fictional(" and ".join(map(frame.format, found)), Random(0))
    rest, count = _RESERVED.subn(" ", text)
    assert count == len(found)
    assert not re.search(r"(?i)\d|@|://|test|invalid|example", rest)


def test_ordinary_text_is_kept():
    text = "See notes.pdf by 2031-03-15, e.g. at 10.30 a.m. It costs $1,250,000.50 in 2030-2031."
    assert fiction.fictional(text, Random(0)) == text


def test_blanks_are_filled():
    text = fiction.fictional("Dear [Recipient's Name], see [Insert Link]\n[Your Name]", Random(0))
    assert re.fullmatch(r"Dear reader, see https://example\.\w+/\w+\nAlex", text)


@pytest.mark.parametrize(
    ("text", "is_named"),
    [
        ("Your PayPal account", True),
        ("Win Amazon's card", True),
        ("sold on eBay", True),
        ("a card from Apple today", True),
        ("Discover an apple. Target your reader", False),
    ],
)
def test_brands_are_told_from_words(text, is_named):
    assert fiction.names_a_brand(text) == is_named


def test_the_set_is_balanced_varied_and_seeded():
    one, same, other = (list(generate.messages(scripted, 24, seed)) for seed in (1, 1, 2))
    assert one == same != other
    assert Counter(each.label for each in one) == {"spam": 12, "ham": 12}
    assert len({each.category for each in one}) == 24
    assert all(each.category in generate.KINDS[each.label] for each in one)


@pytest.mark.parametrize("spoilt", ["I'm sorry, but I can't assist with that.", "See Netflix."])
def test_a_refusal_or_a_brand_is_asked_again(spoilt):
    calls = []

    def write(requests, seed):
        calls.append(len(requests))
        first, *others = scripted(requests, seed)
        return [f"{first} {spoilt}" if others else first, *others]

    found = list(generate.messages(write, 4, 0))
    assert calls == [4, 1] and sorted(each.label for each in found) == ["ham"] * 2 + ["spam"] * 2
    assert not any(spoilt in each.body for each in found)


def test_a_model_that_repeats_itself_is_given_up_on():
    with pytest.raises(ModelError, match="larger"):
        list(generate.messages(lambda requests, _: scripted(["a"], 0) * len(requests), 2, 0))


def test_the_file_is_labelled_mail_and_is_never_overwritten(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(generate, "local_writer", lambda *_: scripted)
    path = tmp_path / "set.jsonl"
    assert "3 spam and 3 ham" in cli("generate", "--out", path, "--count", 6, "--model", "m").text
    content = path.read_bytes()
    records = list(map(json.loads, content.splitlines()))
    assert [(each["subject"], each["generator"]) for each in records] == [("News", "m")] * 6
    assert b"shop.test" not in content and cli("eval", path).status == 0
    again = cli("generate", "--out", path, "--model", "m")
    assert again.status == 1 and "never overwritten" in again.err and path.read_bytes() == content


def test_a_model_that_cannot_be_loaded_leaves_no_file(cli, tmp_path):
    pytest.importorskip("transformers")
    run = cli("generate", "--out", tmp_path / "set.jsonl", "--model", tmp_path)
    assert run.status == 1 and "cannot load" in run.err and not (tmp_path / "set.jsonl").exists()


def test_a_small_real_model_writes_both_classes(cli, tmp_path):
    pytest.importorskip("transformers")
    path, model = tmp_path / "set.jsonl", "HuggingFaceTB/SmolLM2-135M-Instruct"
    run = cli("generate", "--out", path, "--model", model, "--count", 2, "--max-tokens", 40)
    assert run.status == 0, run.err
    records = list(map(json.loads, path.read_bytes().splitlines()))
    assert sorted(each["label"] for each in records) == ["ham", "spam"]
    assert all(len(each["body"].split()) >= 10 for each in records)
