"""spamward as its own target, and what all targets share."""

import base64
import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from spamward import Filter, InputError, ModelError
from spamward.audit.targets import as_target, open_target
from spamward.audit.targets.base import as_written
from spamward.mail.compose import compose

_PIECES = (
    "free|winner|meeting|Invoice|v1agra|v i a g r a|$100|!|%|2024|café|ｆｒｅｅ|vіagra|"
    "fr\u200bee|免费|"
    "http://bit.ly/x|www.example.top|a@example.org|<p>|<html>|=?utf-8?q?hi?=|"
    "From: x|\n|\r\n|\t|\x01"
).split("|")
_TEXTS = st.lists(st.sampled_from(_PIECES) | st.text(max_size=4), max_size=12).map(" ".join)


@pytest.fixture(scope="module")
def bare():
    return Filter(personal=False)


@pytest.fixture(scope="module")
def target(bare):
    return as_target(bare)


@pytest.fixture(scope="module")
def mail(sorted_mail):
    return [path.read_bytes() for path in sorted(sorted_mail.glob("*/*"))]


def test_messages_get_the_scores_and_verdicts_of_scan(bare, target, mail):
    results, scores = list(bare.scan_many(mail)), target.score(mail)
    assert list(map(target.shown, scores)) == pytest.approx([each.score for each in results])
    assert [score >= target.cut for score in scores] == [r.verdict == "spam" for r in results]


@given(st.lists(_TEXTS, max_size=5))
@example(["Notes\n" + "the meeting is on monday " * 100 + "claim your free prize money now " * 9])
@example(["Hi\n" + " ".join(f"{word} {word}s" for word in _PIECES[:9])])
def test_texts_get_the_scores_of_the_same_messages(target, texts):
    messages = [compose(body, subject) for subject, _, body in (t.partition("\n") for t in texts)]
    assert target.score_texts(texts) == pytest.approx(target.score(messages), abs=1e-9)


def test_real_texts_do_too(target, mail):
    texts = [line for raw in mail for line in as_written(raw).split("\n\n")]
    messages = [compose(body, subject) for subject, _, body in (t.partition("\n") for t in texts)]
    assert target.score_texts(texts) == pytest.approx(target.score(messages), abs=1e-9)


def test_scores_are_exact_where_the_probability_has_reached_one():
    sure = Filter(personal=False)
    sure.model = sure.model._replace(bias=sure.model.bias + 100)
    (usual,) = as_target(Filter(personal=False)).score([b"\nhello"])
    assert as_target(sure).score([b"\nhello"]) == pytest.approx([usual + 100])


def test_unreadable_mail_is_an_error(target):
    assert math.isnan(target.score([b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"])[0])
    assert "Outlook" in target.last_error


def test_identity_follows_corrections_and_settings(configure, mail):
    seen = [open_target("spamward").identity]
    assert open_target("spamward").identity == seen[0]
    Filter().learn(ham=mail[-1])
    seen.append(open_target("spamward").identity)
    configure('block = ["example.org"]')
    seen.append(open_target("spamward").identity)
    assert len(set(seen)) == 3
    assert open_target("spamward").score([b"From: a@example.org\n\nhi"]) == pytest.approx([30])


def test_an_audit_leaves_no_corrections(home, mail):
    open_target("spamward").score(mail)
    assert not home.exists()


def test_a_target_keeps_its_model_when_the_filter_learns(mail):
    live = Filter()
    target = as_target(live)
    before = target.score(mail)
    live.learn(ham=mail[-1])
    assert target.score(mail) == before != as_target(live).score(mail)


def test_a_folder_is_audited_without_the_users_settings(bare, target, configure, mail):
    configure("spam_threshold = 0.6")
    folder = open_target(str(bare.model.folder))
    assert (folder.score(mail), folder.cut) == (target.score(mail), target.cut)
    assert open_target("spamward").threshold == pytest.approx(0.6)


def test_a_network_gives_the_scores_of_scan_and_its_attention(cli, sorted_mail, mail, tmp_path):
    pytest.importorskip("torch")
    assert cli("train", sorted_mail, "--arch", "attention", "--out", tmp_path / "m").status == 0
    target = open_target(str(tmp_path / "m"))
    scanned = [result.score for result in Filter(tmp_path / "m").scan_many(mail)]
    assert list(map(target.shown, target.score(mail))) == pytest.approx(scanned, abs=1e-4)
    assert (target.fold("prizes"), target.fold("the")) == ("prize", "")
    (weights,) = target.attention(["Prizes\nfor the winners"])
    assert target.has_attention and [word for word, _ in weights] == ["prize", "winner"]
    assert sum(weight for _, weight in weights) == pytest.approx(1)


def test_the_users_threshold_moves_the_cut():
    assert open_target("spamward", threshold=0.5).cut == 0
    with pytest.raises(InputError, match="between 0 and 1"):
        open_target("spamward", threshold=5)


@pytest.mark.parametrize("spec", ["", "spamwart", "hf:", "no/such/folder"])
def test_an_unknown_target_gets_the_list(spec):
    with pytest.raises(InputError, match="bogofilter"):
        open_target(spec)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ModelError, match="holds no model"):
        open_target(str(tmp_path))


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_text_as_written_keeps_every_disguise(line_end):
    html = '<p>vі\u200bagra &amp; co</p><i style="display:none">filler</i><style>p{}</style>'
    raw = (
        b"Subject: =?utf-8?q?fr=D0=B5e?=\nContent-Type: multipart/alternative; boundary=b\n\n"
        b"--b\n\ndecoy\n--b\nContent-Type: text/html; charset=utf-8\n"
        b"Content-Transfer-Encoding: base64\n\n%s--b--\n" % base64.encodebytes(html.encode())
    )
    assert as_written(raw.replace(b"\n", line_end)) == "frеe\ndecoy\nvі\u200bagra & co filler"
