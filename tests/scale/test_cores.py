"""Work that is shared among this machine's cores."""

import multiprocessing
import os
import signal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from serving import HAM, SPAM, until

from spamward import Filter, InputError, topics
from spamward.mail import inputs
from spamward.workers import Workers, forked


@pytest.fixture
def at_once(monkeypatch):
    """Even the first task goes to a worker."""
    monkeypatch.setattr(forked, "_SECONDS_ALONE", 0)


def children(process):
    return list(
        map(int, Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split())
    )


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("command", ["scan", "show", "eval", "topics label"])
def test_workers_print_what_one_process_does(cli, at_once, sorted_mail, tmp_path, command, form):
    (tmp_path / "spam").mkdir()
    (tmp_path / "spam" / "empty.eml").touch()
    (tmp_path / "spam" / "bulky.eml").write_bytes(SPAM + b"\n" * 3_000_000)
    cli("learn", "--ham", sorted_mail / "spam" / "1.eml")
    arguments = *command.split(), sorted_mail, tmp_path / "spam", sorted_mail, *form
    alone = cli(*arguments, "--workers", 1)
    assert cli(*arguments, "--workers", 3) == alone
    assert alone.status == 0 and "empty.eml" in alone.err


def test_an_audit_is_the_same_with_workers(cli, at_once, sorted_mail):
    def audited(*flags):
        record = cli("audit", sorted_mail, "--json", "--no-curves", *flags).record
        return record["trials"], record["filters"]

    for budget in ((), ("--budget", 1500)):
        assert audited("--workers", 2, *budget) == audited("--workers", 1, *budget)


def test_python_programs_choose_their_workers(large_mbox):
    judge = Filter()
    assert list(judge.scan_paths(large_mbox, workers=2)) == list(judge.scan_paths(large_mbox))
    with pytest.raises(InputError, match="1 or more"):
        list(judge.scan_many([HAM], workers=0))


def test_tasks_leave_this_process_unless_they_stay_and_few_are_read_ahead(at_once):
    taken = []
    tasks = (taken.append(at) or at for at in range(200))
    results = Workers(2).map(lambda at: (at, os.getpid()), tasks, stays=lambda at: at % 5 == 0)
    for expected, (at, pid) in enumerate(results):
        assert at == expected and len(taken) <= at + 7
        assert (pid == os.getpid()) == (at % 5 == 0)
    assert len(taken) == 200


@pytest.fixture(scope="module")
def judged(inbox):
    judge = Filter(personal=False)
    return judge, [(item, judge.scan_batch([item])[0]) for item in inputs.items(inbox)]


@given(st.lists(st.integers(0, 11), min_size=1, max_size=128))
def test_a_result_does_not_depend_on_its_batch(judged, picks):
    judge, alone = judged
    items, results = zip(*(alone[at] for at in picks), strict=True)
    assert judge.scan_batch(items) == list(results)


@pytest.mark.parametrize("ending", ["kill", "interrupt", "close"])
def test_no_worker_outlives_its_command(spawn, large_mbox, ending):
    process = spawn("scan", large_mbox, "--json", "--workers", 2, start_new_session=True)
    until(lambda: process.stdout.read1() and len(children(process)) == 2)
    workers = children(process)
    if ending == "kill":
        process.kill()
    elif ending == "interrupt":
        os.killpg(process.pid, signal.SIGINT)
    else:
        process.stdout.close()
    assert process.communicate(timeout=30)[1] == b""
    assert process.returncode == {"kill": -9, "interrupt": 130, "close": 0}[ending]
    until(lambda: all(map(has_ended, workers)))


def test_a_killed_worker_is_reported(spawn, large_mbox):
    process = spawn("scan", large_mbox, "--json", "--workers", 2)
    until(lambda: process.stdout.read1() and len(children(process)) == 2)
    os.kill(children(process)[0], signal.SIGKILL)
    assert b"a worker was killed" in process.communicate(timeout=30)[1]
    assert process.returncode == 1


def test_a_scan_goes_on_alone_where_processes_are_forbidden(cli, at_once, inbox, monkeypatch):
    real, allowed = os.fork, iter([True])

    def fork():
        if not next(allowed, False):
            raise BlockingIOError
        return real()

    monkeypatch.setattr(os, "fork", fork)
    assert cli("scan", inbox, "--workers", 2) == cli("scan", inbox, "--workers", 1)
    until(lambda: not multiprocessing.active_children())


def test_workers_leave_standard_input_alone(cli, spawn, large_mbox):
    with large_mbox.open("rb") as mail:
        printed, _ = spawn("show", "--json", "--workers", 2, stdin=mail).communicate(timeout=60)
    assert printed == cli("show", "--json", "--workers", 1, stdin=large_mbox.read_bytes()).out


def test_topics_of_another_method_are_not_forked(cli, inbox, tmp_path):
    topics.fit(inbox, {"a": ["account"], "b": ["meeting"]}, "tfidf").save(tmp_path)
    assert Filter().suitable(Workers(4)).processes == 4
    assert Filter(topics=tmp_path).suitable(Workers(4)).processes == 1
