"""`spamward show --json`, run as a user runs it."""

import gzip
import json
import subprocess
import sys

from handmade import html_part, mbox, note, write


def show(*paths, stdin=b""):
    command = [sys.executable, "-m", "spamward", "show", "--json", *paths]
    done = subprocess.run(command, input=stdin, capture_output=True, check=False)
    return done, [json.loads(line) for line in done.stdout.splitlines()]


def test_a_record_holds_what_the_filter_reads():
    page = '<p hidden>quince jam</p><p>Cl\u0430im <a href="https://example.net/a">𝐇𝐞𝐫𝐞</a>'
    _, [record] = show(stdin=b"From: Desk <desk@example.net>\nSubject: Prize\n" + html_part(page))
    [link] = record["links"]
    assert link["target"] == "https://example.net/a"
    assert [record[name] for name in ("source", "subject", "sender", "text", "hidden_text")] == [
        "-",
        "Prize",
        "Desk <desk@example.net>",
        "Claim Here",
        "quince jam",
    ]


def test_a_compressed_mbox_on_standard_input():
    _, records = show("-", stdin=gzip.compress(mbox(note("one"), note("two"))))
    assert [(each["source"], each["subject"]) for each in records] == [
        ("-#1", "one"),
        ("-#2", "two"),
    ]


def test_an_unreadable_message_keeps_its_place_in_the_output(tmp_path):
    done, records = show(write(tmp_path, {"a.eml": note("a"), "b.eml": b"", "c.eml": note("c")}))
    assert [each.get("error") or each["subject"] for each in records] == ["a", "empty", "c"]
    assert done.returncode == 0
    assert b"b.eml: empty" in done.stderr
