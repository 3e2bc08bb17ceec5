"""Kinds of domain: where anyone can get an address, a page or a throw-away name for nothing."""

import re

FREE_MAIL = frozenset(
    (
        "126.com 163.com aim.com aol.com att.net bk.ru bol.com.br comcast.net daum.net "
        "fastmail.com free.fr freenet.de gmail.com gmx.at gmx.com gmx.de gmx.net googlemail.com "
        "hanmail.net hotmail.co.uk hotmail.com hotmail.de hotmail.es hotmail.fr hotmail.it "
        "icloud.com inbox.ru interia.pl laposte.net libero.it list.ru live.co.uk live.com live.de "
        "live.fr live.nl mac.com mail.com mail.ru me.com msn.com naver.com o2.pl onet.pl orange.fr "
        "outlook.com outlook.de outlook.es outlook.fr pm.me proton.me protonmail.com qq.com "
        "rambler.ru rediffmail.com seznam.cz sina.com t-online.de tutanota.com ukr.net uol.com.br "
        "verizon.net virgilio.it wanadoo.fr web.de wp.pl yahoo.ca yahoo.co.in yahoo.co.jp "
        "yahoo.co.uk yahoo.com yahoo.com.br yahoo.de yahoo.es yahoo.fr yahoo.it yandex.com "
        "yandex.ru ymail.com zoho.com zohomail.com"
    ).split()
)
SHORTENERS = frozenset(
    (
        "bit.do bit.ly clck.ru cutt.ly goo.su is.gd j.mp qrco.de rb.gy rebrand.ly s.id shorturl.at "
        "t.co t.ly tiny.cc tinyurl.com u.to urlz.fr v.gd"
    ).split()
)
# Services that send mail and count clicks for their clients, whose own names they do not bear.
MAIL_SERVICES = frozenset(
    (
        "acemlna.com awstrack.me beehiiv.com brevosend.com ccsend.com cmail19.com cmail20.com "
        "convertkit-mail.com createsend.com e2ma.net eventbrite.com exacttarget.com exct.net "
        "govdelivery.com hubspotemail.net hubspotlinks.com intuit.com klaviyomail.com klclick.com "
        "klclick1.com klclick3.com list-manage.com mailchi.mp mailchimpapp.com mailgun.org "
        "mandrillapp.com mjt.lu mlsend.com myworkday.com narvar.com pstmrk.it rs6.net sendgrid.net "
        "shopifyemail.com sparkpostmail.com squarespace.info squareup.com stripe.com substack.com "
        "toasttab.com zendesk.com"
    ).split()
)
FREE_HOSTING = tuple(
    f".{suffix}"
    for suffix in (
        "000webhostapp.com appspot.com azurewebsites.net backblazeb2.com blob.core.windows.net "
        "blogspot.com cloudfunctions.net ddns.net digitaloceanspaces.com duckdns.org dweb.link "
        "firebaseapp.com firebasestorage.googleapis.com glitch.me godaddysites.com herokuapp.com "
        "ipfs.io linodeobjects.com mybluehost.me netlify.app ngrok-free.app ngrok.io on.aws "
        "onmicrosoft.com onrender.com page.link pages.dev r2.dev replit.app run.app "
        "s3.amazonaws.com script.google.com storage.googleapis.com surge.sh telegra.ph "
        "trycloudflare.com vercel.app web.app web.core.windows.net webflow.io weebly.com "
        "wixsite.com workers.dev"
    ).split()
)
# Endings that sell for next to nothing, and that abuse reports list year after year.
_CHEAP = frozenset(
    (
        "autos beauty best bid biz.id boats bond buzz cam casa cf cfd christmas click club cyou "
        "date download fit fun ga gq hair homes icu lat life link live loan lol makeup men ml mom "
        "monster motorcycles my.id online pics press pro pw quest racing rest ru.com sa.com sbs "
        "shop site skin space store stream su surf tk today top trade uno vip website win work "
        "world xyz yachts za.com"
    ).split()
)
_OPEN_COUNTRIES = frozenset("cc cf co ga gq io me ml pw su tk to ws".split())
_ESTABLISHED = re.compile(r"com|net|org|gov|edu|(?:(?:com?|org|gov|gouv|ne|or|go)\.)?[a-z]{2}")


def is_cheap(domain: str) -> bool:
    return domain.partition(".")[2] in _CHEAP


def is_established(suffix: str) -> bool:
    """Whether a large company would hold its own name under this ending."""
    return suffix not in _OPEN_COUNTRIES and _ESTABLISHED.fullmatch(suffix) is not None


def is_free_hosting(host: str) -> bool:
    return f".{host}".endswith(FREE_HOSTING) or (".s3" in host and host.endswith(".amazonaws.com"))
