import base64
import email
import os
import re
import sqlite3
from contextlib import closing

import dkim
import pytest

from spamward.engine import scoring
from spamward.mail import limits

FORGED = b"X-Spam-Flag: NO\nx-spam-status: No,\n\tscore=-99\nX-Spam-Verdict : ham\n"


@pytest.fixture
def spam(sorted_mail):
    return (sorted_mail / "spam" / "1.eml").read_bytes()


@pytest.fixture
def ham(sorted_mail):
    return (sorted_mail / "ham" / "1.eml").read_bytes()


def added_to(original, output):
    """The headers that stand before an otherwise unchanged message."""
    assert output.endswith(original)
    added = email.message_from_bytes(output.removesuffix(original))
    assert not added.get_payload() and all(name.startswith("X-Spam-") for name in added)
    return added


def assert_unscanned(original, output):
    added = added_to(original, output)
    assert added["X-Spam-Verdict"] == "unscanned" and "X-Spam-Flag" not in added
    assert re.match(r"No, .*SPAMWARD_UNSCANNED", added["X-Spam-Status"])


def test_spam_is_marked_as_spamassassin_marks_it(cli, spam):
    run = cli("filter", stdin=spam)
    added = added_to(spam, run.out)
    assert (run.status, run.err) == (0, "")
    assert added["X-Spam-Flag"] == "YES" and added["X-Spam-Level"].startswith("*****")
    assert re.match(r"Yes, score=\d+\.\d required=5\.0 tests=", added["X-Spam-Status"])
    score = cli("scan", "--json", stdin=spam).record["score"]
    assert added["X-Spam-Probability"] == f"{score:.4f}"


def test_ham_matches_no_rule_for_spam(cli, ham):
    added = added_to(ham, cli("filter", stdin=ham).out)
    assert added["X-Spam-Status"].startswith("No, score=-")
    assert "yes" not in added["X-Spam-Status"].lower()
    assert "X-Spam-Flag" not in added and not added["X-Spam-Level"]


def test_incoming_verdicts_are_dropped_and_are_no_evidence(cli, spam):
    marked = cli("filter", stdin=spam).out
    assert cli("filter", stdin=FORGED + spam).out == marked
    assert cli("filter", stdin=marked).out == marked


def rsa_keys():
    """A private key in PEM and its DNS record, made from two well-known primes."""

    def asn1(tag, content):
        return bytes([tag, 0x82]) + len(content).to_bytes(2) + content

    def encoded(*numbers):
        integers = b"".join(asn1(0x02, each.to_bytes(150)) for each in numbers)
        return base64.b64encode(asn1(0x30, integers))

    p, q, e = 2**607 - 1, 2**521 - 1, 65537
    d = pow(e, -1, (p - 1) * (q - 1))
    private = encoded(0, p * q, e, d, p, q, d % (p - 1), d % (q - 1), pow(q, -1, p))
    return b"-----\n%b\n-----" % private, b"v=DKIM1; k=rsa; p=" + encoded(p * q, e)


@pytest.mark.parametrize("form", [b"simple", b"relaxed"])
def test_dkim_still_verifies(cli, sorted_mail, form):
    key, record = rsa_keys()
    message = (sorted_mail / "ham" / "4.eml").read_bytes().replace(b"\n", b"\r\n")
    message += b"From here on, odd bytes: \xff \t\r\nX-Spam-Flag: YES\r\n"
    signature = dkim.sign(message, b"s1", b"example.org", key, canonicalize=(form, form))
    out = cli("filter", stdin=b"X-Spam-Flag: YES\r\n" + signature + message).out

    def verifies(raw):
        return dkim.verify(raw, dnsfunc=lambda name, timeout: record)

    assert out.startswith(b"X-Spam-Status: No") and verifies(out)
    assert not verifies(out.replace(b"Vormerkung", b"Rechnung"))


@pytest.mark.parametrize("original", [b"", b"no headers", b"\xff\x00\x01" * 50, b"\n\nbody only"])
def test_input_that_is_hardly_mail_comes_out_whole(cli, original):
    run = cli("filter", stdin=original)
    assert run.status == 0 and "X-Spam-Status" in added_to(original, run.out)


def newer_store(home):
    with closing(sqlite3.connect(home / "corrections.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda home: (home / "settings.toml").write_text("allow = ["), "settings.toml"),
        (lambda home: (home / "settings.toml").mkdir(), "settings.toml"),
        (lambda home: (home / "settings.toml").write_text("model = 'gone'"), "no model"),
        (lambda home: (home / "corrections.sqlite").write_text("?" * 999), "corrections.sqlite"),
        (newer_store, "upgrade"),
    ],
)
def test_a_broken_home_stops_a_scan_but_not_the_mail(cli, home, spam, damage, cause):
    home.mkdir()
    damage(home)
    run = cli("filter", stdin=FORGED + spam)
    assert run.status == 0 and cause in run.err
    assert_unscanned(spam, run.out)
    scan = cli("scan", stdin=spam)
    assert scan.status == 1 and cause in scan.err
    assert cli("scan", "--bare", stdin=spam).status == 0


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_damaged_model_loses_no_mail(cli, sorted_mail, tmp_path, spam, name):
    folder = tmp_path / "model"
    cli("train", sorted_mail, "--out", folder)
    os.truncate(folder / name, 100)
    run = cli("filter", "--model", folder, stdin=spam)
    assert run.status == 0 and "damaged" in run.err
    assert_unscanned(spam, run.out)


@pytest.mark.parametrize("fault", [MemoryError, RecursionError, SystemExit, OSError])
def test_a_fault_while_scoring_loses_no_mail(cli, monkeypatch, spam, fault):
    def fail(*_):
        raise fault

    monkeypatch.setattr(scoring, "score", fail)
    run = cli("filter", stdin=spam)
    assert run.status == 0 and fault.__name__ in run.err
    assert_unscanned(spam, run.out)


@pytest.mark.parametrize("arguments", [["--modle", "x"], ["--model"], ["message.eml"]])
def test_a_mistyped_delivery_rule_loses_no_mail(cli, spam, arguments):
    run = cli("filter", *arguments, stdin=spam)
    assert run.status == 0 and "usage" in run.err
    assert_unscanned(spam, run.out)


def test_a_message_past_the_size_limit_comes_out_whole(cli, monkeypatch, spam):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 1 << 20)
    large = spam + b"0123456789\n" * 400_000
    run = cli("filter", stdin=large)
    assert run.status == 0 and "limit" in run.err
    assert_unscanned(large, run.out)


@pytest.mark.parametrize(
    "spoil", [lambda: os.close(2), lambda: os.dup2(os.open(os.devnull, os.O_RDONLY), 2)]
)
def test_a_log_that_cannot_be_written_loses_no_mail(spawn, spam, spoil):
    process = spawn("filter", "--model", "gone", preexec_fn=spoil)
    assert_unscanned(spam, process.communicate(spam)[0])
    assert process.returncode == 0


def test_output_that_cannot_be_written_asks_the_server_to_try_again(spawn, spam):
    with open(os.devnull, "rb") as read_only:
        process = spawn("filter", stdout=read_only)
    assert b"could not copy" in process.communicate(spam)[1]
    assert process.returncode == 75
