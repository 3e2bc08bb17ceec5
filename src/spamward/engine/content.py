"""The signs in a message's links, attachments and markup."""

import re
from functools import lru_cache

from spamward.engine import brands, places
from spamward.engine.signals import Sign, Signal
from spamward.mail import domains, links
from spamward.mail.message import Message

_RISKY_FILES = frozenset(
    "apk bat cmd docm exe hta htm html img iso jar js lnk msi one ps1 scr shtml svg vbs wsf "
    "xhtml xlsm".split()
)
_ARCHIVES = frozenset("7z ace arj cab gz lzh r00 rar z zip".split())
_MANY_DOMAINS = 4  # a newsletter links to all sorts of places, and a lure to one or two
_FEWEST_SPACED = 20
_FEW_LETTERS = 60
_FILLER_CHARS = 600  # longer than any preview line
_LABEL_ADDRESS = re.compile(r"https?://|www\.", re.IGNORECASE)
_PRIVATE_ADDRESS = ("10.", "127.", "192.168.", "172.", "0.")


def link_hosts(message: Message) -> list[str]:
    """The distinct hosts that a message links to, in order."""
    hosts = dict.fromkeys([links.host(target) for _, target in message.links])
    hosts.pop("", None)
    return list(hosts)


def extension(file_name: str) -> str:
    return file_name.rpartition(".")[2].strip().lower()[:10] if "." in file_name else ""


def link_signs(
    message: Message, hosts: list[str], linked: list[str], sender: str, is_suspect: bool
) -> list[Sign]:
    """`linked` holds the distinct registered domains of `hosts`.

    A suspect sender gains nothing by linking to its own domain, which may be a day old.
    """
    found: dict[Signal, str] = {}
    is_own = sender in linked and sender not in places.FREE_MAIL
    if len(linked) <= _MANY_DOMAINS:
        for host in hosts:
            if (signal := _of_host(host)) and domains.registered(host) != sender:
                found[signal] = host
    if is_own:
        if not found and not is_suspect:
            found[Signal.OWN_LINKS] = sender
    elif message.is_html and len(linked) <= _MANY_DOMAINS:
        if sender and not any(map(_is_mail_service, linked)):
            found[Signal.FOREIGN_LINKS] = linked[0]
        if false_label := _false_label(message, sender):
            found[Signal.FALSE_LABEL] = false_label
    return list(found.items())


def _is_mail_service(domain: str) -> bool:
    return domain in places.MAIL_SERVICES or domain.partition(".")[2] in places.MAIL_SERVICES


def _false_label(message: Message, sender: str) -> str | None:
    for label, target in message.links:
        if _LABEL_ADDRESS.match(label):
            shown, real = (domains.registered(links.host(text)) for text in (label, target))
            # Click tracking does this too, but with the sender's own address as the label.
            if real and shown not in (real, sender) and not _is_mail_service(real):
                return f"{shown} for {real}"
    return None


@lru_cache(maxsize=8192)
def _of_host(host: str) -> Signal | None:
    domain = domains.registered(host)
    if host.replace(".", "").isdigit():
        return None if host.startswith(_PRIVATE_ADDRESS) else Signal.NUMERIC_LINK
    if domain in places.SHORTENERS:
        return Signal.SHORTENER
    if places.is_free_hosting(host):
        return Signal.FREE_HOSTING
    if places.is_cheap(domain) or brands.imitated_by(domain):
        return Signal.CHEAP_LINK
    return None


def structure_signs(message: Message, spaced: int) -> list[Sign]:
    """`spaced` counts the characters that stood between the letters of words."""
    found: dict[Signal, str] = {}
    for name, _ in message.attachments:
        if extension(name) in _RISKY_FILES:
            found[Signal.RISKY_ATTACHMENT] = name
        elif extension(name) in _ARCHIVES:
            found[Signal.ARCHIVE_ATTACHMENT] = name
    if message.images and message.links and len(message.prose) < _FEW_LETTERS:
        found[Signal.IMAGE_ONLY] = ""
    if len(message.hidden_text) > max(_FILLER_CHARS, len(message.prose)):
        found[Signal.HIDDEN_FILLER] = message.hidden_text[:40]
    if message.header_disguises:
        found[Signal.DISGUISED_HEADER] = ""
    if message.text_disguises > 2:
        found[Signal.DISGUISED_TEXT] = ""
    if spaced > max(_FEWEST_SPACED, len(message.prose) / 4):  # more than a spaced-out headline
        found[Signal.SPACED_LETTERS] = ""
    if message.asks_password:
        found[Signal.PASSWORD_FIELD] = ""
    if message.over_limit:
        found[Signal.OVER_LIMIT] = ""
    return list(found.items())
