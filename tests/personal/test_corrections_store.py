import base64
import os
import random
import signal
import sqlite3
import stat
import subprocess
import sys
import zlib
from contextlib import closing

import pytest
from header_stacks import letter

from spamward import Filter, StoreError

# Runs `spamward learn`, and is killed just before the nth statement that starts with some words.
KILLED = """
import os, signal, sqlite3, sys
from spamward.cli.main import main

words, left, connect = sys.argv[1], int(sys.argv[2]), sqlite3.connect

def count(statement):
    global left
    left -= statement.startswith(words)
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def watched(*arguments, **options):
    db = connect(*arguments, **options)
    db.execute("PRAGMA cache_size = 1")  # so that an open transaction reaches the file
    db.set_trace_callback(count)
    return db

sqlite3.connect = watched
main(sys.argv[3:])
"""


@pytest.fixture
def sql(home):
    def execute(statement):
        with closing(sqlite3.connect(home / "corrections.sqlite")) as db, db:
            return db.execute(statement).fetchall()

    return execute


def test_only_the_owner_can_read_corrections(cli, sorted_mail, home):
    before = os.umask(0)
    try:
        cli("learn", sorted_mail)
    finally:
        os.umask(before)
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("words", "nth", "is_first_use", "kept"),
    [
        ("CREATE TABLE", 3, True, 0),
        ("INSERT INTO corrections", 6, False, 6),
        ("UPDATE revision", 1, False, 6),
        ("INSERT OR REPLACE INTO fitted", 1, False, 12),
    ],
)
def test_a_killed_learn_leaves_a_sound_store(
    cli, sql, sorted_mail, tmp_path, words, nth, is_first_use, kept
):
    if not is_first_use:
        cli("learn", "--ham", sorted_mail / "ham")
    killed = subprocess.run([sys.executable, "-c", KILLED, words, str(nth), "learn", sorted_mail])
    assert killed.returncode == -signal.SIGKILL
    assert sum(cli("status", "--json").record["corrections"].values()) == kept
    assert sql("PRAGMA integrity_check") == [("ok",)]
    assert cli("learn", sorted_mail, "--json").record["added"] == 12 - kept
    unharmed = Filter(home=tmp_path / "unharmed")
    unharmed.learn(spam=sorted_mail / "spam", ham=sorted_mail / "ham")
    assert list(Filter().scan_paths(sorted_mail)) == list(unharmed.scan_paths(sorted_mail))


def test_writers_at_once_lose_nothing_and_a_reader_is_served(spawn, sql, sorted_mail):
    rows = [b"".join(b'{"body": "Offer %d"}\n' % n for n in range(at, at + 600)) for at in (0, 300)]
    writers = [spawn("learn", "--spam", "-") for _ in rows]
    for writer, table in zip(writers, rows, strict=True):
        writer.stdin.write(table)
    for writer in writers:
        writer.stdin.close()
    while any(writer.poll() is None for writer in writers):
        assert Filter().scan(sorted_mail / "spam" / "1.eml").verdict == "spam"
    assert [(writer.returncode, writer.stderr.read()) for writer in writers] == [(0, b"")] * 2
    assert sql("SELECT count(*) FROM corrections") == [(900,)]
    cached = Filter().scan("Offer 1")
    sql("DELETE FROM fitted")
    assert Filter().scan("Offer 1") == cached


def test_a_correction_is_stored_as_its_message_less_attachments(sql):
    picture = base64.encodebytes(random.Random(0).randbytes(50_000)).decode()
    body = (
        "--b\n\nThe heron came back.\n--b\nContent-Type: image/png; name=heron.png\n"
        f"Content-Transfer-Encoding: base64\n\n{picture}--b--"
    )
    Filter().learn(ham=letter(["Content-Type: multipart/mixed; boundary=b"], body=body))
    stored = zlib.decompress(sql("SELECT message FROM corrections")[0][0])
    assert b"The heron came back." in stored and b"heron.png" in stored and len(stored) < 1000
    assert Filter().learn(ham=stored) == {"known": 1}


def test_a_forgotten_message_leaves_the_disk(sql, home):
    mine = letter(to="private.person@example.com")
    Filter().learn(sent=mine)
    traces = [sql("SELECT message FROM corrections")[0][0], b"private.person"]

    def on_disk():
        data = b"".join(path.read_bytes() for path in home.iterdir())
        return [trace in data for trace in traces]

    assert on_disk() == [True, True]
    Filter().learn(forget=mine)
    assert on_disk() == [False, False]


def test_a_damaged_message_in_the_store_is_named(sql):
    Filter().learn(spam=letter())
    sql("UPDATE corrections SET message = x'00'")
    sql("DELETE FROM fitted")
    sql("DELETE FROM encoded")
    with pytest.raises(StoreError, match=r"corrections\.sqlite"):
        Filter()


def test_a_file_that_is_no_store_is_left_alone(cli, home):
    home.mkdir()
    (home / "corrections.sqlite").write_text("notes " * 100)
    run = cli("learn", "--spam", "-", stdin=letter())
    assert run.status == 1 and "corrections.sqlite" in run.err
    assert (home / "corrections.sqlite").read_text() == "notes " * 100


def test_a_home_that_cannot_be_made_is_named(cli, home):
    home.write_text("a file")
    run = cli("learn", "--spam", "-", stdin=letter())
    assert run.status == 1 and str(home) in run.err


def test_a_fit_from_cached_features_is_that_of_a_fresh_store(sorted_mail, tmp_path, configure):
    paths = sorted(sorted_mail.glob("*/*.eml"))
    for path in paths:
        Filter().learn(ham=path)
    Filter().learn(spam=paths[:3], forget=paths[3])
    fresh = Filter(home=tmp_path / "fresh")
    fresh.learn(spam=paths[:3], ham=paths[4:])
    assert list(Filter().scan_many(paths)) == list(fresh.scan_many(paths))

    configure('trusted_servers = ["elsewhere.example"]')
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "settings.toml").write_text('trusted_servers = ["elsewhere.example"]')
    fresh = Filter(home=tmp_path / "other")
    fresh.learn(spam=paths[:3], ham=paths[4:])
    assert list(Filter().scan_many(paths)) == list(fresh.scan_many(paths))
