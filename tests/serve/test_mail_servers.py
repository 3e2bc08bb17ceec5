"""The recipes in the docs, on real Postfix and Exim that relay nowhere."""

import mailbox
import os
import pwd
import signal
import smtplib
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from daemons import free_port, private_folder, program, recipes, running
from serving import HAM, SPAM, until

from spamward import Filter

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="mail servers need root")
FORGED = b"X-Spam-Flag: YES\nx-spam-flag: YES\n"
_MAIN = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = /dev/stdout
myhostname = mx.example.org
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination =
alias_maps =
default_transport = error
relay_transport = error
smtpd_peername_lookup = no
in_flow_delay = 0
virtual_mailbox_domains = example.org
virtual_mailbox_base = {folder}
virtual_mailbox_maps = static:mail/
virtual_uid_maps = static:{user.pw_uid}
virtual_gid_maps = static:{user.pw_gid}
"""
_MASTER = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
anvil unix - - n - 1 anvil
error unix - - n - - error
virtual unix - n n - - virtual
postlog unix-dgram n - n - 1 postlogd
"""
_EXIM = """
primary_hostname = mx.example.org
spool_directory = {folder}/spool
log_file_path = {folder}/spool/%slog
keep_environment =
exim_user = root
acl_smtp_rcpt = accept
acl_smtp_data = data
{main}
begin acl
data:
{acl}
accept
begin routers
all:
  driver = accept
  transport = box
begin transports
box:
  driver = appendfile
  directory = {folder}/mail
  maildir_format
  user = nobody
"""


@pytest.fixture
def folder():
    with private_folder() as made:
        made.chmod(0o755)
        mailbox.Maildir(made / "mail")
        for path in (made / "mail", *(made / "mail").iterdir()):
            os.chown(path, *pwd.getpwnam("nobody")[2:4])
        yield made


def delivered(folder, count):
    until(lambda: len(os.listdir(folder / "mail/new")) >= count, 120)
    return list(mailbox.Maildir(folder / "mail"))


@contextmanager
def postfix(folder, milter):
    """Yields a function that sends messages on one connection."""
    port, (recipe,) = free_port(), recipes("servers.md", "postfix")
    for name in ("queue", "conf"):
        (folder / name).mkdir()
    main = _MAIN.format(folder=folder, user=pwd.getpwnam("nobody"))
    (folder / "conf/main.cf").write_text(main + recipe.replace("7831", str(milter)))
    (folder / "conf/master.cf").write_text(_MASTER.format(port=port))
    for path in (folder / "conf").iterdir():
        os.utime(path, (0, 0))  # Postfix waits for files that have only just been written

    def send(*messages):
        with smtplib.SMTP("127.0.0.1", port, "client.example", 60) as client:
            for raw in messages:
                client.sendmail("", "me@example.org", raw.replace(b"\n", b"\r\n"))

    command = [program("postfix"), "-c", folder / "conf"]
    with running(folder, [*command, "start-fg"], "daemon started", as_root=True):
        try:
            yield send
        finally:
            subprocess.run([*command, "abort"], capture_output=True)


def test_postfix_tags_mail_and_drops_forged_verdicts(server, folder):
    large = b"Subject: large\n\n" + b"padding\n" * 200_000
    with postfix(folder, server.ports["milter"]) as send:
        send(SPAM, FORGED + HAM, large)
        found = {each["X-Spam-Verdict"]: each for each in delivered(folder, 3)}
    assert found["spam"]["X-Spam-Flag"] == "YES" and "X-Spam-Flag" not in found["ham"]
    assert found["unscanned"].get_payload().count("padding") == 200_000
    for each in (found["spam"], found["ham"]):
        assert each["X-Spam-Probability"] == f"{Filter().scan(each).score:.4f}"


def test_postfix_rejects_when_told_and_delivers_when_spamward_is_down(serve, folder):
    server = serve("--reject")
    with postfix(folder, server.ports["milter"]) as send:
        with pytest.raises(smtplib.SMTPDataError, match="looks like spam"):
            send(SPAM)
        send(HAM)
        server.process.terminate()
        server.process.wait()
        send(SPAM)
        assert {each["X-Spam-Verdict"] for each in delivered(folder, 2)} == {"ham", None}


def test_2000_messages_are_each_delivered_once_though_a_worker_is_killed(serve, folder):
    server = serve()
    messages = [b"X-Number: %d\n%s" % (at, (HAM, SPAM)[at % 2]) for at in range(2000)]
    with postfix(folder, server.ports["milter"]) as send, ThreadPoolExecutor(4) as senders:
        sent = senders.map(lambda at: send(*messages[at : at + 20]), range(0, 2000, 20))
        until(lambda: len(os.listdir(folder / "mail/new")) >= 1000, 120)
        os.kill(server.workers()[0], signal.SIGKILL)
        list(sent)
        found = delivered(folder, 2000)
    assert Counter(int(each["X-Number"]) for each in found) == Counter(range(2000))
    assert sum("X-Spam-Verdict" in each for each in found) >= 1900


def test_exims_spam_condition_tags_and_delivers_when_spamward_is_down(server, folder):
    (main,), (acl,) = recipes("servers.md", "exim"), recipes("servers.md", "exim-acl")

    def send(raw, port):
        text = _EXIM.format(folder=folder, main=main.replace("7830", str(port)), acl=acl)
        (folder / "exim.conf").write_text(text)
        session = b"HELO client.example\nMAIL FROM:<>\nRCPT TO:<me@example.org>\nDATA\n%s.\nQUIT\n"
        command = [program("exim4"), "-C", folder / "exim.conf", "-bs", "-odi"]
        done = subprocess.run(
            command, input=(session % raw).replace(b"\n", b"\r\n"), capture_output=True
        )
        assert b"250 OK id=" in done.stdout, done

    send(b"X-Number: 0\n" + SPAM, server.ports["spamd"])
    send(b"X-Number: 1\n" + FORGED + HAM, server.ports["spamd"])
    send(b"X-Number: 2\n" + HAM, free_port())
    spam, *wanted = sorted(delivered(folder, 3), key=lambda each: each["X-Number"])
    assert spam["X-Spam-Flag"] == "YES" and float(spam["X-Spam-Score"]) >= 5
    assert [each["X-Spam-Flag"] for each in wanted] == [None, None]
