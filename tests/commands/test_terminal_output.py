import fcntl
import json
import os
import re
import signal
import struct
import termios
import unicodedata
from contextlib import suppress

import pytest

CONTROLS = "\x1b]0;title\x07\x1b[2J\x9b31m\x08\u202e"
RIGGED = f"""\
From: "Prize{CONTROLS}" <a{CONTROLS}@b{CONTROLS}.example>
Subject: =?utf-8?q?Won=1B[2J=0D=0AX-Injected:_yes=00?= {CONTROLS}
X-Mailer: {CONTROLS}
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html; charset=utf-8

<a href="http://x{CONTROLS}.example/&#27;">Claim {CONTROLS}</a><p hidden>quiet {CONTROLS}</p>
--b
Content-Type: application/x{CONTROLS}; name="{CONTROLS}.exe"

MZ
--b--
""".encode()
STYLE = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def on_terminal(spawn, monkeypatch):
    """Run a command on a terminal 60 columns wide, and return its status and what it showed."""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def run(*arguments):
        screen, device = os.openpty()
        fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
        process = spawn(*arguments, stdin=device, stdout=device, stderr=device)
        os.close(device)
        shown = b""
        with open(screen, "rb", buffering=0) as stream, suppress(OSError):  # raised at the end
            while chunk := stream.read(4096):
                shown += chunk
        return process.wait(), shown.decode()

    return run


@pytest.mark.parametrize("options", [[], ["--json"]])
@pytest.mark.parametrize("command", ["scan", "show", "eval"])
def test_control_characters_are_never_printed(cli, tmp_path, configure, command, options):
    folder = tmp_path / "ham"
    folder.mkdir()
    (folder / "\x1b[2J\x9b.eml").write_bytes(RIGGED)
    (folder / "\x1b[2J\x9b.pdf").write_bytes(b"%PDF-1.7\n")
    configure('block = [".example"]' if command == "eval" else "")  # eval lists what is misfiled
    run = cli(command, folder, *options)
    assert run.status == 0 and "Won" in run.text and ".pdf" in run.err
    printed = (run.text + run.err).replace("\n", "")
    assert not [each for each in printed if unicodedata.category(each) == "Cc"]
    assert options or "\u202e" not in printed


def test_escaped_json_still_holds_the_true_text(cli, tmp_path):
    path = tmp_path / "\x9bé.eml"
    path.write_bytes(RIGGED)
    assert cli("scan", path, "--json").record["source"] == str(path)


def test_control_characters_never_reach_a_header(cli):
    cli("learn", "--spam", "-", stdin=RIGGED)  # so that the reasons quote the rigged fields
    added = cli("filter", stdin=RIGGED).out.removesuffix(RIGGED)
    assert b"X-Spam-Report" in added
    assert re.fullmatch(rb"(?:(?:X-Spam-\w+:| )[ -~]*\n)+", added)


def test_a_terminal_gets_colour_and_lines_that_fit(on_terminal, inbox):
    status, shown = on_terminal("scan", inbox)
    assert status == 0 and STYLE.search(shown) and "…" in shown
    assert max(map(len, STYLE.sub("", shown).splitlines())) == 60


def test_no_color_is_obeyed(on_terminal, inbox, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    _, shown = on_terminal("scan", inbox)
    assert "12 messages" in shown and "\x1b" not in shown


def test_long_work_shows_progress_and_gives_the_cursor_back(on_terminal, sorted_mail):
    status, shown = on_terminal("learn", sorted_mail)
    assert status == 0 and "learning" in shown and "12 learned" in shown
    assert shown.rfind("\x1b[?25h") > shown.rfind("\x1b[?25l")


@pytest.mark.parametrize(("command", "expected"), [("scan", 1), ("filter", 2)])
def test_a_command_does_not_wait_for_typed_mail(on_terminal, command, expected):
    status, shown = on_terminal(command)
    assert status == expected and "message" in shown


def test_a_terminal_that_lacks_a_letter_gets_a_stand_in(spawn, sorted_mail, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    out, err = spawn("show", sorted_mail / "ham" / "4.eml").communicate()
    assert b"freundlichen Gr??en" in out and not err


@pytest.mark.parametrize("command", [["scan"], ["scan", "--json"], ["show"]])
def test_a_reader_that_stops_early_ends_the_run_quietly(spawn, inbox, command):
    process = spawn(*command, *[inbox] * 100)
    assert process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_results_come_before_the_input_ends_and_an_interrupt_is_quiet(spawn, inbox):
    process = spawn(
        "scan", "--json", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    process.stdin.write(inbox.read_bytes())
    process.stdin.flush()
    assert json.loads(process.stdout.readline())["source"] == "-#1"
    process.send_signal(signal.SIGINT)
    assert (process.stderr.read(), process.wait()) == (b"", 130)
