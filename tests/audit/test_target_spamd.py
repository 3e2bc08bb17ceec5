"""Debian's spamd as a target, and a stand-in for its faults."""

import itertools
import math
import subprocess
import time

import peer_servers
import pytest
from daemons import private_folder, program

from spamward import InputError
from spamward.audit.targets import open_target

HAM = (
    b"From: Ann <ann@example.org>\nTo: bob@example.org\nMessage-ID: <1@example.org>\n"
    b"Date: Mon, 4 Jan 2021 10:00:00 +0000\nSubject: Lunch\n\nIs noon on Monday still good?\n"
)
SPAM = b"Subject: 100% FREE VIAGRA!!!\n\nDear friend, million dollars, money back guarantee\n"
_OK = b"SPAMD/1.1 0 EX_OK\r\nSpam: False ; 1.0 / 5.0\r\n\r\n"
_CHECKED = b"X-Spam-Checker-Version: SpamAssassin 4.0.1\nX-Spam-Status: No, "


@pytest.fixture(scope="module")
def daemon():
    users = {"learner": "bayes_auto_learn 1\n", "strict": "required_score 2.5\n"}
    with private_folder() as folder, peer_servers.spamd(folder, users) as port:
        yield folder, port


def spamc(folder, user, raw):
    command = [program("spamc"), "-F", "/dev/null", "-U", folder / "socket", "-c"]
    reply = subprocess.run([*command, "-u", user], input=raw, capture_output=True).stdout
    return float(reply.split(b"/")[0])


def test_scores_are_those_that_spamc_gets(daemon):
    folder, port = daemon
    expected = [spamc(folder, "strict", raw) for raw in (HAM, SPAM)]
    for address in (f"127.0.0.1:{port}", folder / "socket"):
        target = open_target(f"spamd:{address}")
        assert target.score([HAM, SPAM]) == expected
        assert expected[0] < target.cut == 5 <= expected[1]
    assert math.isfinite(target.score([b""])[0]) and not target.is_cacheable


def test_a_user_brings_their_own_threshold(daemon):
    assert open_target(f"spamd:strict@127.0.0.1:{daemon[1]}").threshold == 2.5


def test_a_messages_own_status_is_not_believed(daemon):
    target = open_target(f"spamd:127.0.0.1:{daemon[1]}")
    marked = b"X-Spam-Status: No, tests=TIME_LIMIT_EXCEEDED autolearn=ham\n"
    assert target.score([marked + HAM, marked + SPAM]) == target.score([HAM, SPAM])


def test_a_spamd_that_learns_is_refused_untaught(daemon):
    folder, port = daemon
    with pytest.raises(InputError, match="bayes_auto_learn 0"):
        open_target(f"spamd:learner@127.0.0.1:{port}")
    assert not list(folder.rglob("bayes*"))
    spamc(folder, "learner", HAM)
    assert list(folder.rglob("bayes*"))  # as any other scan would have taught it


def after_the_probe(pieces):
    return peer_servers.stand_in(lambda _, body: [_OK] if b"GTUBE" in body else pieces)


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        ([], "no answer"),
        ([b"SPAMD/1.0 79 EX_TIMEOUT\r\n"], "EX_TIMEOUT"),
        ([b"SPAMD/1.1 0 EX_OK\r\nSpam: False ; 1"], "it answered"),
        ([_OK.replace(b"Spam:", b"Content-length: 90\r\nSpam:")], "cut off"),
        ([_OK, _CHECKED, b"tests=A,\n\tTIME_LIMIT_EXCEEDED\n"], "time_limit"),
        ([_OK, _CHECKED, b"tests=A autolearn=unavailable version=4\n"], "time_limit"),
        (itertools.repeat(bytes(1 << 20)), "longer than"),
    ],
)
def test_a_fault_is_an_error_and_no_verdict(pieces, cause):
    with after_the_probe(pieces) as (port, _):
        target = open_target(f"spamd:127.0.0.1:{port}")
        assert math.isnan(target.score([HAM])[0])
    assert cause in target.last_error


def test_an_answer_that_trickles_in_times_out():
    with after_the_probe(time.sleep(0.02) or b"S" for _ in itertools.count()) as (port, _):
        target = open_target(f"spamd:127.0.0.1:{port}", timeout=0.5)
        assert math.isnan(target.score([HAM])[0])
    assert target.last_error == "no answer within 0.5 s"


def test_learning_that_is_switched_on_midway_ends_the_run():
    with after_the_probe([_OK, _CHECKED, b"autolearn=no\n"]) as (port, requests):
        target = open_target(f"spamd:127.0.0.1:{port}")
        with pytest.raises(InputError, match="bayes_auto_learn"):
            target.score([HAM, HAM, HAM])
    assert len(requests) == 2


@pytest.mark.parametrize("spec", ["spamd", "spamd:", "spamd:783", "spamd::783", "spamd:a:99999"])
def test_there_is_no_default_address(spec):
    with pytest.raises(InputError, match="has no address"):
        open_target(spec)


def test_a_daemon_that_is_down_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot use spamd:.*No such file"):
        open_target(f"spamd:{tmp_path}/socket")
