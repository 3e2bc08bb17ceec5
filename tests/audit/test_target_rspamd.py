"""Debian's rspamd as a target, and a stand-in for its faults."""

import json
import math
import subprocess
import threading
from random import Random

import peer_servers
import pytest
from daemons import private_folder, program

from spamward import InputError
from spamward.audit.targets import open_target

GTUBE = b"Subject: a\n\nXJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X\n"
_AUTOLEARN = "autolearn { spam_threshold = 6; ham_threshold = -0.5; }"


def mail(word, seed=0):
    """Long enough to learn from. The daemon's rules give `pills` 20 and `minutes` -20."""
    rng = Random(seed)
    filler = " ".join("".join(rng.choices("abcdefg", k=6)) for _ in range(40))
    return f"From: a@example.org\nSubject: note\n\n{word} {filler}\n".encode()


def rspamc(port, raw):
    command = [program("rspamc"), "-h", f"127.0.0.1:{port}", "--json", "--pass-all"]
    return json.loads(subprocess.run(command, input=raw, capture_output=True).stdout)["score"]


def stored(folder):
    command = [program("redis-cli"), "-s", folder / "redis", "dbsize"]
    return int(subprocess.run(command, capture_output=True).stdout)


@pytest.fixture(scope="module")
def daemon():
    with private_folder() as folder, peer_servers.rspamd(folder, _AUTOLEARN) as ports:
        yield folder, *ports


def test_scores_are_those_that_rspamc_gets(daemon):
    _, scanner, controller = daemon
    both = [mail("minutes"), mail("pills")]
    expected = [rspamc(controller, raw) for raw in both]
    for url in (f"http://127.0.0.1:{scanner}/checkv2", f"127.0.0.1:{controller}"):
        target = open_target(f"rspamd:{url}")
        assert target.score(both) == pytest.approx(expected)
        assert expected[0] < target.cut < expected[1]
        assert target.score([GTUBE])[0] >= target.cut
        assert math.isfinite(target.score([b""])[0])


def test_the_controller_tells_its_threshold_and_the_scanner_gets_a_caveat(daemon):
    scanner, controller = (open_target(f"rspamd:http://127.0.0.1:{port}") for port in daemon[1:])
    assert (controller.threshold, controller.caveat) == (7, "")
    assert "autolearn" in scanner.caveat and not scanner.is_cacheable


def test_an_autolearn_block_learns_nothing(daemon):
    folder, scanner, controller = daemon
    before, both = stored(folder), [mail("minutes", 1), mail("pills", 2)]
    for port in (scanner, controller):
        assert all(map(math.isfinite, open_target(f"rspamd:127.0.0.1:{port}").score(both)))
    assert stored(folder) == before
    rspamc(scanner, both[0])
    assert stored(folder) > before  # as any other scan would have taught it


def test_the_controller_learns_nothing_under_the_older_setting():
    with (
        private_folder() as folder,
        peer_servers.rspamd(folder, "autolearn = [-5, 15];") as (scanner, controller),
    ):
        open_target(f"rspamd:127.0.0.1:{scanner}")
        open_target(f"rspamd:127.0.0.1:{controller}").score([mail("minutes"), mail("pills", 1)])
        assert stored(folder) == 0
        rspamc(scanner, mail("minutes"))
        assert stored(folder) > 0


def ok(**reply):
    body = json.dumps({"score": 1.0, **reply}).encode()
    return b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)


def after_the_probe(pieces):
    return peer_servers.stand_in(lambda head, _: pieces if b"Settings:" in head else [ok()])


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"", "not rspamd's"),
        (ok()[:-3], "not rspamd's"),
        (ok(score=None), "no score"),
        (ok(action="soft reject"), "task_timeout"),
        (ok(time_real=8.01), "task_timeout"),
        (b"HTTP/1.1 503 Busy\r\n\r\n", "503"),
    ],
)
def test_a_fault_is_an_error_and_no_verdict(reply, cause):
    with after_the_probe([reply]) as (port, _):
        target = open_target(f"rspamd:127.0.0.1:{port}")
        assert math.isnan(target.score([GTUBE])[0])
    assert cause in target.last_error


def test_silence_times_out():
    done = threading.Event()
    with after_the_probe(done.wait(30) and b"" for _ in range(1)) as (port, _):
        target = open_target(f"rspamd:127.0.0.1:{port}", timeout=0.5)
        (score,) = target.score([GTUBE])
        done.set()
    assert math.isnan(score) and target.last_error == "no answer within 0.5 s"


def test_neither_a_proxy_nor_a_redirect_is_followed(monkeypatch):
    with peer_servers.stand_in(lambda *_: [ok()]) as (elsewhere, strayed):
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{elsewhere}")
        monkeypatch.setenv("no_proxy", "")
        moved = b"HTTP/1.1 307 Moved\r\nLocation: http://127.0.0.1:%d/\r\n\r\n" % elsewhere
        with after_the_probe([moved]) as (port, _):
            assert math.isnan(open_target(f"rspamd:127.0.0.1:{port}").score([GTUBE])[0])
    assert not strayed


def test_the_password_comes_from_the_environment(monkeypatch):
    def answer(head, _):
        return [ok() if b"Password: sesame\r\n" in head else b"HTTP/1.1 403 No\r\n\r\n"]

    with peer_servers.stand_in(answer) as (port, requests):
        with pytest.raises(InputError, match="SPAMWARD_RSPAMD_PASSWORD") as refusal:
            open_target(f"rspamd:http://me:sesame@127.0.0.1:{port}")
        assert "sesame" not in str(refusal.value)
        with pytest.raises(InputError, match="SPAMWARD_RSPAMD_PASSWORD"):
            open_target(f"rspamd:http://127.0.0.1:{port}")
        monkeypatch.setenv("SPAMWARD_RSPAMD_PASSWORD", "sesame")
        assert open_target(f"rspamd:http://127.0.0.1:{port}/rspamd/").score([GTUBE]) == [1]
    assert requests[-1][0].startswith(b"POST /rspamd/checkv2 ")


@pytest.mark.parametrize("url", ["", "localhost", "http://", "http://:11333", "ftp://a:1", "a:b"])
def test_there_is_no_default_address(url):
    with pytest.raises(InputError, match="has no address"):
        open_target(f"rspamd:{url}")
