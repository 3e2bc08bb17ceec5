"""Which parts of a message are shown, and which are attachments."""

import pytest
from handmade import html_part, in_base64, mail, multipart, part, seen

from spamward.mail.message import parse, without_attachments

PLAIN = part("plain words", "Content-Type: text/plain")
RICH = html_part("<p>rich words</p>")
PDF = in_base64(
    b"%PDF-1.7 " * 40, "application/pdf", "Content-Disposition: attachment; filename=a.pdf"
)
PICTURE = in_base64(b"GIF89a" * 40, 'image/gif; name="logo.gif"')
SOUND = multipart("mixed", PLAIN, part("more words"))

STRUCTURES = {
    "html is the shown alternative": (multipart("alternative", PLAIN, RICH), "rich words"),
    "html that comes first": (multipart("alternative", RICH, PLAIN), "rich words"),
    "empty html": (multipart("alternative", PLAIN, html_part(" \n")), "plain words"),
    "calendar alternative": (
        multipart("alternative", PLAIN, part("BEGIN:VCALENDAR", "Content-Type: text/calendar")),
        "plain words",
    ),
    "html with pictures": (
        multipart("alternative", PLAIN, multipart("related", RICH, PICTURE, boundary="in")),
        "rich words",
    ),
    "mixed parts in order": (multipart("mixed", PLAIN, PDF, RICH), "plain words rich words"),
    "footer after alternatives": (
        multipart("mixed", multipart("alternative", PLAIN, RICH, boundary="in"), part("footer")),
        "rich words footer",
    ),
    "inner boundary starts as the outer": (
        multipart("mixed", multipart("alternative", PLAIN, RICH, boundary="edge2"), part("footer")),
        "rich words footer",
    ),
    "inner boundary equals the outer": (
        multipart("mixed", multipart("alternative", PLAIN, RICH), part("footer")),
        "rich words footer",
    ),
    "inner container never closed": (
        multipart(
            "mixed",
            multipart("alternative", PLAIN, RICH, boundary="in").removesuffix(b"--in--\n"),
            part("footer"),
        ),
        "rich words footer",
    ),
    "preamble and epilogue": (
        SOUND.replace(b"\n\n", b"\n\nThis is MIME.\n", 1) + b"the end",
        "plain words more words",
    ),
    "no closing boundary": (SOUND.removesuffix(b"--edge--\n"), "plain words more words"),
    "crlf": (SOUND.replace(b"\n", b"\r\n"), "plain words more words"),
    "space after a boundary": (SOUND.replace(b"edge\n", b"edge \t\n"), "plain words more words"),
    "unquoted boundary": (SOUND.replace(b'"edge"', b"edge"), "plain words more words"),
    "boundary in pieces": (
        SOUND.replace(b'boundary="edge"', b'\n boundary*0="ed";\n boundary*1="ge"'),
        "plain words more words",
    ),
    "boundary that never comes": (
        part("lone words", "Content-Type: multipart/mixed; boundary=x"),
        "lone words",
    ),
    "no boundary declared": (part("lone words", "Content-Type: multipart/mixed"), "lone words"),
    "type without a subtype": (part("lone words", "Content-Type: text"), "lone words"),
    "dashes in the text": (multipart("mixed", part("a\n--edgeways\n-- \nb")), "a --edgeways -- b"),
    "attached text beside a body": (
        multipart("mixed", PLAIN, part("log lines", "Content-Disposition: attachment")),
        "plain words",
    ),
    "attached page and no body": (
        multipart("mixed", part(" "), b"Content-Disposition: attachment\n" + RICH),
        "rich words",
    ),
}


@pytest.mark.parametrize(("raw", "text"), STRUCTURES.values(), ids=STRUCTURES)
def test_shown_text(raw, text):
    assert seen(raw) == text


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ('attachment; filename="rent 2026.pdf"', "rent 2026.pdf"),
        ("attachment; filename*=utf-8''%C3%BCbersicht.pdf", "übersicht.pdf"),
        ("attachment;\n filename*0*=utf-8''re%C3%A7u;\n filename*1=\".pdf\"", "reçu.pdf"),
        ('inline; filename="=?utf-8?Q?kv=C3=ADto.pdf?="', "kvíto.pdf"),
        ("attachment", ""),
    ],
)
def test_attachment_names(field, name):
    attached = in_base64(b"%PDF", "Application/PDF", f"Content-Disposition: {field}")
    assert parse(multipart("mixed", PLAIN, attached)).attachments == [(name, "application/pdf")]


INNER = b"From: roofer@example.net\nSubject: Estimate\n" + multipart(
    "mixed", multipart("alternative", PLAIN, RICH, boundary="b"), PDF, boundary="a"
)


@pytest.mark.parametrize(
    "attached",
    [
        part(INNER, "Content-Type: message/rfc822"),
        part(INNER, "Content-Type: message/rfc822", "Content-Disposition: attachment"),
        part(INNER, "Content-Type: message/global"),
        part(part(INNER, "Content-Type: message/rfc822"), "Content-Type: message/rfc822"),
        in_base64(INNER, "message/rfc822"),
    ],
    ids=["inline", "attached", "global", "twice", "base64"],
)
def test_a_forward_adds_its_text_and_keeps_the_outer_headers(attached):
    outer = b"From: ines@example.org\nSubject: Fwd: roof\n"
    read = parse(outer + multipart("mixed", part("Is this fair?"), attached, part("Ines")))
    assert read.text.split() == "Is this fair? rich words Ines".split()
    assert (read.subject, read.sender_address) == ("Fwd: roof", "ines@example.org")
    assert [each.name for each in read.attachments] == ["a.pdf"]


def test_a_digest_holds_messages():
    raw = multipart("digest", part(mail("first post")), part(mail("second post")))
    assert "first post" in seen(raw)
    assert "second post" in seen(raw)


def test_dropping_attachments_leaves_the_reading_alone():
    raw = multipart("mixed", PLAIN, PDF, RICH, PICTURE)
    slim = without_attachments(raw)
    assert len(slim) < len(raw) / 2
    assert parse(slim) == parse(raw)


def test_the_parts_of_a_digest_are_messages_unless_they_say_otherwise():
    message = parse(
        b"Content-Type: multipart/digest; boundary=b\n\n"
        b"--b\nContent-Type: text/plain\n\nNote: contents\n"
        b"--b\n\nSubject: one\nContent-Transfer-Encoding: base64\n\nZmlyc3Q=\n"
        b"--b\n\nSubject: two\n\nNote: second\n--b--\n"
    )
    assert message.text.split() == ["Note:", "contents", "first", "Note:", "second"]


def test_lines_may_end_in_a_bare_carriage_return():
    raw = b"Subject: hello\nContent-Type: text/html\n\n<p>one\n<p>two"
    assert parse(raw.replace(b"\n", b"\r")) == parse(raw)
