"""The signs in sender, links and structure."""

import pytest

from spamward.engine import model
from spamward.engine.evidence import gather
from spamward.engine.signals import Signal
from spamward.mail.compose import compose
from spamward.mail.message import parse

SHOP = "Oak Hollow <news@oakhollow.example>"


def signs(sender, body="Hello there", *fields):
    raw = "".join(f"{field}\n" for field in fields).encode() + compose(body, "Hello", sender)
    return {signal for signal, _ in gather(parse(raw)).signs}


def link(target, label="Open"):
    return f'<p>{"Some words to read. " * 5}<a href="{target}">{label}</a></p>'


@pytest.mark.parametrize(
    ("sender", "signal"),
    [
        (SHOP, Signal.NAME_MATCHES),
        ("PayPal Support <help@quickpost.example>", Signal.BORROWED_BRAND),
        ("Billing <help@paypa1.com>", Signal.LOOKALIKE_DOMAIN),
        ('"boss@oakhollow.example" <x@quickpost.example>', Signal.ADDRESS_IN_NAME),
        ("Billing Support <someone@gmail.com>", Signal.COMPANY_ON_FREE_MAIL),
        ("Reward Centre <info@quickpost.example>", Signal.NAME_UNRELATED),
        ("<a@xkcdfghjqw.example>", Signal.RANDOM_SENDER),
    ],
)
def test_a_sender_shows_its_sign(sender, signal):
    assert signal in signs(sender)


@pytest.mark.parametrize(
    "sender",
    [
        "PayPal <service@paypal.com>",
        "Amazon.co.uk <shipment@amazon.co.uk>",
        "Ines Aldana <ines.aldana@gmail.com>",
        "Ines Aldana <ialdana@oakhollow.example>",
        "Café Müller <info@cafe-muller.example>",
        "山田商店 <info@yamada.example>",
        "Oak Hollow <store+1@shopifyemail.com>",
        "Mail Delivery Service <mailer-daemon@googlemail.com>",
    ],
)
def test_an_honest_sender_shows_nothing_against_it(sender):
    assert all(signal.weight < 0 for signal in signs(sender))


def test_absent_headers_are_no_evidence():
    assert signs("") == set()


@pytest.mark.parametrize(
    ("body", "signal"),
    [
        (link("https://shop.oakhollow.example/sale"), Signal.OWN_LINKS),
        (link("https://other.example/"), Signal.FOREIGN_LINKS),
        (link("https://other.example/", "https://bank.example/login"), Signal.FALSE_LABEL),
        (link("https://bit.ly/x"), Signal.SHORTENER),
        (link("https://sign-in.web.app/"), Signal.FREE_HOSTING),
        (link("http://203.0.113.9/"), Signal.NUMERIC_LINK),
        ('<p><a href="https://other.example"><img src="a.png"></a></p>', Signal.IMAGE_ONLY),
        (f'<p>Hi</p><p style="display:none">{"filler " * 200}</p>', Signal.HIDDEN_FILLER),
        ('<p>Sign in <input type="password"></p>', Signal.PASSWORD_FIELD),
        ("Verіfy yоur аccount tоday", Signal.DISGUISED_TEXT),
    ],
)
def test_content_shows_its_sign(body, signal):
    assert signal in signs(SHOP, body)


def test_click_counting_is_no_false_label():
    body = link("https://u1.ct.sendgrid.net/c", "https://partner.example")
    assert signs(SHOP, body) == {Signal.NAME_MATCHES}


def test_a_suspect_gains_nothing_from_its_own_links():
    body = link("https://quickpost.example/")
    assert Signal.OWN_LINKS not in signs("PayPal <a@quickpost.example>", body)


def test_replies_to_free_mail_count_except_on_a_list():
    reply = "Reply-To: someone@gmail.com"
    assert Signal.REPLY_TO_FREE_MAIL in signs(SHOP, "Hello", reply)
    assert Signal.REPLY_TO_FREE_MAIL not in signs(SHOP, "Hello", reply, "List-Id: <a.example>")


def test_no_one_sign_condemns_a_message():
    assert max(signal.weight for signal in Signal) < model.load().spam_log_odds
