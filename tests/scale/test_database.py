"""Hosts that share corrections through a real PostgreSQL. A host is a home of its own."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count

import psycopg
import pytest
from daemons import free_port, private_folder, program, running, unprivileged
from serving import HAM, SPAM, serving, until

from spamward import Filter, StoreError

PASSWORD = "hunter2-s3cret"
SENT = b"From: me@example.org\nTo: ana@example.org, b\xe9\x00b@example.org\nSubject: hi\n\nHello"


class Postgres:
    def __init__(self, folder):
        self._folder, self._port, self._names, self._stack = (
            folder,
            free_port(),
            count(),
            ExitStack(),
        )
        (folder / "password").write_text(PASSWORD)
        flags = "--no-sync", "--locale=C", "-Uward", "-Ascram-sha-256", "--pwfile=password", "data"
        command = program("initdb"), *flags
        subprocess.run(command, cwd=folder, check=True, capture_output=True, **unprivileged(folder))

    def start(self):
        flags = "-Ddata", f"-p{self._port}", "-h127.0.0.1", f"-k{self._folder}", "-F"
        daemon = running(self._folder, [program("postgres"), *flags], "ready to accept")
        self.process = self._stack.enter_context(daemon)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()
        self._stack.close()

    @contextmanager
    def down(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    def url(self, name="postgres"):
        return f"postgresql://ward:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def new_database(self):
        execute(self.url(), f"CREATE DATABASE {(name := f'mail{next(self._names)}')}")
        return self.url(name)


def execute(url, statement):
    with psycopg.connect(url, autocommit=True) as db:
        db.execute(statement)


@pytest.fixture(scope="module")
def postgres():
    with private_folder() as folder:
        server = Postgres(folder)
        server.start()
        yield server
        server.stop()


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def host(tmp_path, url):
    def make(name):
        home = tmp_path / name / "spamward-home"
        home.mkdir(parents=True, exist_ok=True)
        (home / "settings.toml").write_text(f'database = "{url}"')
        return home

    return make


def test_hosts_learn_exactly_as_one_file_does(host, tmp_path):
    first, second, alone = Filter(home=host("a")), Filter(home=host("b")), Filter(home=tmp_path)
    steps = (
        {"spam": HAM},
        {"spam": HAM},
        {"sent": SENT},
        {"ham": [HAM, SPAM]},
        {"forget": [HAM, HAM]},
    )
    for step in steps:
        assert first.learn(**step) == alone.learn(**step)
        second.reload()
        assert first.scan(HAM) == second.scan(HAM) == alone.scan(HAM)
        assert second.store().correspondents() == alone.store().correspondents()
        first, second = second, first


def test_hosts_that_start_and_learn_at_once_count_a_message_once(host):
    mail = [b"Subject: note %d\n\nwords" % at for at in range(30)]
    filters = [Filter(home=host(name)) for name in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda each: each.learn(spam=mail), filters))
    assert sum(each["added"] for each in outcomes) == 30
    assert all(each.store().counts()["spam"] == 30 for each in filters)


def test_with_the_database_down_scans_keep_the_corrections(cli, configure, postgres, url, host):
    Filter(home=host("other")).learn(ham=SPAM)
    configure(f'database = "{url}"')
    before = cli("scan", "--json", stdin=SPAM).record
    with postgres.down():
        assert cli("scan", "--json", stdin=SPAM).record == before
        assert b"X-Spam-Verdict: ham" in cli("filter", stdin=SPAM).out
        assert Filter(home=host("new")).scan(SPAM).verdict == "spam"
        refused = cli("learn", "--spam", "-", stdin=HAM)
        assert refused.status == 1 and "cannot use the corrections in postgresql://" in refused.err
    assert cli("learn", "--spam", "-", "--json", stdin=HAM).record["added"] == 1


def test_a_database_that_hangs_is_not_waited_for_again(postgres, host, caplog):
    Filter(home=host("a")).learn(ham=SPAM)
    os.kill(postgres.process.pid, signal.SIGSTOP)
    try:
        assert [Filter(home=host("a")).scan(SPAM).verdict for _ in range(3)] == ["ham"] * 3
    finally:
        os.kill(postgres.process.pid, signal.SIGCONT)
    assert caplog.text.count("timeout") == 1


def test_a_database_that_connects_and_never_answers_holds_up_no_mail(host, url, monkeypatch):
    Filter(home=host("a")).learn(ham=SPAM)
    monkeypatch.setattr("spamward.engine.stores.postgres._ANSWER_SECONDS", 0.2)
    with psycopg.connect(url) as db:
        db.execute("LOCK spamward_owners")
        assert Filter(home=host("a")).scan(SPAM).verdict == "ham"


def test_servers_share_each_users_corrections_through_an_outage(postgres, host):
    def verdict(server, user=""):
        return server.http(f"/api/scan?user={user}", SPAM)[1]["verdict"]

    with serving(host("a").parent) as first, serving(host("b").parent) as second:
        assert first.http("/api/learn?label=ham&user=ana", SPAM)[0] == 200
        assert verdict(first, "ana") == "ham"
        until(lambda: verdict(second, "ana") == "ham")
        with postgres.down():
            until(lambda: "last copy" in second.log.read_text())
            assert [verdict(second, user) for user in ("ana", "bo", "")] == ["ham", "spam", "spam"]
            assert second.http("/api/learn?label=ham", SPAM)[0] >= 500
            with serving(host("a").parent) as restarted:
                assert verdict(restarted, "ana") == "ham"
        assert second.http("/api/learn?label=ham", SPAM)[0] == 200
        until(lambda: verdict(first, "bo") == "ham")
        assert PASSWORD not in second.log.read_text()


def test_corrections_move_to_the_database_and_back(cli, configure, home, url, host, tmp_path):
    Filter().learn(spam=HAM, sent=SENT)
    with serving(tmp_path) as server:
        server.http("/api/learn?label=ham&user=ana", SPAM)
    expected = Filter().scan(HAM)

    configure(f'database = "{url}"')
    assert "once you import" in cli("status").text
    assert cli("corrections", "import", home).text == "3 imported\n"
    assert cli("corrections", "import", home).text == "3 already known\n"
    assert Filter(home=host("other")).scan(HAM) == expected

    back = tmp_path / "back" / "spamward-home"
    assert cli("corrections", "export", back, "--json").record["added"] == 3
    assert Filter(home=back).scan(HAM) == expected
    with serving(back.parent) as server:
        assert server.http("/api/scan?user=ana", SPAM)[1]["verdict"] == "ham"
    assert not any(each.stat().st_mode & 0o077 for each in tmp_path.rglob("*.sqlite"))


def test_the_later_correction_wins_an_import(cli, tmp_path):
    Filter(home=tmp_path / "other").learn(spam=HAM)
    Filter().learn(ham=[HAM, SPAM])
    Filter(home=tmp_path / "other").learn(spam=SPAM)
    assert (
        cli("corrections", "import", tmp_path / "other").text == "1 relabelled, 1 already known\n"
    )
    assert [Filter().scan(raw).verdict for raw in (HAM, SPAM)] == ["ham", "spam"]


def test_a_wrong_folder_is_refused(cli, home, inbox, tmp_path):
    assert "no corrections in use" in cli("corrections", "export", tmp_path / "out").err
    Filter().learn(spam=SPAM)
    for folder, cause in (
        (home, "very"),
        (inbox, "is a file"),
        (tmp_path / "out", "no corrections"),
    ):
        run = cli("corrections", "import", folder)
        assert run.status == 1 and cause in run.err


def test_hosts_follow_a_restored_database_and_refuse_a_later_format(host, url):
    judge = Filter(home=host("a"))
    judge.learn(ham=SPAM)
    execute(url, "DELETE FROM spamward_owners")
    Filter(home=host("b")).learn(spam=HAM)
    judge.reload()
    assert judge.store().counts() == {"spam": 1, "ham": 0, "sent": 0}
    execute(url, "UPDATE spamward_format SET version = 2")
    with pytest.raises(StoreError, match="upgrade spamward"):
        judge.learn(spam=SPAM)


@pytest.mark.parametrize("typed", ["", "x", "@x", "/x", "%x", " x"])
def test_the_password_is_never_shown(cli, configure, url, typed, caplog):
    configure(f'database = "{url.replace("-s3cret", typed + "-s3cret")}"')
    runs = cli("status"), cli("status", "--json"), cli("learn", "--spam", "-", stdin=SPAM)
    assert runs[2].status == bool(typed)
    assert not any(part in f"{runs}{caplog.text}" for part in PASSWORD.split("-"))
