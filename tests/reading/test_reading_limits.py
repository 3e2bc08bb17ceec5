"""What happens at and past each bound in `spamward.mail.limits`. Large bounds are lowered."""

import gzip

import pytest
from handmade import html_part, in_base64, mail, mbox, multipart, note, part, subjects, write

from spamward.errors import InputError
from spamward.mail import inputs, limits, sources
from spamward.mail.message import parse

PITCH = "claim your prize"


@pytest.fixture
def lower(monkeypatch):
    return lambda name, value: monkeypatch.setattr(limits, name, value)


def test_message_bytes(lower):
    raw = mail("x" * 1000)
    lower("MESSAGE_BYTES", len(raw))
    assert parse(raw).text == "x" * 1000
    with pytest.raises(InputError, match="larger than the limit"):
        parse(raw + b"x")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_oversized_message_is_reported_without_being_held(tmp_path, lower, pack):
    lower("MESSAGE_BYTES", 1000)
    huge = mail("x\n" * 1_000_000)
    write(tmp_path, {"a": pack(huge), "b": pack(mbox(note("one"), huge, note("two")))})
    items = list(sources.read([tmp_path]))
    assert max(len(item.raw) for item in items) < len(huge) / 4
    assert [each.message.subject or each.item.error[:11] for each in map(inputs.read, items)] == [
        "larger than",
        "one",
        "larger than",
        "two",
    ]


def test_header_bytes_keeps_both_ends_of_the_block():
    filler = "X-Filler: " + "x" * 990 + "\n"
    block = "From: a@example.net\n" + filler * (limits.HEADER_BYTES // 500) + "Subject: Prize\n"
    read = parse(f"{block}\n{PITCH}".encode())
    assert (read.sender_address, read.subject, read.text) == ("a@example.net", "Prize", PITCH)
    assert len(read.header_block) < limits.HEADER_BYTES + 10


def test_field_chars():
    long = "n" * 5 * limits.FIELD_CHARS
    fields = f"From: {long} <a@example.net>\nSubject: {' ' * len(long)}{long}\n".encode()
    read = parse(fields + html_part(f'<a href="https://example.net">{long}</a>'))
    assert read.subject == read.links[0].label == long[: limits.FIELD_CHARS]
    assert len(read.sender_name) <= limits.FIELD_CHARS
    assert read.sender_address == "a@example.net"


@pytest.mark.parametrize(
    "layer",
    ["Content-Type: multipart/mixed; boundary={0}\n\n--{0}\n", "Content-Type: message/rfc822\n\n"],
)
def test_ten_thousand_nested_parts_are_within_the_limits(layer):
    raw = "".join(layer.format(depth) for depth in range(10_000)).encode() + part(PITCH)
    assert (parse(raw).text, parse(raw).over_limit) == (PITCH, False)


@pytest.mark.parametrize(
    ("limit", "filler"), [("PARTS", [part("")] * 30), ("DASHED_LINES", [part("--x\n" * 30)])]
)
def test_past_a_limit_of_structure_the_rest_is_plain_text(lower, limit, filler):
    raw = multipart("mixed", *filler, part(PITCH))
    assert not parse(raw).over_limit
    lower(limit, 20)
    assert parse(raw).over_limit
    assert PITCH in parse(raw).text


def test_encoded_forwards():
    raw = part(PITCH)
    for _ in range(limits.ENCODED_FORWARDS):
        raw = in_base64(raw, "message/rfc822")
    assert (parse(raw).text, parse(raw).over_limit) == (PITCH, False)
    assert parse(in_base64(raw, "message/rfc822")).over_limit


@pytest.mark.parametrize("tag", ["<div>", "<b>", "<table><tr><td>"])
def test_ten_thousand_nested_tags_are_within_the_limits(tag):
    read = parse(html_part(tag * 10_000 + PITCH))
    assert (read.text, read.over_limit) == (PITCH, False)


PAGE = '<p hidden>filler</p><a href="https://example.net/a">claim</a> your &#112;rize'


@pytest.mark.parametrize(("limit", "value"), [("HTML_TAGS", 100), ("HTML_CHARS", 500)])
def test_past_a_limit_of_html_all_text_counts_as_seen(lower, limit, value):
    lower(limit, value)
    read = parse(html_part("<style>p{margin:0}</style>" + "<br>" * 200 + PAGE))
    assert (read.text.split(), read.over_limit) == (["filler", *PITCH.split()], True)
    assert [link.target for link in read.links] == ["https://example.net/a"]


@pytest.mark.parametrize("bulk", ["<!--{}-->", '<img src="data:image/png;base64,{}">'])
def test_comments_and_embedded_pictures_do_not_use_up_html_chars(lower, bulk):
    lower("HTML_CHARS", 500)
    read = parse(html_part(bulk.format("A" * 1000) + PAGE))
    assert (read.text, read.hidden_text, read.over_limit) == (PITCH, "filler", False)


def test_style_rules_that_hide_text_are_kept_first():
    rules = "".join(f".c{number}{{color:#222}}" for number in range(2 * limits.STYLE_RULES))
    read = parse(html_part(f"<style>{rules}.x{{display:none}}</style><p class=x>filler<p>{PITCH}"))
    assert (read.text, read.hidden_text) == (PITCH, "filler")


@pytest.mark.parametrize("filler", [" ", "\n", "x", "lorem ipsum dolor ", "\u200b", "天地玄黄"])
def test_repeated_padding_on_both_sides_hides_nothing(filler):
    padding = filler * (limits.TEXT_CHARS // len(filler) + 1)
    text = parse(mail(f"Hello {padding} {PITCH} {padding} bye")).text
    assert PITCH in text
    assert len(text) < limits.TEXT_CHARS


def test_text_chars_keeps_both_ends_of_varied_text():
    words = " ".join(f"w{number}" for number in range(limits.TEXT_CHARS // 3))
    text = parse(mail(f"Hello {words} {PITCH}")).text
    assert (text[:5], text[-len(PITCH) :]) == ("Hello", PITCH)
    assert len(text) < 1.01 * limits.TEXT_CHARS


def test_hidden_text_is_cut_at_text_chars(lower):
    lower("TEXT_CHARS", 100)
    read = parse(html_part(f"<p hidden>{'x' * 500}</p>{PITCH}"))
    assert (read.text, read.hidden_text) == (PITCH, "x" * 100)


@pytest.mark.parametrize("link", ["{} ", '<a href="{}">go</a>'])
def test_links(link):
    targets = [f"https://example.net/{number}" for number in range(limits.LINKS + 5)]
    read = parse(html_part("".join(map(link.format, targets))))
    assert [each.target for each in read.links] == targets[: limits.LINKS]


def test_archive_depth(tmp_path):
    packed = note("deep")
    for _ in range(limits.ARCHIVE_DEPTH):
        packed = gzip.compress(packed)
    assert subjects(write(tmp_path, {"a": packed, "b": gzip.compress(packed)})) == [
        "deep",
        f"error: packed more than {limits.ARCHIVE_DEPTH} levels deep",
    ]


def test_table_bytes(tmp_path, lower):
    lower("TABLE_BYTES", 100)
    [item] = sources.read([write(tmp_path, {"a.csv.gz": gzip.compress(b"body\n" * 100)})])
    assert "split it" in item.error
