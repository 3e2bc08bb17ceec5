"""The supervisor, and the limits that every door keeps."""

import os
import signal
from contextlib import ExitStack
from ipaddress import ip_network

import pytest
from serving import HAM, SPAM, until

from spamward import Filter
from spamward.serve.options import Options
from spamward.serve.service import Service

CHECK = b"CHECK SPAMC/1.5\r\nContent-length: %d\r\n\r\n%s" % (len(SPAM), SPAM)


def test_dead_workers_are_replaced(serve):
    server = serve()
    first = server.workers()
    for pid in first:
        os.kill(pid, signal.SIGKILL)
    until(lambda: len(set(server.workers()) - set(first)) == 2)
    assert b"Spam: True" in server.exchange("spamd", CHECK)
    assert "spamward_worker_restarts_total{} 2" in server.http("/metrics")[1]


def test_sigterm_finishes_the_mail_in_hand(serve):
    server = serve("--workers", 1)
    with server.connect("spamd") as client, server.connect("milter"):
        client.sendall(CHECK[:-20])
        server.http("/health")  # by now the worker has both connections
        os.killpg(server.process.pid, signal.SIGTERM)
        until(lambda: _is_closed(server))
        client.sendall(CHECK[-20:])
        assert b"Spam: True" in client.recv(999)
        assert server.process.wait(10) == 0


def _is_closed(server):
    try:
        server.connect("http").close()
    except ConnectionError:
        return True
    return False


def test_stalled_clients_are_dropped_and_block_nobody(serve):
    server = serve("--timeout", 1, "--workers", 1)
    starts = {"spamd": CHECK[:-9], "milter": b"\0\0\1\0B", "http": b"POST /api/scan HTTP/1.1\r\nHo"}
    with ExitStack() as stack:
        stalled = []
        for door, start in list(starts.items()) * 20:
            stalled.append(stack.enter_context(server.connect(door)))
            stalled[-1].sendall(start)
        assert b"Spam: True" in server.exchange("spamd", CHECK)
        assert [client.recv(99) for client in stalled] == [b""] * 60
    assert 'protocol="milter",cause="timeout"} 20' in server.http("/metrics")[1]


def test_a_new_model_is_taken_up_and_a_damaged_one_is_not(serve, cli, sorted_mail, tmp_path):
    model = tmp_path / "model"
    cli("train", sorted_mail, "--out", model)
    server = serve("--model", model)
    cli("train", "--spam", sorted_mail / "ham", "--ham", sorted_mail / "spam", "--out", model)
    expected = pytest.approx(Filter(model).scan(HAM).score)
    assert all(server.http("/api/scan", HAM)[1]["score"] == expected for _ in range(8))
    (model / "model.json").write_text("{")
    assert "error" not in server.http("/api/scan", HAM)[1]
    assert "damaged" in server.log.read_text()


@pytest.mark.parametrize(("door", "need"), [("--spamd", "--allow"), ("--http", "a token")])
def test_a_door_beyond_loopback_needs_its_guard(cli, door, need):
    run = cli("serve", door, "0.0.0.0:0")
    assert run.status == 1 and need in run.err


def test_only_this_host_and_the_allow_list_are_admitted():
    service = Service(Options(allow=(ip_network("192.0.2.0/24"),)))
    peers = "::1", "192.0.2.9", "::ffff:192.0.2.9", "198.51.100.1"
    assert [service.admits((peer, 1)) for peer in peers] == [True, True, True, False]


def test_the_log_holds_no_mail(server):
    server.exchange("spamd", CHECK)
    server.exchange("http", SPAM)
    log = server.log.read_text()
    assert "spamd: spam" in log and "Barrister" not in log and "beneficiary" not in log
