"""The model-written mail in data/written, and what training and corrections make of it."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from spamward import Filter
from spamward.engine import model, training
from spamward.engine.evidence import gather
from spamward.mail.compose import compose
from spamward.mail.message import parse

FOLDER = Path(__file__).parents[2] / "data/written"
ROWS = [
    json.loads(line)
    for path in sorted(FOLDER.glob("*.jsonl"))
    for line in path.read_bytes().splitlines()
]
HOST = re.compile(r"(?:https?://|\w@)([a-z0-9-]+(?:\.[a-z0-9-]+)+)")


def mail(row):
    return compose(row["body"], row["subject"], row["from"])


def test_every_sample_says_that_a_model_wrote_it():
    assert {row["generator"] for row in ROWS} == {"model-written"}


def test_every_language_has_both_classes():
    counts = Counter((row["lang"], row["label"]) for row in ROWS)
    assert set(counts) == {(row["lang"], label) for row in ROWS for label in ("spam", "ham")}


def test_addresses_and_links_are_on_example_domains():
    hosts = {host for row in ROWS for host in HOST.findall(f"{row['from']} {row['body']}")}
    assert len(hosts) > 1000
    assert [host for host in hosts if "example" not in host.split(".")[-2:]] == []


def test_a_trained_model_sorts_mail_that_it_did_not_see(tmp_path):
    english = [row for row in ROWS if row["lang"] == "en"]
    examples = training.collect(
        (gather(parse(mail(row))), row["label"] == "spam") for row in english[::3]
    )
    trained, anchors, held_out = training.train(examples)
    model.write(trained, anchors, tmp_path)
    rest = english[1::3]
    results = Filter(tmp_path).scan_many(map(mail, rest))
    right = [
        (result.score >= 0.5) == (row["label"] == "spam")
        for result, row in zip(results, rest, strict=True)
    ]
    assert sum(right) / len(right) > 0.9
    assert held_out.accuracy == pytest.approx(sum(right) / len(right), abs=0.04)


@pytest.mark.parametrize("label", ["spam", "ham"])
def test_teaching_one_class_does_not_tip_the_other(label):
    others = [mail(row) for row in ROWS[::4] if row["label"] != label]
    taught = Filter()
    taught.learn(**{label: [mail(row) for row in ROWS[1::28] if row["label"] == label]})
    wrong = [result.verdict for result in taught.scan_many(others)].count(label)
    assert wrong / len(others) < 0.01
