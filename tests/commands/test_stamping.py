import email
import email.policy
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spamward.engine import verdict
from spamward.mail.stamp import stamp

VALUES = st.binary(max_size=20).map(lambda data: data.replace(b"\n", b"").replace(b"\r", b""))
FOLDED = st.lists(VALUES, min_size=1, max_size=3)
KEPT = [b"Subject", b"Received", b"X-Spammer", b"Old-X-Spam-Flag", b"X-Spa"]
DROPPED = [b"X-Spam-Flag", b"x-SPAM-status", b"X-Spam", b"X-Spam-Score "]
BODIES = st.lists(st.binary(max_size=20) | st.just(b"\nX-Spam-Flag: NO\n\n")).map(b"".join)


def stamped(raw, value="ham"):
    return b"".join(stamp(raw, [("X-Spam-Verdict", value)]))


@given(
    st.sampled_from([b"", b"From ada@example.org Mon Mar  2 08:14:09 2026\n"]),
    st.lists(st.tuples(st.sampled_from(KEPT + DROPPED), FOLDED)),
    st.sampled_from([b"\n", b"\r\n"]),
    BODIES,
)
def test_only_verdict_headers_change(envelope, fields, ending, body):
    def block(names):
        return b"".join(
            name + b":" + (ending + b"\t").join(lines) + ending
            for name, lines in fields
            if name in names
        )

    expected = envelope + b"X-Spam-Verdict: ham" + ending + block(KEPT) + ending + body
    assert stamped(envelope + block(KEPT + DROPPED) + ending + body) == expected


@given(st.lists(st.sampled_from([b"\n", b"\r", b" ", b"From ", b"To:", b"\xef\xbb\xbf", b"\0"])))
def test_any_bytes_survive_around_the_new_header(pieces):
    raw = b"".join(pieces)
    before, _, after = stamped(raw).partition(b"X-Spam-Verdict: ham")
    assert before + after.partition(b"\n")[2] == raw


@given(st.text(max_size=300) | st.text("ab =?\r\n:", max_size=300))
def test_any_value_stays_one_printable_ascii_header(value):
    out = stamped(b"To: ada@example.org\n\nHello\n", value)
    assert out.isascii() and out.decode().replace("\n", "").isprintable()
    assert max(map(len, out.splitlines())) < 998
    message = email.message_from_bytes(out)
    assert (message.keys(), message.get_payload()) == (["X-Spam-Verdict", "To"], "Hello\n")


@pytest.mark.parametrize(
    ("value", "shown"),
    [("Grüße " * 30 + "当选", None), ("=?utf-8?q?a=1B?=", None), ("a\x1b[2J\r\nb", "a?[2J b")],
)
def test_a_mail_program_decodes_the_value_to_harmless_text(value, shown):
    message = email.message_from_bytes(stamped(b"\n", value), policy=email.policy.default)
    assert message["X-Spam-Verdict"] == (shown or value)


@given(st.floats(0.01, 20), st.floats(-1e4, 1e4) | st.sampled_from([-1e-9, 0.0, None]))
def test_every_header_agrees_with_the_verdict(threshold, log_odds):
    if log_odds is None:
        log_odds = math.nextafter(threshold, 0)
    result = verdict.judge("", "", "", log_odds, threshold, [])
    fields = dict(verdict.as_headers(result))
    points = float(fields["X-Spam-Status"].split()[1].removeprefix("score="))
    assert fields["X-Spam-Verdict"] == result.verdict
    assert {
        result.verdict == "spam",
        "X-Spam-Flag" in fields,
        fields["X-Spam-Status"].startswith("Yes"),
        fields["X-Spam-Level"].startswith("*****"),
        points >= 5,
    } == {log_odds >= threshold}
    assert (result.verdict == "ham") == (log_odds < 0)
