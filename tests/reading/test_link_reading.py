"""Links keep their label and their target."""

import pytest
from handmade import flat, html_part, mail

from spamward.mail import links
from spamward.mail.message import parse

SHOP = "https://shop.example.com/a"


@pytest.mark.parametrize(
    ("markup", "found"),
    [
        (f'<a href="{SHOP}">See <b>your</b>\n order</a>', [("See your order", SHOP)]),
        (f'<A HREF=" {SHOP}?x=1&amp;y=2 ">Go</A>', [("Go", f"{SHOP}?x=1&y=2")]),
        (f'<a href="{SHOP}"><img src="a.png"></a>', [("", SHOP)]),
        (f'<map><area href="{SHOP}"></map>', [("", SHOP)]),
        (f'<a href="{SHOP}">Pay<i style="display:none"> never</i></a>', [("Pay", SHOP)]),
        (f'<a href="{SHOP}">bank.example.org</a>', [("bank.example.org", SHOP)]),
        (f'<a href="{SHOP}">{SHOP}</a>', [(SHOP, SHOP)]),
        (f"<p>Go to {SHOP}</p>", [("", SHOP)]),
        ('<a href="mailto:ines@example.org">Write</a>', [("Write", "mailto:ines@example.org")]),
        ('<a name="top">Top</a>', []),
    ],
)
def test_links_in_html(markup, found):
    assert parse(html_part(markup)).links == found


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (f"See {SHOP}.", SHOP),
        (f"See <{SHOP}> today", SHOP),
        (f"(see {SHOP})", SHOP),
        (f"詳細は{SHOP}をご覧ください", SHOP),
        ("Visit www.example.com/b, please", "www.example.com/b"),
        ("Visit http://www.example.com/b", "http://www.example.com/b"),
        ("VISIT HTTP://EXAMPLE.COM NOW", "HTTP://EXAMPLE.COM"),
    ],
)
def test_addresses_in_plain_text(text, target):
    assert parse(mail(text)).links == [("", target)]


def test_prose_is_the_text_without_its_addresses():
    read = parse(mail(f"Track it at {SHOP} tonight"))
    assert (read.text, flat(read.prose)) == (f"Track it at {SHOP} tonight", "Track it at tonight")


@pytest.mark.parametrize(
    ("target", "host"),
    [
        ("HTTPS://Shop.Example.com.:8443/a", "shop.example.com"),
        ("https://bank.example.org@example.net/", "example.net"),
        ("https://example.net\\@bank.example.org/", "example.net"),
        ("https://example.net?to=a@example.org", "example.net"),
        ("//example.net/a", "example.net"),
        ("www.example.net/a", "www.example.net"),
        ("mailto:ines@example.org", ""),
        ("#top", ""),
    ],
)
def test_the_host_is_the_one_a_browser_would_visit(target, host):
    assert links.host(target) == host
