"""What earlier releases wrote. Never remake an archive; add one when a format changes.

Each holds a model and topics from model-written mail, a home, an audit's cache, and what that
release made of some texts.
"""

import json
import tarfile
from pathlib import Path

import pytest

from spamward import Filter, topics
from spamward.audit.cache import Cache
from spamward.imap import ledger


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_a_model_and_topics_score_as_they_did(stored):
    expected = json.loads((stored / "expected.json").read_text())
    results = Filter(stored / "model", personal=False).scan_many(expected["texts"])
    assert [each.score for each in results] == pytest.approx(expected["model"], rel=1e-5)
    labelled = topics.load(stored / "model").label(expected["texts"])
    assert [(each.topic, each.score) for each in labelled] == [
        (topic, pytest.approx(score, rel=1e-5)) for topic, score in expected["topics"]
    ]


def test_settings_and_corrections_apply_and_can_be_changed(stored):
    judge = Filter(home=stored / "home")
    assert judge.settings.spam_threshold == 0.95 and judge.settings.block == {"test"}
    assert judge.store().counts() == {"spam": 1, "ham": 1, "sent": 1}
    assert judge.store().correspondents() == {"ana@example.org"}
    taught = "tomato compost bargain", "mortgage lender statement"
    assert [each.verdict for each in judge.scan_many(taught)] == ["spam", "ham"]
    assert judge.learn(spam=taught[0], forget=taught[1]) == {"known": 1, "forgotten": 1}
    assert min(each.score for each in judge.scan_many(taught)) > 0.5


def test_the_audits_cache_and_the_record_of_moves_open(stored):
    assert Cache(stored / "scores").scores == {b"0123456789abcdef": 1.5}
    with ledger.opened(stored / "home", "me imap.example.org", True) as moves:
        assert moves.fates["key"][0] == "moved"
