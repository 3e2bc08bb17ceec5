"""Charsets, transfer encodings and header fields, sound and sloppy."""

import base64
import quopri

import pytest
from handmade import encoded_word, in_base64, mail, part, seen

from spamward.errors import InputError
from spamward.mail.message import parse

CHARSETS = [
    ("utf-8", "utf-8", "Żółta łódź czeka przy pomoście"),
    ("UTF8", "utf-8", "Příští týden máme zavřeno"),
    ("iso-8859-2", "iso8859_2", "Az új kulcsokat hétfőn hozzuk"),
    ("iso-8859-7", "iso8859_7", "Το δέμα φτάνει αύριο το πρωί"),
    ("iso-8859-8-i", "iso8859_8", "החבילה ממתינה בסניף הדואר"),
    ("iso-8859-15", "iso8859_15", "Le bœuf coûte 14 € le kilo"),
    ("koi8-r", "koi8_r", "Ключи лежат у соседки"),
    ("koi8-u", "koi8_u", "Потяг прибуває о шостій"),
    ("windows-1251", "cp1251", "Срещата е отложена за четвъртък"),
    ("windows-1256", "cp1256", "موعد التسليم صباح الخميس"),
    ("windows-874", "cp874", "พัสดุจะมาถึงพรุ่งนี้"),
    ("Shift_JIS", "shift_jis", "図書館は月曜日が休みです"),
    ("x-sjis", "shift_jis", "傘を受付に忘れました"),
    ("euc-jp", "euc_jp", "明日の練習は中止です"),
    ("iso-2022-jp", "iso2022_jp", "荷物は午後に届きます"),
    ("big5", "big5", "圖書館週末照常開放"),
    ("ks_c_5601-1987", "cp949", "회의는 수요일로 옮겼습니다"),
    # Senders name a charset and write in its superset.
    ("gb2312", "gbk", "請於週五前歸還鑰匙"),
    ("euc-kr", "cp949", "똠양꿍 주문이 접수되었습니다"),
    ("shift_jis", "cp932", "①番の窓口で髙橋がお待ちします"),
    ("iso-8859-1", "cp1252", "“Café” opens at nine – bring 5 €"),
    ("iso-8859-9", "cp1254", "“Çarşı” şubemiz taşındı"),
    ("tis-620", "cp874", "ร้านปิดวันจันทร์…"),
]


@pytest.mark.parametrize(("label", "codec", "text"), CHARSETS)
class TestDeclaredCharset:
    @pytest.mark.parametrize(
        ("encoding", "encode"),
        [
            ("8bit", bytes),
            ("base64", base64.encodebytes),
            ("quoted-printable", quopri.encodestring),
        ],
    )
    def test_body(self, label, codec, text, encoding, encode):
        raw = mail(
            encode(text.encode(codec)),
            f'Content-Type: text/plain; charset="{label}"',
            f"Content-Transfer-Encoding: {encoding}",
        )
        assert (parse(raw).text, parse(raw).text_disguises) == (text, 0)

    def test_encoded_subject(self, label, codec, text):
        assert parse(mail(subject=encoded_word(text.encode(codec), label))).subject == text

    def test_unencoded_subject_takes_the_charset_of_the_body(self, label, codec, text):
        raw = mail("ok", f"Content-Type: text/plain; charset={label}", subject=text.encode(codec))
        assert parse(raw).subject == text


@pytest.mark.parametrize(
    "parameter", ["", "; charset=us-ascii", '; charset=""', "; charset=x-none"]
)
def test_utf8_is_read_without_a_usable_label(parameter):
    text = "Færgen sejler først på søndag"
    assert seen(mail(text, f"Content-Type: text/plain{parameter}")) == text


@pytest.mark.parametrize("label", ["utf-8", "iso-2022-jp", "hex", "idna", "unicode_escape"])
def test_a_wrong_label_spares_the_ascii(label):
    body = "Room 12 is free. 部屋は空いています".encode("shift_jis")
    assert "Room 12 is free." in seen(mail(body, f"Content-Type: text/plain; charset={label}"))


@pytest.mark.parametrize(
    "meta",
    [
        '<meta charset="windows-1250">',
        '<meta http-equiv="Content-Type" content="text/html; charset=windows-1250">',
    ],
)
def test_a_charset_named_only_in_a_meta_tag(meta):
    page = f"<html><head>{meta}</head><body>Knižnica je počas sviatkov zatvorená</body></html>"
    raw = mail(page.encode("cp1250"), "Content-Type: text/html")
    assert seen(raw) == "Knižnica je počas sviatkov zatvorená"


def test_the_header_charset_beats_the_meta_tag():
    page = '<meta charset="iso-8859-1"><p>Mañana no hay clase'
    assert seen(mail(page, "Content-Type: text/html; charset=utf-8")) == "Mañana no hay clase"


def test_utf16_with_a_byte_order_mark():
    assert seen(in_base64("Grüße".encode("utf-16"), "text/plain; charset=utf-16")) == "Grüße"


@pytest.mark.parametrize("cut", range(1, 8))
def test_a_character_cut_between_encoded_words(cut):
    data = "배송 안내".encode()
    subject = f"{encoded_word(data[:cut], 'utf-8')}\n {encoded_word(data[cut:], 'UTF-8')}"
    assert parse(mail(subject=subject)).subject == "배송 안내"


def test_iso_2022_words_are_decoded_one_by_one():
    words = [encoded_word(each.encode("iso2022_jp"), "ISO-2022-JP") for each in ("秋の", "運動会")]
    assert parse(mail(subject="\n\t".join(words))).subject == "秋の運動会"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("=?iso-8859-1?q?Cr=E8me_br=FBl=E9e?=", "Crème brûlée"),
        ("Re: =?utf-8?Q?p=C3=A5?= lager", "Re: på lager"),
        ("=?iso-8859-1?Q?=E9t=E9?= =?utf-8?Q?_pass=C3=A9?=", "été passé"),
        ("=?utf-8*fi?Q?hyv=C3=A4?=", "hyvä"),
        ("=?utf-8?Q?two words?=", "two words"),
        ("=?utf-8?B?S2V5cw?=", "Keys"),
        ("=?no-such?Q?Keys?=", "Keys"),
        ("=?utf-8?Q?one=0D=0Atwo?=", "one two"),
        ("is 2+2 =? four", "is 2+2 =? four"),
        ("folded\n\tover  three\n lines", "folded over three lines"),
        ("", ""),
    ],
)
def test_subjects(written, read):
    assert parse(mail(subject=written)).subject == read


@pytest.mark.parametrize(
    ("written", "name", "address"),
    [
        ("Tomas Rey <Tomas@Example.COM>", "Tomas Rey", "tomas@example.com"),
        ('"Rey, Tomas" <tomas@example.com>', "Rey, Tomas", "tomas@example.com"),
        ("tomas@example.com", "", "tomas@example.com"),
        ("<tomas@example.com>", "", "tomas@example.com"),
        ("tomas@example.com (Tomas Rey)", "Tomas Rey", "tomas@example.com"),
        ("=?utf-8?Q?Tom=C3=A1s?=\n <tomas@example.com>", "Tomás", "tomas@example.com"),
        ('"<bank@example.org>" <x@example.net>', "<bank@example.org>", "x@example.net"),
        ("bank@example.org <x@example.net>", "bank@example.org", "x@example.net"),
        ("=?utf-8?Q?=3Cb=40example.org=3E?= <x@example.net>", "<b@example.org>", "x@example.net"),
        ("Night Porter", "Night Porter", ""),
    ],
)
def test_senders(written, name, address):
    read = parse(part("Hello", f"From: {written}"))
    assert read.sender_address == address
    assert read.sender_name.strip("<>") == name.strip("<>")


SENTENCE = "The choir meets in the side chapel."
ENCODED = base64.b64encode(SENTENCE.encode())


@pytest.mark.parametrize(
    "body",
    [
        ENCODED.rstrip(b"="),
        ENCODED + b"===",
        ENCODED[:9] + b" !\r\n" + ENCODED[9:],
        base64.b64encode(SENTENCE[:7].encode()) + b"\n" + base64.b64encode(SENTENCE[7:].encode()),
        ENCODED + b"\n\n-- \nchoir list, leave at any time\n",
        ENCODED + b"\n______________________\nchoir list\n",
    ],
    ids=["no padding", "more padding", "stray bytes", "joined runs", "signature", "footer"],
)
def test_sloppy_base64(body):
    text = seen(mail(body, "Content-Transfer-Encoding: base64"))
    assert text.startswith(SENTENCE)
    assert "\ufffd" not in text


@pytest.mark.parametrize("name", ["base64 ", "BASE64", '"base64"', "base64;", "\n base64"])
def test_sloppy_names_of_a_transfer_encoding(name):
    assert seen(mail(ENCODED, f"Content-Transfer-Encoding: {name}")) == SENTENCE


def test_sloppy_quoted_printable():
    raw = mail("caf=c3=a9 ter=\r\nrace, 2=x", "Content-Transfer-Encoding: Quoted-Printable")
    assert seen(raw) == "café terrace, 2=x"


@pytest.mark.parametrize(
    "raw",
    [
        b"\xef\xbb\xbfSubject: Boiler\r\nReceived: by mx.example.org\r\n\r\nIt is fixed.\r\n",
        b"From ines@example.org Mon Feb  9 08:15:00 2026\nSubject: Boiler\n\nIt is fixed.\n",
        b"SUBJECT:Boiler\n\nIt is fixed.",
        b"Subject: Boiler\nSubject: Another\n\nIt is fixed.",
        b"Subject: Boiler\nIt is fixed.\n",
        b"Subject: Boiler\nthis line lost its fold\nFrom: ines@example.org\n\nIt is fixed.",
    ],
    ids=["bom", "separator", "capitals", "repeated", "no blank line", "stray line"],
)
def test_header_blocks(raw):
    assert (parse(raw).subject, parse(raw).text) == ("Boiler", "It is fixed.")


@pytest.mark.parametrize("raw", [b"Just a line of text", b"\nJust a line of text"])
def test_text_without_headers_is_the_body(raw):
    assert parse(raw).text == "Just a line of text"


def test_verdicts_and_mailbox_labels_are_not_read():
    body = "X-Spam-Flag: YES appears in my log."
    marked = mail(
        body, "x-spam-flag: NO", "X-Spam-Status: No,\n\ttests=NONE", "X-Gmail-Labels: Spam"
    )
    assert parse(marked).text == body
    assert parse(marked).fields == parse(mail(body)).fields


def test_an_outlook_file_is_refused_by_name():
    with pytest.raises(InputError, match="Outlook"):
        parse(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600))
