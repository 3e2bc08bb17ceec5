"""The labels that mail programs and the published corpora give their messages."""

import bz2
import gzip

import pytest
from handmade import emlx, encoded_word, labelled, mbox, note, seen, tarred, write, zipped

from spamward.mail import sources


def takeout(subject, gmail_labels):
    return f"X-GM-THRID: 1820\nX-Gmail-Labels: {gmail_labels}\n".encode() + note(subject)


ALL_MAIL = mbox(
    takeout("kept", "Inbox,Opened"), takeout("junk", "Spam,Unread"), takeout("mine", "Sent")
).replace(b"\n", b"\r\n")
ALL_MAIL_LABELS = {"kept": "ham", "junk": "spam", "mine": "sent"}

LAYOUTS = {
    "Enron-Spam": (
        {
            "enron1/Summary.txt": "Legitimate\n- Total number: 1 emails",
            "enron1/ham/0001.2001-03-02.rey.ham.txt": "Subject: meter\r\nreading attached .\r\n",
            "enron1/spam/0002.2004-05-06.GP.spam.txt": "Subject: meds\r\nlow prices !\r\n",
        },
        {"meter": "ham", "meds": "spam"},
    ),
    "SpamAssassin": (
        {
            "easy_ham_2/00001.1a2b": mbox(note("easy")),
            "hard_ham/00002.3c4d": note("hard"),
            "spam_2/00003.5e6f": mbox(note("junk")),
            "spam_2/cmds": "mv 00003 00003.5e6f\n",
            "20030228_spam.tar.bz2": bz2.compress(tarred({"spam/00004.7a": note("packed")})),
        },
        {"easy": "ham", "hard": "ham", "junk": "spam", "packed": "spam"},
    ),
    "TREC 2007": (
        {
            "trec/README": "About this corpus",
            "trec/data/inmail.1": mbox(note("junk")),
            "trec/data/inmail.2": mbox(note("kept")),
            "trec/full/index": "spam ../data/inmail.1\nham ../data/inmail.2\n",
            "trec/partial/index": "Spam ../data/inmail.1\n",
        },
        {"junk": "spam", "kept": "ham"},
    ),
    "TREC 2006": (
        {
            "trec/full/index": "ham ../data/000/000\r\nspam ../data/000/001\r\n",
            "trec/data/000/000": note("kept"),
            "trec/data/000/001": note("junk"),
        },
        {"junk": "spam", "kept": "ham"},
    ),
    "Takeout": (
        {
            "Takeout/archive_browser.html": "<html>",
            "Takeout/Mail/All mail Including Spam and Trash.mbox": ALL_MAIL,
        },
        ALL_MAIL_LABELS,
    ),
    "Thunderbird": (
        {
            "Local Folders/Inbox": mbox(note("kept")),
            "Local Folders/Inbox.msf": "// <!-- <mdb:mork:z v='1.4'/> -->",
            "Local Folders/Inbox.sbd/Club": mbox(note("filed")),
            "Local Folders/Junk": mbox(note("junk"), note("more junk")),
            "Local Folders/Sent": mbox(note("mine")),
            "Local Folders/Trash": mbox(note("binned")),
            "Local Folders/msgFilterRules.dat": 'version="9"',
        },
        {**ALL_MAIL_LABELS, "filed": "ham", "more junk": "spam", "binned": None},
    ),
    "Apple Mail": (
        {
            "INBOX.mbox/Info.plist": "<plist/>",
            "INBOX.mbox/4F2A/Data/1/Messages/12.partial.emlx": emlx(note("kept")),
            "INBOX.mbox/4F2A/Data/1/Attachments/12/2/notes.txt": "Attached notes",
            "Junk.mbox/mbox": mbox(note("junk")),
            "Junk.mbox/table_of_contents": bytes(20),
            "Sent Messages.mbox/mbox": mbox(note("mine")),
        },
        ALL_MAIL_LABELS,
    ),
    "Maildir++": (
        {
            "Maildir/cur/1770000001.a.host:2,S": note("kept"),
            "Maildir/new/1770000002.a.host": note("fresh"),
            "Maildir/tmp/1770000003.a.host": note("half written"),
            "Maildir/dovecot.index": bytes(20),
            "Maildir/.INBOX.Junk/cur/1770000004.a.host:2,": note("junk"),
            "Maildir/.Sent/cur/1770000005.a.host:2,S": note("mine"),
            "Maildir/.Trash/cur/1770000006.a.host:2,S": note("binned"),
        },
        {**ALL_MAIL_LABELS, "fresh": "ham", "binned": None},
    ),
}
PACKINGS = {
    "folder": lambda files: {f"mail/{name}": content for name, content in files.items()},
    "zip": lambda files: {"mail": zipped(files)},
    "tgz": lambda files: {"mail": gzip.compress(tarred(files))},
}


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(tmp_path, layout, packing):
    files, expected = LAYOUTS[layout]
    assert labelled(write(tmp_path, PACKINGS[packing](files)) / "mail") == expected


def test_an_enron_file_keeps_its_first_line_of_text(tmp_path):
    items = sources.read([write(tmp_path, LAYOUTS["Enron-Spam"][0])])
    assert [seen(item.raw) for item in items] == ["reading attached .", "low prices !"]


def test_trec_is_read_in_the_order_of_its_index_and_within_its_folder(tmp_path):
    index = "ham ../data/inmail.2\nspam ../data/../../secret\nspam ../data/inmail.10\n"
    files = {"data/inmail.10": note("ten"), "data/inmail.2": note("two"), "full/index": index}
    write(tmp_path, {"secret": note("secret")})
    assert list(labelled(write(tmp_path / "trec", files))) == ["two", "ten"]


@pytest.mark.parametrize(
    ("folder", "label"),
    [
        ("Junk E-mail", "spam"),
        ("[Gmail].Spam", "spam"),
        ("spam-2026", "spam"),
        ("Courrier indésirable", "spam"),
        ("Courrier inde\u0301sirable", "spam"),
        (".Courrier ind&AOk-sirable", "spam"),
        ("Спам", "spam"),
        ("not_spam", "ham"),
        ("Posteingang", "ham"),
        ("spam/ham", "ham"),
        ("Inbox/Deleted Items", None),
        ("Sent Items", "sent"),
        ("spamward", None),
        ("Birmingham", None),
        ("R&D-notes", None),
    ],
)
def test_folder_names(tmp_path, folder, label):
    assert labelled(write(tmp_path, {f"{folder}/1.eml": note("a")})) == {"a": label}


def test_neither_folders_above_the_path_nor_a_message_name_give_a_label(tmp_path):
    write(tmp_path, {"spam/saved/junk.eml": note("a")})
    assert labelled(tmp_path / "spam" / "saved") == {"a": None}


@pytest.mark.parametrize(
    ("gmail_labels", "label"),
    [
        ("Archived,Category Promotions", "ham"),
        ("Opened,Category Updates,\n Spam", "spam"),
        ("Trash,Spam", "spam"),
        ("Trash,Inbox", None),
        ("Drafts", None),
        ("Inbox,Spam reports", "ham"),
        ('Inbox,"Eggs, spam"', "ham"),
        ("Gesendet,Geöffnet", "sent"),
        (encoded_word("迷惑メール,未読".encode(), "UTF-8"), "spam"),
    ],
)
def test_gmail_labels(tmp_path, gmail_labels, label):
    assert labelled(write(tmp_path, {"all.mbox": mbox(takeout("a", gmail_labels))})) == {"a": label}


def test_a_sender_cannot_write_a_gmail_label(tmp_path):
    write(tmp_path, {"Junk": mbox(note("a", "X-Gmail-Labels: Inbox"))})
    assert labelled(tmp_path) == {"a": "spam"}


def test_a_given_label_beats_the_folder(tmp_path):
    assert labelled(write(tmp_path, {"Inbox/1.eml": note("a")}), "spam") == {"a": "spam"}


@pytest.mark.parametrize(
    ("given", "expected"), [("ham", {"kept": "ham", "mine": "sent"}), ("spam", {"junk": "spam"})]
)
def test_a_given_label_picks_from_a_mixed_file(tmp_path, given, expected):
    assert labelled(write(tmp_path, {"all.mbox": ALL_MAIL}) / "all.mbox", given) == expected


def test_a_given_label_corrects_a_file_that_wholly_disagrees(tmp_path):
    write(tmp_path, {"rescued.mbox": mbox(takeout("a", "Spam"))})
    assert labelled(tmp_path / "rescued.mbox", "ham") == {"a": "ham"}
