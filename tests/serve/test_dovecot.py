"""`spamward imap`, and the Sieve recipe, on a real Dovecot."""

import grp
import imaplib
import os
import pwd
import ssl
import subprocess
from contextlib import suppress
from datetime import datetime
from itertools import count
from types import SimpleNamespace

import pytest
import trustme
from daemons import free_port, private_folder, program, recipes, running
from imapclient import IMAPClient
from serving import HAM, SPAM, until

_CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = /dev/stderr
protocols = imap
ssl_cert = <{folder}/server.pem
ssl_key = <{folder}/server.pem
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
default_internal_user = {user}
default_login_user = {user}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:~/mail
mail_fsync = never
mailbox_idle_check_interval = 1s
passdb {{
  driver = static
  args = password=secret
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Unwanted {{
    special_use = \\Junk
    auto = create
  }}
  mailbox Trash {{
    special_use = \\Trash
    auto = create
  }}
  mailbox Kept {{
    auto = create
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    address = 127.0.0.1
    port = {plain}
  }}
  inet_listener imaps {{
    address = 127.0.0.1
    port = {port}
  }}
}}
"""
_users = count()


@pytest.fixture(scope="module")
def dovecot():
    executable, authority = program("dovecot"), trustme.CA()
    account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
    names = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name}
    with private_folder() as folder:
        found = SimpleNamespace(folder=folder, port=free_port(), plain=free_port())
        authority.cert_pem.write_to_path(folder / "ca.pem")
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
            folder / "server.pem"
        )
        (folder / "dovecot.conf").write_text(_CONFIG.format(**vars(found), **names))
        with running(folder, [executable, "-F", "-c", folder / "dovecot.conf"], "starting up"):
            yield found


class Person:
    """One account, as its owner's mail program sees it."""

    def __init__(self, dovecot, cli):
        self._cli, self.name, trusted = cli, f"user{next(_users)}", dovecot.folder / "ca.pem"
        self.arguments = (
            "imap",
            f"127.0.0.1:{dovecot.port}",
            "--user",
            self.name,
            "--ca-file",
            trusted,
        )
        self._port, self._context = dovecot.port, ssl.create_default_context(cafile=trusted)
        self.connect()

    def connect(self):
        self.client = IMAPClient("127.0.0.1", self._port, ssl_context=self._context)
        self.client.login(self.name, "secret")

    def receive(self, name, raw, folder="INBOX", flags=(), when=None):
        self.client.append(folder, f"Message-ID: <{name}>\n".encode() + raw, flags, when)

    def holds(self, folder="INBOX", *criteria):
        self.client.select_folder(folder, readonly=True)
        found = self.client.fetch(self.client.search(list(criteria) or "ALL"), "ENVELOPE")
        return sorted(each[b"ENVELOPE"].message_id.decode().strip("<>") for each in found.values())

    def move(self, name, source, target):
        self.client.select_folder(source)
        self.client.move(self.client.search(["HEADER", "Message-ID", f"<{name}>"]), target)

    def sort(self, *flags):
        run = self._cli(*self.arguments, *flags)
        assert run.status == 0, run.err
        return run.text

    def learned(self):
        counts = self._cli("status", "--json").record["corrections"]
        return counts.get("spam", 0), counts.get("ham", 0)


@pytest.fixture
def people(dovecot, cli, monkeypatch):
    monkeypatch.setenv("SPAMWARD_IMAP_SECRET", "secret")
    made = []

    def new():
        made.append(person := Person(dovecot, cli))
        person.receive("spam", SPAM)
        person.receive("ham", HAM)
        return person

    yield new
    for person in made:
        person.client.logout()


@pytest.fixture
def me(people):
    return people()


@pytest.fixture(params=["MOVE", "UIDPLUS alone"])
def moves(request, monkeypatch):
    has = IMAPClient.has_capability
    if request.param != "MOVE":
        monkeypatch.setattr(IMAPClient, "has_capability", lambda s, c: c != "MOVE" and has(s, c))


def test_it_shows_first_and_then_moves_only_unread_spam(me, moves):
    for flag in ("Seen", "Flagged", "Deleted"):
        me.receive(flag, SPAM, flags=[f"\\{flag}"])
    assert "would move: URGENT" in me.sort() and not me.holds("Unwanted")
    assert "moved: URGENT" in me.sort("--apply")
    assert me.holds("Unwanted", "UNSEEN") == ["spam"]
    assert me.holds() == ["Deleted", "Flagged", "Seen", "ham"] and me.holds("INBOX", "SEEN") == [
        "Seen"
    ]
    assert me.sort("--apply") == "Nothing to do.\n" and me.learned() == (0, 0)


@pytest.mark.parametrize(
    ("target", "learned"), [("INBOX", (0, 1)), ("Kept", (0, 1)), ("Trash", (0, 0))]
)
def test_a_move_out_of_junk_teaches_unless_it_is_to_the_trash(me, target, learned):
    me.sort("--apply")
    me.move("spam", "Unwanted", target)
    me.sort()
    assert me.learned() == (0, 0)
    me.sort("--apply")
    assert me.learned() == learned and "spam" in me.holds(target)


def test_sorting_goes_on_while_the_database_is_down_and_lessons_wait(me, configure):
    me.sort("--apply")
    me.move("spam", "Unwanted", "INBOX")
    me.receive("second", SPAM)
    configure(f'database = "postgresql://127.0.0.1:{free_port()}/mail"')
    assert "learned" not in me.sort("--apply").lower()
    assert me.holds("Unwanted") == ["second"]
    configure("")
    me.sort("--apply")
    assert me.learned() == (0, 1)


def test_a_rescued_message_is_never_junked_again(me, configure):
    configure("block = ['lawchambers.example']")
    me.sort("--apply")
    me.move("spam", "Unwanted", "INBOX")
    me.sort("--apply")
    me.sort("--apply", "--all")
    assert me.holds() == ["ham", "spam"]


def test_the_users_moves_into_junk_teach_and_the_servers_do_not(me):
    me.receive("old", HAM + b"old", "Kept", when=datetime(2020, 1, 1))
    me.sort("--apply")
    me.receive("filtered", SPAM, "Unwanted")
    me.move("ham", "INBOX", "Unwanted")
    me.move("old", "Kept", "Unwanted")
    me.sort("--apply")
    assert me.learned() == (2, 0)


def test_undo_returns_our_moves_alone_and_teaches_nothing(me, moves):
    me.receive("filtered", SPAM, "Unwanted")
    me.sort("--apply")
    me.sort("--undo", "--apply")
    me.sort("--apply")
    assert (me.holds(), me.holds("Unwanted"), me.learned()) == (
        ["ham", "spam"],
        ["filtered"],
        (0, 0),
    )


def test_renumbering_moves_and_teaches_nothing(me, dovecot):
    me.sort("--apply")
    before = me.client.folder_status("INBOX", "UIDVALIDITY")
    me.client.logout()
    mail = dovecot.folder / me.name / "mail"
    for folder in (mail, mail / ".Unwanted"):
        for path in (folder / "dovecot-uidlist", *folder.glob("dovecot.*index*")):
            path.unlink()
    me.connect()
    assert me.client.folder_status("INBOX", "UIDVALIDITY") != before
    assert me.sort("--apply") == "Nothing to do.\n"
    assert (me.holds(), me.holds("Unwanted"), me.learned()) == (["ham"], ["spam"], (0, 0))


class Killed(BaseException):
    pass


@pytest.mark.parametrize("flags", [(), ("--undo",)])
def test_a_run_killed_after_any_command_loses_and_doubles_nothing(
    people, moves, monkeypatch, flags
):
    complete, left = imaplib.IMAP4._command_complete, [-1]

    def dying(*arguments):
        reply = complete(*arguments)
        left[0] -= 1
        if not left[0]:
            raise Killed
        return reply

    monkeypatch.setattr(imaplib.IMAP4, "_command_complete", dying)
    for point in count(3):
        me = people()
        if flags:
            me.sort("--apply")
        left[0] = point
        with suppress(Killed):
            me.sort("--apply", *flags)
        has_ended, left[0] = left[0] > 0, -1
        me.sort("--apply", *flags)
        me.sort("--apply")
        expected = (["ham", "spam"], []) if flags else (["ham"], ["spam"])
        assert (me.holds(), me.holds("Unwanted")) == expected and me.learned() == (0, 0)
        if has_ended:
            break
    assert point > 10


def test_watching_sorts_new_mail_and_reconnects(me, dovecot, spawn):
    watcher = spawn(*me.arguments, "--apply", "--watch")
    until(lambda: me.holds("Unwanted") == ["spam"])
    me.receive("second", SPAM)
    until(lambda: len(me.holds("Unwanted")) == 2)
    me.client.logout()
    subprocess.run(
        [program("doveadm"), "-c", dovecot.folder / "dovecot.conf", "kick", me.name],
        capture_output=True,
    )
    assert b"connecting again" in watcher.stderr.readline()
    me.connect()
    me.receive("third", SPAM)
    until(lambda: len(me.holds("Unwanted")) == 3)


def test_starttls_and_oauth2(me, dovecot, cli):
    run = cli("imap", f"127.0.0.1:{dovecot.plain}", *me.arguments[2:], "--starttls", "--oauth2")
    assert run.status == 0 and "would move" in run.text


def test_an_unverified_server_and_a_wrong_password_are_refused(me, cli, tmp_path):
    assert "cannot verify" in cli(*me.arguments[:4]).err
    (tmp_path / "secret").write_text("not this\n")
    run = cli(*me.arguments, "--secret-file", tmp_path / "secret")
    assert run.status == 1 and "refused the login" in run.err and "not this" not in run.err


@pytest.mark.parametrize(("raw", "folder"), [(SPAM, "Junk"), (HAM, "INBOX")], ids=["spam", "ham"])
def test_the_sieve_rule_files_what_was_marked(me, dovecot, cli, raw, folder):
    home = dovecot.folder / me.name
    (home / ".dovecot.sieve").write_text(recipes("delivery.md", "sieve")[0])
    marked = cli("filter", stdin=b"Message-ID: <new>\n" + raw).out
    command = [program("dovecot-lda"), "-c", dovecot.folder / "dovecot.conf", "-d", me.name]
    subprocess.run([*command, "-o", "mail_plugins=sieve"], input=marked, check=True)
    assert "new" in me.holds(folder)
