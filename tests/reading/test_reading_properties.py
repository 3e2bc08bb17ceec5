"""What holds for any input."""

import base64
import csv
import gzip
import io
import quopri
import re

from handmade import SEPARATOR, encoded_word, flat, html_part, mail, multipart, part, seen
from hypothesis import example, given
from hypothesis import strategies as st

from spamward.mail import formats, mbox, padding
from spamward.mail.disguises import undo
from spamward.mail.message import parse, without_attachments


def joined(pieces, max_size=30):
    """Strings of `pieces`, which reach far more of a parser than random characters do."""
    return st.lists(st.sampled_from(pieces), max_size=max_size).map(pieces[0][:0].join)


MIME = joined(
    [
        *(b"\n", b"\n\n", b"\r\n", b" ", b"word", b"\xff\xfe", b"\0", b"=", b"QUJD", b'"', b"<"),
        *(b"--a\n", b"--a--\n", b"--b\n", b"From ", b"From: ", b"Subject: ", b"=?utf-8?b?", b"?="),
        b"Content-Type: multipart/mixed; boundary=a\n\n--a\n",
        b"Content-Type: multipart/alternative; boundary=b\n\n--b\n",
        b"Content-Type: message/rfc822\n",
        b"Content-Type: text/html; charset=utf-16\n",
        b"Content-Type: image/png; name*=x''%ff\n",
        b"Content-Disposition: attachment\n",
        b"Content-Transfer-Encoding: base64\n",
        b"Content-Transfer-Encoding: quoted-printable\n",
    ]
)
HTML = joined(
    "<p>|</p>|<table>|<td>|<svg>|<math>|<select>|<template>|<frameset>|<style>|</style>|<!--|-->"
    "|<a href=x>|<a href>|</a>|<body text=white>|<html hidden>|<b style='|<div style='|'>|{|}|*|p"
    "|display:none;|display:block;|display:inline;|color:|font-size:|rgb(|#fff|1e9|-|.|%|&#0;"
    "|&#xd800;|<?x?>|word| ".split("|")
)
DISGUISED = joined(
    [
        *"ab eoраеояжμαο𝐚Ａᴄⓐﬁéİکกか👩❤1.\n",
        *"\u200b\u200c\u200d\u202e\u202c\ufe0f\u0301\u0336\u0e49",
    ],
    12,
)
PROSE = joined(["the", " ", "é", "ñ", "5", "€", ",", ";", '"', "=", "\n", "?", "_", "鍵"])
BODY = joined([b"From ", b">", b"\n", b"\r\n", b"a 10:30", b"To: b", SEPARATOR])


def read_stream(name, data):
    return list(formats.read(name, io.BytesIO(data)))


@given(st.binary() | MIME | HTML.map(html_part) | st.text().map(html_part))
def test_any_bytes_are_read_as_text_that_can_be_printed(raw):
    read = parse(raw)
    assert "\n" not in read.subject + read.sender_name
    assert not re.search("[\ud800-\udfff\0]", read.subject + read.text + read.hidden_text)


@given(MIME)
def test_a_message_reads_the_same_without_its_attachments(raw):
    assert parse(without_attachments(raw)).text == parse(raw).text


@given(
    st.sampled_from(["a", "a.csv", "a.jsonl", "a.eml"]),
    st.sampled_from([b"", SEPARATOR, b"body,label\n", b'{"', b"PK\x03\x04", b"BZh", b"12\nTo:"]),
    st.binary() | MIME,
)
def test_any_file_gives_messages_or_errors(name, start, rest):
    for item in read_stream(name, start + rest):
        assert item.source.startswith(name)
        assert not (item.raw and item.error)


@given(
    PROSE,
    st.sampled_from([("base64", base64.encodebytes), ("quoted-printable", quopri.encodestring)]),
)
def test_a_transfer_encoding_changes_nothing(text, encoding):
    name, encode = encoding
    assert seen(mail(encode(text.encode()), f"Content-Transfer-Encoding: {name}")) == flat(text)


@given(PROSE, st.integers(1, 9))
def test_a_subject_may_be_cut_into_encoded_words_anywhere(text, size):
    data = text.encode()
    words = [encoded_word(data[at : at + size], "utf-8") for at in range(0, len(data), size)]
    assert parse(mail(subject="\n ".join(words))).subject == flat(text)


@given(st.lists(PROSE, min_size=1, max_size=5), st.sampled_from([b"\n", b"\r\n"]))
def test_nested_parts_are_read_in_order(texts, ending):
    raw = part("")
    for depth, text in enumerate(texts):
        raw = multipart("mixed", raw, part(text), boundary=f"b{depth}")
    assert seen(raw.replace(b"\n", ending)) == flat(" ".join(texts))


@given(st.lists(BODY, min_size=1, max_size=6), st.integers(1, 700))
def test_an_mbox_gives_back_its_messages_at_any_chunk_size(bodies, size):
    messages = [mail(body + b".\n") for body in bodies]
    data = b"".join(SEPARATOR + re.sub(rb"\n(>*From )", rb"\n>\1", raw) + b"\n" for raw in messages)
    assert list(mbox.split(data[at : at + size] for at in range(0, len(data), size))) == messages
    assert [item.raw for item in read_stream("a.gz", gzip.compress(data))] == messages


@given(st.lists(st.tuples(PROSE, PROSE), max_size=5), st.sampled_from(",;\t|"))
def test_a_csv_gives_back_its_rows(rows, separator):
    table = io.StringIO()
    writer = csv.writer(table, delimiter=separator)
    writer.writerows([("subject", "body", "label"), *((*row, "ham") for row in rows)])
    messages = [parse(item.raw) for item in read_stream("a.csv", table.getvalue().encode())]
    assert [(each.subject, flat(each.text)) for each in messages] == [
        (flat(subject), flat(body)) for subject, body in rows
    ]


@given(DISGUISED | st.text())
@example("a\u0440\u0301")
def test_undoing_twice_is_undoing_once(text):
    once, _ = undo(text)
    assert undo(once) == (once, 0)


@given(st.text("abcXYZ", min_size=2), joined(list("\u200b\u200c\u200d\u2060\ufeff\u00ad"), 3))
def test_invisible_characters_never_change_a_latin_word(word, gap):
    assert undo(gap.join(word))[0] == word


@given(st.text(st.characters(min_codepoint=0x410, max_codepoint=0x44F) | st.just(" ")))
def test_russian_beside_a_latin_word_is_never_respelt(words):
    text = f"Файл PDF {words}"
    assert undo(text) == (text, 0)


@given(st.lists(st.tuples(PROSE, st.integers(1, 3000)), max_size=8), st.integers(5000, 20_000))
def test_condensed_text_is_near_its_limit(runs, limit):
    text = "".join(words * times for words, times in runs)
    assert len(padding.condense(text, limit)) <= min(len(text) + len(text) // 1000, limit + 2500)
