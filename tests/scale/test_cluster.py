"""`scan` and `audit` on a real Dask scheduler and workers, each a process on loopback."""

import os
import signal
import sys
from contextlib import ExitStack, contextmanager
from threading import Lock

import pytest
from daemons import free_port, running
from serving import HAM, SPAM
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from spamward import Filter, SpamwardError
from spamward.audit import Plan, audit
from spamward.workers import cluster as cluster_module


class Cluster:
    def __init__(self, stack, folders):
        self._stack, self._folders, port = stack, folders, free_port()
        self.address, self.workers = f"tcp://127.0.0.1:{port}", []
        self.scheduler = self._start("Scheduler at", "scheduler", "--port", str(port))

    def _start(self, ready, kind, *flags):
        local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        command = [sys.executable, "-m", "dask", kind, *local, *flags]
        folder = self._folders.mktemp(kind)
        return self._stack.enter_context(running(folder, command, ready, as_root=True))

    def fill(self):
        self.workers = [each for each in self.workers if each.poll() is None]
        while len(self.workers) < 2:
            flags = self.address, "--nthreads", "1", "--no-nanny"
            self.workers.append(self._start("Registered to", "worker", *flags))
        return self


@contextmanager
def started(folders):
    with ExitStack() as stack:
        yield Cluster(stack, folders)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with started(tmp_path_factory) as running_cluster:
        yield running_cluster


@pytest.fixture
def cluster(shared):
    return shared.fill()


def kill(process):
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def test_workers_scan_with_our_corrections_settings_and_mail(cli, cluster, configure, sorted_mail):
    cli("learn", "--ham", sorted_mail / "spam" / "1.eml")
    configure("spam_threshold = 0.6")
    for form in ((), ("--json",)):
        arguments = "scan", sorted_mail, "-", *form
        remote = cli(*arguments, "--scheduler", cluster.address, stdin=SPAM)
        assert remote == cli(*arguments, stdin=SPAM) and remote.status == 0


@pytest.mark.parametrize("killed", [1, 2])
def test_a_scan_is_whole_when_workers_are_killed(cli, spawn, cluster, large_mbox, killed):
    process = spawn("scan", large_mbox, "--json", "--scheduler", cluster.address, bufsize=0)
    first = b""
    while len(first) < 200_000:
        first += process.stdout.read(1 << 16) or pytest.fail(process.stderr.read().decode())
    for worker in cluster.workers[:killed]:
        kill(worker)
    if killed == 2:
        cluster.fill()
    assert first + process.communicate(timeout=120)[0] == cli("scan", large_mbox, "--json").out
    assert process.returncode == 0


def test_an_audit_is_the_same_when_a_worker_is_killed(cluster, sorted_mail):
    @contextmanager
    def killing(doing, total):
        def advance(_):
            if doing == "attacking by spam-weights" and cluster.workers[0].poll() is None:
                kill(cluster.workers[0])

        yield advance

    mail = {"spam": sorted_mail / "spam", "ham": sorted_mail / "ham", "plan": Plan(curves=False)}
    remote, local = audit(**mail, scheduler=cluster.address, progress=killing), audit(**mail)
    assert (remote.trials, remote.filters) == (local.trials, local.filters)
    assert cluster.workers[0].poll() is not None


def test_the_users_filters_are_scored_by_workers(cluster):
    texts, here = [SPAM.decode(), HAM.decode()], os.getpid()
    pipeline = make_pipeline(CountVectorizer(), MultinomialNB()).fit(texts, ["spam", "ham"])
    mail = {"spam": SPAM, "ham": HAM, "plan": Plan(["word"], curves=False)}
    assert (
        audit(pipeline, **mail, scheduler=cluster.address).trials == audit(pipeline, **mail).trials
    )

    report = audit(lambda _: os.getpid() != here, **mail, scheduler=cluster.address)
    assert report.trials[0].caught_spam == 0 < max(each.caught_spam for each in report.trials)


def test_the_users_attacks_run_beside_a_cluster(cli, spawn, cluster, sorted_mail, tmp_path):
    (tmp_path / "own.py").write_text(
        "from spamward.audit import word_attack\n"
        "@word_attack('word')\n"
        "def backwards(word, kit): return word[::-1]\n"
    )
    flags = "audit", sorted_mail, "--load", tmp_path / "own.py", "--attacks", "backwards"
    remote = spawn(*flags, "--scheduler", cluster.address).communicate(timeout=120)
    assert b"backwards" in remote[0] and remote == spawn(*flags).communicate(timeout=120)


def test_what_workers_cannot_load_is_named(cli, cluster, sorted_mail, tmp_path, monkeypatch):
    (tmp_path / "only_here.py").write_text("def judge(text): return 0.5")
    monkeypatch.syspath_prepend(tmp_path)
    flags = "--target", "python:only_here:judge", "--scheduler", cluster.address
    run = cli("audit", sorted_mail, *flags)
    assert run.status == 1 and "a worker cannot import only_here" in run.err

    lock = Lock()
    with pytest.raises(SpamwardError, match="cannot be sent"):
        audit(lambda _: lock.locked(), spam=SPAM, ham=HAM, scheduler=cluster.address)
    monkeypatch.setattr(cluster_module, "__version__", "0.0.1")
    with pytest.raises(SpamwardError, match=r"not 0\.0\.1"):
        list(Filter().scan_many([HAM], scheduler=cluster.address))


@pytest.mark.parametrize("address", ["", "carrier://pigeon", "tcp://127.0.0.1:{}"])
def test_a_missing_scheduler_is_reported(cli, inbox, monkeypatch, address):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 0.5)
    run = cli("scan", inbox, "--scheduler", address.format(free_port()))
    assert run.status == 1 and "cannot reach a Dask scheduler" in run.err


def test_an_empty_or_lost_cluster_ends_the_run(
    cli, spawn, large_mbox, tmp_path_factory, monkeypatch
):
    monkeypatch.setattr(cluster_module, "_WORKER_SECONDS", 0.5)
    with started(tmp_path_factory) as own:
        assert "has no workers" in cli("scan", large_mbox, "--scheduler", own.address).err
        process = spawn("scan", large_mbox, "--scheduler", own.fill().address)
        process.stdout.readline()
        kill(own.scheduler)
        assert own.address.encode() in process.communicate(timeout=120)[1]
        assert process.returncode == 1
