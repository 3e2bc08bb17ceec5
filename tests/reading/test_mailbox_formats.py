"""Message files, mailboxes, folders and archives."""

import bz2
import gzip
import lzma
import os
from compression import zstd

import pytest
from handmade import SEPARATOR, emlx, mail, mbox, note, seen, subjects, tarred, write, zipped

from spamward.errors import InputError
from spamward.mail import sources
from spamward.mail.mbox import is_deleted

TWO = mbox(note("one"), note("two"))


FILES = {
    "mail.mbox": TWO,
    "no-ending": TWO,
    "crlf.mbox": TWO.replace(b"\n", b"\r\n"),
    "bom.mbox": b"\xef\xbb\xbf" + TWO,
    "blank-first.mbox": b"\n" + TWO,
    "no-blank-between.mbox": SEPARATOR + note("one") + SEPARATOR + note("two"),
    "thunderbird": TWO.replace(SEPARATOR, b"From - Mon Feb 09 08:15:00 2026\n"),
    "thunderbird-bare": TWO.replace(SEPARATOR, b"From \n"),
    "pipermail.txt": TWO.replace(b"From ines@", b"From ines at "),
    "mail.mbox.gz": gzip.compress(TWO),
    "mail.mbox.bz2": bz2.compress(TWO),
    "mail.mbox.xz": lzma.compress(TWO),
    "mail.mbox.zst": zstd.compress(TWO),
    "gzip-with-no-ending": gzip.compress(TWO),
    "mail.zip": zipped(
        {"a/1.eml": note("one"), "a/.DS_Store": b"x", "b.gz": gzip.compress(note("two"))}
    ),
    "mail.tar": tarred({"./1.eml": note("one"), "./2.emlx": emlx(note("two"))}),
    "mail.tgz": gzip.compress(tarred({"box": TWO})),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_two_messages(tmp_path, name):
    assert subjects(write(tmp_path, {name: FILES[name]}) / name) == ["one", "two"]
    assert subjects(tmp_path) == ["one", "two"]


def test_sources_name_each_message(tmp_path):
    write(tmp_path, {"a.eml": note("a"), "b.mbox": TWO, "c.zip": zipped({"in/d.eml": note("d")})})
    names = [os.path.relpath(item.source, tmp_path) for item in sources.read([tmp_path])]
    assert names == ["a.eml", "b.mbox#1", "b.mbox#2", os.path.join("c.zip", "in", "d.eml")]


def test_paths_are_read_in_the_order_given(tmp_path):
    write(tmp_path, {"a.eml": note("a"), "b.eml": note("b")})
    assert subjects(tmp_path / "b.eml", str(tmp_path / "a.eml")) == ["b", "a"]


def test_an_mbox_loses_one_level_of_quoting(tmp_path):
    write(tmp_path, {"box": mbox(mail(">From here go north.\n>>From Ana: agreed\n> From me\n"))})
    [item] = sources.read([tmp_path])
    assert seen(item.raw) == "From here go north. >From Ana: agreed > From me"


@pytest.mark.parametrize(
    "line", ["From now on we meet weekly.", "From 9:30 the hall is ours.", "From Ines"]
)
def test_an_unescaped_from_does_not_split_a_message(tmp_path, line):
    first = mail(f"Hello\n\n{line}\nBring a chair.\n")
    write(tmp_path, {"box": mbox(first, note("two"))})
    assert [item.raw for item in sources.read([tmp_path])] == [first, note("two")]


def test_a_message_file_is_never_split(tmp_path):
    write(tmp_path, {"quoting.eml": TWO, "box/cur/1:2,S": TWO})
    assert subjects(tmp_path) == ["one", "one"]


def test_emlx_counts_bytes_and_drops_the_property_list(tmp_path):
    raw = mail("Çay hazır — gel.\n")
    write(tmp_path, {"7.emlx": emlx(raw)})
    assert [item.raw for item in sources.read([tmp_path])] == [raw]


def test_a_maildir_is_read_without_tmp_and_server_files(tmp_path):
    files = {
        "cur/1.host:2,S": note("read"),
        "new/2.host": note("new"),
        "tmp/3.host": note("half written"),
        "dovecot-uidlist": "3 V1 N4",
        "subscriptions": "Lists",
        ".Lists/cur/4.host:2,": note("list"),
        ".Lists/new/5.host": note("newer list"),
        ".Lists/maildirfolder": "",
    }
    assert sorted(subjects(write(tmp_path, files))) == ["list", "new", "newer list", "read"]


def test_a_link_back_up_is_not_followed(tmp_path):
    write(tmp_path, {"in/a.eml": note("a")})
    (tmp_path / "in" / "loop").symlink_to(tmp_path)
    assert subjects(tmp_path) == ["a"]


UNREADABLE = {
    "empty.eml": (b"", "empty"),
    "note.msg": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "Outlook .msg"),
    "mail.pst": (b"!BDN" + bytes(600), "Outlook .pst"),
    "scan.pdf": (b"%PDF-1.7\n", "PDF"),
    "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(20), "binary"),
    "sheet.xlsx": (zipped({"[Content_Types].xml": "<Types/>"}), "CSV"),
    "cut.gz": (gzip.compress(TWO)[:30], "ended"),
    "cut.zip": (zipped({"box": TWO})[:40], "zip"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_file_is_reported_and_the_run_goes_on(tmp_path, name):
    content, reason = UNREADABLE[name]
    bad, good = sources.read([write(tmp_path, {name: content, "z.eml": note("z")})])
    assert bad.source.endswith(name)
    assert reason in bad.error
    assert (bad.raw, good.raw) == (b"", note("z"))


def test_a_missing_path_is_refused_before_anything_is_read(tmp_path):
    with pytest.raises(InputError, match="nowhere: no such file"):
        sources.read([tmp_path, tmp_path / "nowhere"])


def test_a_zip_inside_a_tar_file_is_refused_with_advice(tmp_path):
    write(tmp_path, {"a.tar": tarred({"a.zip": zipped({"box": TWO}), "z.eml": note("z")})})
    refused, read = subjects(tmp_path)
    assert "unpack it" in refused
    assert read == "z"


@pytest.mark.parametrize(
    ("raw", "deleted"),
    [
        (b"X-Mozilla-Status: 0009\r\n" + note("a"), True),
        (b"X-Account-Key: account2\nX-UIDL: 77\nX-Mozilla-Status: 100C\n" + note("a"), True),
        (b"X-Mozilla-Status: 0001\n" + note("a"), False),
        (note("a", "X-Mozilla-Status: 0009"), False),
    ],
    ids=["expunged", "expunged from POP", "read", "written by the sender"],
)
def test_thunderbird_marks_deleted_messages(raw, deleted):
    assert is_deleted(raw) is deleted


@pytest.mark.parametrize(
    ("name", "count"), [("inbox", 12), ("2026.mbox", 12), ("1700000000.M1.mx", 1), ("a:2,S", 1)]
)
def test_only_a_maildirs_file_in_a_folder_called_new_is_one_message(inbox, tmp_path, name, count):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / name).write_bytes(inbox.read_bytes())
    assert len(list(sources.read([tmp_path]))) == count
