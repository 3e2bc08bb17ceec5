"""spamd, through the real spamc and in the forms that other clients send."""

import re
import subprocess
import zlib

import pytest
from daemons import program, recipes
from hypothesis import given
from hypothesis import strategies as st
from serving import HAM, SPAM

from spamward import Filter


def spamc(server, raw, *flags):
    _, *usual = recipes("servers.md", "sh")[1].partition("<")[0].split()
    usual[usual.index("7830")] = str(server.ports["spamd"])
    done = subprocess.run([program("spamc"), *usual, *flags], input=raw, capture_output=True)
    return done.returncode, done.stdout


def points(server, raw, *flags):
    return float(spamc(server, raw, "-c", *flags)[1].partition(b"/")[0])


@pytest.mark.parametrize("raw", [SPAM, HAM, b"X-Spam-Flag: YES\r\n" + HAM.replace(b"\n", b"\r\n")])
def test_spamc_gets_what_filter_writes(server, cli, raw):
    expected = cli("filter", stdin=raw).out
    assert spamc(server, raw) == spamc(server, raw, "--headers") == (0, expected)


def test_each_verb(server):
    assert points(server, SPAM) == pytest.approx(Filter().scan(SPAM).points, abs=0.1)
    assert (spamc(server, SPAM, "-c")[0], spamc(server, HAM, "-c")[0]) == (1, 0)
    assert spamc(server, SPAM, "-y")[1] == b"SPAMWARD_SPAM"
    assert b"topic: advance-fee" in spamc(server, SPAM, "-r")[1]
    assert b"spamward: ham" in spamc(server, HAM, "-R")[1] and not spamc(server, HAM, "-r")[1]
    assert spamc(server, b"", "-K") == (0, b"SPAMD/1.5 0\n")
    assert server.exchange("spamd", b"SKIP SPAMC/1.5\r\n\r\n") == b""


def test_harakas_request_has_no_length_and_wants_one_decimal(server):
    reply = server.exchange("spamd", b"HEADERS SPAMC/1.4\r\nUser: default\r\n\r\n" + SPAM)
    assert re.search(rb"Spam: True ; \d+\.\d / 5\.0\r\n\r\nX-Spam-Flag: YES", reply)
    assert b"Dear beneficiary" not in reply


@pytest.mark.parametrize(
    ("packed", "answer"),
    [
        (zlib.compress(SPAM), b"Spam: True"),
        (zlib.compress(SPAM + bytes(50 << 20)), b"Spam: False ; 0.0"),
        (zlib.compress(SPAM)[:-9], b"SPAMD/1.0 76"),
    ],
    ids=["whole", "bomb", "cut"],
)
def test_compressed_requests(server, packed, answer):
    head = b"CHECK SPAMC/1.5\r\nCompress: zlib\r\nContent-length: %d\r\n\r\n" % len(packed)
    assert answer in server.exchange("spamd", head + packed)


def test_oversized_mail_passes_whole(server):
    raw = SPAM + b"padding\n" * 200_000
    assert spamc(server, raw) == (0, raw) and spamc(server, raw, "-c") == (0, b"0.0/5.0\n")


@given(
    st.lists(
        st.sampled_from(
            [
                b"CHECK",
                b"TELL",
                b" SPAMC/1.5",
                b"\r\n",
                b"Content-length: ",
                b"9",
                b"\xff",
                b"Set: local",
            ]
        )
    )
)
def test_any_request_gets_a_spamd_answer(server, pieces):
    assert server.exchange("spamd", b"x" * (not pieces) + b"".join(pieces)).startswith(b"SPAMD/1.")


def test_a_users_correction_is_theirs_and_lies_on_the_sites(serve, cli, home):
    server, user = serve(), ("-u", "../../ana")
    assert b"successfully" in spamc(server, HAM, "-L", "spam", *user)[1]
    assert b"already" in spamc(server, HAM, "-L", "spam", *user)[1]
    assert all(points(server, HAM, *user) >= 5 for _ in range(6))
    assert points(server, HAM, "-u", "other") < 0
    cli("learn", "--ham", "-", stdin=SPAM)
    assert points(server, SPAM, *user) < 0 and points(server, SPAM, "-u", "other") < 0
    assert points(server, HAM, *user) >= 5
    spamc(server, HAM, "-L", "forget", *user)
    assert points(server, HAM, *user) < 0
    assert [len(path.name) for path in (home / "users").iterdir()] == [64]
