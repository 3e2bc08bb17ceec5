"""Disguises are undone and counted. Honest spelling is neither changed nor counted."""

import unicodedata

import pytest
from handmade import html_part, mail

from spamward.mail.disguises import undo
from spamward.mail.message import parse

DISGUISED = [
    ("Ver\u200bify your wal\u2060let", "Verify your wallet"),
    ("Ver\u200cify your wal\u200dlet", "Verify your wallet"),
    ("bo\ufeffn\u034fu\U000e0041s", "bonus"),
    ("bo\x01nus", "bonus"),
    ("Your \u202eeciovni\u202c is due", "Your invoice is due"),
    ("𝐉𝐚𝐜𝐤𝐩𝐨𝐭 𝘵𝘰𝘥𝘢𝘺 𝟱𝟬𝟬", "Jackpot today 500"),
    ("𝓛𝓸𝓪𝓷 𝕠𝕗𝕗𝕖𝕣", "Loan offer"),
    ("Ｃａｓｉｎｏ night", "Casino night"),
    ("ⓦⓘⓝ 🄲🄰🅂🄷", "win CASH"),
    ("🅱\ufe0f🅾\ufe0f🅰\ufe0f🆃", "BOAT"),
    ("🅿🆁🅸🆉🅴", "PRIZE"),
    ("ᴄʜᴇᴀᴘ ᴘɪʟʟꜱ", "cheap pills"),
    ("Your p\u0430ssw\u043erd expires", "Your password expires"),
    ("\u0391cc\u03bfunt locked", "Account locked"),
    ("Please \u0440\u0430\u0443 today", "Please pay today"),
    ("f\u0336r\u0336e\u0336e\u0336 m\u0332o\u0332n\u0332e\u0332y\u0332", "free money"),
    ("w\u0489i\u0e49n\u064bner", "winner"),
    ("Быстрый кp\u0065дит для вас", "Быстрый кредит для вас"),
    ("easy\u3164money\u2800now", "easy money now"),
    ("Ваш вы\u200bигрыш", "Ваш выигрыш"),
]
HONEST = [
    "Отправили 12шт по накладной, фото в ZIP-архиве",
    "А у нас в офисе сор и роса, купите iPhone",
    "Дякуємо, її посилка вже у відділенні",
    "Ваша пошиљка је стигла",
    "Поставьте ударе\u0301ние",
    "Сәлеметсіз бе, тапсырысыңыз дайын",
    "Ο λογαριασμός σας είναι έτοιμος και το PDF επισυνάπτεται",
    "نامه\u200cها را دیروز فرستادم و منتظر می\u200cمانم",
    "مَرْحَبًا بِكُمْ",
    "שָׁלוֹם לְכֻלָּם",
    "ขอบคุณที่สั่งซื้อ น้ำดื่มจะส่งพรุ่งนี้",
    "आपका ऑर्डर कल पहुँचेगा, क्\u200dया ठीक है",
    "Đơn hàng của bạn đã được gửi",
    "Ẹ káàárọ\u0300, ọjọ\u0301 dára",
    "Işık ılık, İzmir'de buluşalım",
    "Ça coûte très cher à Noël, señor Åström",
    "ご注文の品は3日後に届きます。A棟へどうぞ",
    "您的iPhone已发货，请注意查收",
    "A 5 μm filter, 10 kΩ, angle α, 20 m² at 30 °C",
    "TNFα and NF-κB at 3 μmol",
    "Lunch with Вера Орехова on Friday",
    "ВСЕ О НАС: Samsung",
    "Мiй дiм поруч, вiн бiлий",
    "ΤΟ ΝΕΟ tablet",
    "Встречаемся в Zoomе, таблицу пришлю",
    "Mo m\u0300 bọ\u0300, the mean x\u0304",
    "Family 👨\u200d👩\u200d👧 day ❤\ufe0f 👍🏽",
    "Oak™ shelves – “half” price… ½ off",
]


@pytest.mark.parametrize(("written", "read"), DISGUISED)
def test_a_disguise_is_undone_and_counted(written, read):
    in_body, in_subject = parse(mail(written)), parse(mail(subject=written))
    assert (in_body.text, in_subject.subject) == (read, read)
    assert min(in_body.text_disguises, in_subject.header_disguises) > 0
    assert in_body.header_disguises == in_subject.text_disguises == 0


@pytest.mark.parametrize("text", HONEST)
def test_honest_spelling_is_left_alone(text):
    read = parse(mail(text, subject=text))
    assert (read.text, read.subject) == (text, text)
    assert read.text_disguises == read.header_disguises == 0


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Ver\u00adsi\u00adche\u00adrung", "Versicherung"),
        ("Sale \u200c\u034f \u200bnow", "Sale  now"),
        ("İzmir".lower(), "izmir"),
        ("the ﬁnal oﬀer", "the final offer"),
        ("会議はＺｏｏｍで１０時から", "会議はZoomで10時から"),
        ("สวัสดี\u200bครับ", "สวัสดีครับ"),
        (unicodedata.normalize("NFD", "Tiếng Việt, crème"), "Tiếng Việt, crème"),
        (unicodedata.normalize("NFD", "がっこう"), "がっこう"),
    ],
)
def test_typography_is_tidied_and_not_counted(written, read):
    assert undo(written) == (read, 0)


def test_a_disguise_written_as_entities():
    assert parse(html_part("p&#1072;y&zwnj;ment &#x1d41d;ue")).text == "payment due"


def test_a_disguised_sender_name():
    read = parse("From: Ex\u0430mple B\u200bank <a@example.net>\n\n".encode())
    assert (read.sender_name, read.header_disguises) == ("Example Bank", 2)
