import doctest
import email
import itertools
import subprocess
import sys

import pytest

import spamward
from spamward import Filter, InputError, ModelError, StoreError


def test_importing_the_package_loads_nothing():
    code = "import sys, spamward; print([m for m in sys.modules if m.startswith('spamward.')])"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"


def test_the_package_has_its_public_names_and_its_example_runs():
    assert all(getattr(spamward, name).__name__ == name for name in spamward.__all__)
    assert not hasattr(spamward, "Scanner")
    assert doctest.testmod(spamward, verbose=False) == (0, 2)


def test_every_form_of_a_message_scores_as_the_command_does(cli, sorted_mail):
    path = sorted_mail / "ham" / "4.eml"
    raw = path.read_bytes()
    forms = [path, raw, bytearray(raw), raw.decode(), email.message_from_bytes(raw)]
    judge = Filter()
    expected = pytest.approx([cli("scan", path, "--json").record["score"]] * len(forms))
    assert [judge.scan(form).score for form in forms] == expected
    assert [result.score for result in judge.scan_many(forms)] == expected


def test_plain_text_is_taken_as_a_body():
    result = Filter().scan("Cheap Viagra and Cialis, no prescription needed. Order now!")
    assert result.score > 0.5 and result.subject == ""


def test_scan_many_is_lazy_and_keeps_order():
    endless = (f"Subject: Note {n}\n\nHello\n".encode() for n in itertools.count())
    results = itertools.islice(Filter().scan_many(endless), 50)
    assert [result.subject for result in results] == [f"Note {n}" for n in range(50)]


def test_scan_paths_takes_strings_and_paths(inbox, sorted_mail):
    assert len(list(Filter().scan_paths(str(inbox), sorted_mail / "ham"))) == 18
    with pytest.raises(InputError, match="no such file"):
        Filter().scan_paths("absent.mbox")


def test_an_unreadable_message_raises_alone_and_is_marked_among_many():
    outlook = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
    with pytest.raises(InputError, match="Outlook"):
        Filter().scan(outlook)
    bad, good = Filter().scan_many([outlook, b"Subject: Lunch\n\nNoon?\n"])
    assert (bad.verdict, good.error) == ("unsure", None) and "Outlook" in bad.error


def test_likely_mistakes_name_the_right_call(inbox):
    judge = Filter()
    with pytest.raises(TypeError, match="Path"):
        judge.scan(str(inbox))
    with pytest.raises(TypeError, match="scan_many"):
        judge.scan([b"Subject: a\n\nb"])
    with pytest.raises(InputError, match="scan_paths"):
        judge.scan(inbox)


def test_a_missing_model_and_broken_settings_raise_their_own_errors(tmp_path, configure):
    with pytest.raises(ModelError, match="no model"):
        Filter(tmp_path)
    configure("allow = [")
    with pytest.raises(StoreError, match=r"settings\.toml"):
        Filter()


def test_learning_takes_effect_at_once_and_elsewhere_on_reload(sorted_mail):
    path = sorted_mail / "ham" / "3.eml"
    teacher, other = Filter(), Filter()
    assert teacher.learn(spam=path) == {"added": 1}
    assert (teacher.scan(path).verdict, other.scan(path).verdict) == ("spam", "ham")
    other.reload()
    assert other.scan(path) == teacher.scan(path)


def test_homes_are_kept_apart(sorted_mail, tmp_path, home):
    path = sorted_mail / "ham" / "3.eml"
    Filter(home=tmp_path / "ada").learn(spam=[path.read_bytes()])
    assert Filter(home=tmp_path / "ada").scan(path).verdict == "spam"
    assert Filter(home=tmp_path / "ada", personal=False).scan(path).verdict == "ham"
    assert Filter().scan(path).verdict == "ham" and not home.exists()
    with pytest.raises(InputError, match="personal=False"):
        Filter(personal=False).learn(spam=path)


def test_learning_keeps_what_it_can_read_and_then_raises(sorted_mail, tmp_path):
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7\n")
    with pytest.raises(InputError, match=r"scan\.pdf was not learned"):
        Filter().learn(spam=[tmp_path / "scan.pdf", sorted_mail / "spam"])
    assert Filter().learn(spam=sorted_mail / "spam") == {"known": 6}
