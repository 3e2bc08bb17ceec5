"""Mailboxes and pages that are easily misread."""

import pytest
from handmade import html_part, labelled, mbox, note, subjects, write

from spamward.mail.message import parse


def test_mail_that_thunderbird_has_deleted_is_skipped(tmp_path):
    gone = b"X-Mozilla-Status: 0009\n" + note("gone")
    write(tmp_path, {"Inbox": mbox(gone, note("kept")), "Junk": mbox(gone), "Trash": b""})
    assert subjects(tmp_path) == ["kept"]


def test_an_unknown_label_cell_does_not_take_the_name_of_its_file(tmp_path):
    write(tmp_path, {"spam.csv": "subject,body,label\na,x,ham\nb,x,wanted\n"})
    assert labelled(tmp_path) == {"a": "ham", "b": None}


@pytest.mark.parametrize("name", ["C# list/spam/1.eml", "Junk.mbx"])
def test_unusual_paths_keep_their_label(tmp_path, name):
    assert labelled(write(tmp_path, {name: note("a")})) == {"a": "spam"}


def test_a_link_is_read_as_a_browser_shows_it():
    page = '<a href="ht\ntps://example.net/">b\u0430nk.example</a>'
    assert parse(html_part(page)).links == [("bank.example", "https://example.net/")]


@pytest.mark.parametrize("style", ["color:hsl(0,0%,100%)", "clip-path:inset(100%)"])
def test_rarer_ways_to_hide_text(style):
    assert parse(html_part(f'<p style="{style}">quince')).hidden_text == "quince"
