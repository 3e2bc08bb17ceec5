"""The signs in who a message says it is from. Headers that are absent are no evidence."""

import re
import unicodedata
from functools import lru_cache

from spamward.engine import brands, places
from spamward.engine.signals import Sign, Signal
from spamward.mail import domains, headers
from spamward.mail.authentication import Proof
from spamward.mail.message import Message

_DOMAIN_IN_NAME = re.compile(r"@([\w-]+(?:\.[\w-]+)+)")
_CONSONANT_RUN = re.compile(r"[bcdfghjklmnpqrstvwxz]{7}|(?:[a-z]{1,3}\d{1,3}){3}|q[bcdfgjkvwxz]")
_ROLE_ACCOUNT = re.compile(r"reply|info|support|admin|contact|mail|news|service|sales|hello|team")
_PLAIN_SERVICE_WORDS = brands.SERVICE_WORDS - {"de", "and", "no", "the", "of", "us", "for"}


def signs(message: Message, domain: str, proof: Proof) -> list[Sign]:
    fields = message.fields
    if not domain:
        is_delivered_mail = "from" in fields and "message-id" in fields
        return [(Signal.NO_ADDRESS, message.sender_name[:60])] if is_delivered_mail else []
    if proof is Proof.FAILED and "list-id" in fields:
        proof = Proof.UNPROVEN  # mailing lists break the signatures of honest senders
    found = list(_of_identity(message.sender_name[:200], message.sender_address, domain, proof))
    if "reply-to" in fields and "list-id" not in fields:
        reply_to = headers.mailbox(fields["reply-to"])[1]
        elsewhere = domains.of_address(reply_to)
        if elsewhere in places.FREE_MAIL and reply_to != message.sender_address:
            found.append((Signal.REPLY_TO_FREE_MAIL, reply_to))
        elif elsewhere and elsewhere != domain:
            found.append((Signal.REPLY_ELSEWHERE, elsewhere))
    if "list-unsubscribe-post" in fields:
        found.append((Signal.ONE_CLICK, ""))
    if "undisclosed" in fields.get("to", "")[:30].lower():
        found.append((Signal.NO_RECIPIENT, ""))
    return found


@lru_cache(maxsize=4096)
def _of_identity(name: str, address: str, domain: str, proof: Proof) -> tuple[Sign, ...]:
    is_free = domain in places.FREE_MAIL
    found = _of_address(address, domain, is_free)
    name_words = brands.words(name)
    brand = brands.named_in(name_words)
    if brand and (is_free or not brands.may_own(domain, brand)):
        found.append((Signal.BORROWED_BRAND, brand.name))
    shown = _DOMAIN_IN_NAME.search(name) if "@" in name else None
    if shown and domains.registered(shown[1].lower()) != domain and " via " not in name:
        found.append((Signal.ADDRESS_IN_NAME, name))
    is_clean = not found
    matches = not is_free and (
        bool(brand and brands.owns(domain, brand)) or _matches(name_words, domain)
    )
    needs_match = name and not shown and domain not in places.MAIL_SERVICES
    if is_free:
        is_bounce = address.startswith(("mailer-daemon@", "postmaster@"))
        if not is_bounce and not _PLAIN_SERVICE_WORDS.isdisjoint(name_words):
            found.append((Signal.COMPANY_ON_FREE_MAIL, f"{name} <{address}>"))
    elif needs_match and not matches and not _is_in_address(name_words, address):
        found.append((Signal.NAME_UNRELATED, f"{name} <{address}>"))
    # A domain that anyone can have, or that looks wrong, gains nothing by being genuine.
    return (*found, *_of_proof(proof, name, domain, matches and is_clean, is_clean and not is_free))


def _of_address(address: str, domain: str, is_free: bool) -> list[Sign]:
    if is_free:
        return []
    found: list[Sign] = []
    if brands.imitated_by(domain):
        found.append((Signal.LOOKALIKE_DOMAIN, domain))
    if places.is_cheap(domain) or places.is_free_hosting(address.rpartition("@")[2]):
        found.append((Signal.CHEAP_SENDER, domain))
    if _CONSONANT_RUN.search(domain) or "." not in domain:
        found.append((Signal.RANDOM_SENDER, address))
    return found


def _of_proof(proof: Proof, name: str, domain: str, matches: bool, is_own: bool) -> list[Sign]:
    if proof is Proof.FAILED:
        return [(Signal.FORGED, domain)]
    if proof is Proof.UNPROVEN:
        return [(Signal.UNPROVEN, domain)]
    found: list[Sign] = [(Signal.NAME_MATCHES, domain)] if matches else []
    if proof is Proof.PASSED and is_own:
        found.append((Signal.PROVEN, domain))
        if matches:
            found.append((Signal.PROVEN_NAME, name))
        if brands.owns(domain):
            found.append((Signal.PROVEN_BRAND, domain))
    return found


def _matches(name_words: list[str], domain: str) -> bool:
    """Whether the domain is named after the sender: a word of the name, or its initials."""
    label = domain.partition(".")[0].replace("-", "")
    joined = _without_accents("".join(name_words))
    if label in joined and (len(label) > 3 or label in name_words):
        return True
    if len(name_words) > 1 and len(label) < 7 and label.startswith(_initials(name_words)):
        return True
    return any(
        len(word) > 2
        and word not in brands.SERVICE_WORDS
        and (label.startswith(word) if len(word) == 3 else _without_accents(word) in label)
        for word in name_words
    )


def _is_in_address(name_words: list[str], address: str) -> bool:
    """A person at work or a client of a platform, or a name in an alphabet we cannot compare."""
    telling = [_without_accents(word) for word in name_words if word not in brands.SERVICE_WORDS]
    if any(not word.isascii() or (len(word) > 2 and word[:4] in address) for word in telling):
        return True
    account = address.partition("@")[0]
    is_person = 1 < len(telling) == len(name_words) < 5 and not _ROLE_ACCOUNT.search(account)
    return is_person and any(word[0] == account[:1] or word[1:4] in account for word in telling)


def _initials(name_words: list[str]) -> str:
    return "".join(word[0] for word in name_words if word not in ("the", "of", "and")) or "-"


def _without_accents(word: str) -> str:
    if word.isascii():
        return word
    return "".join(unicodedata.normalize("NFD", letter)[0] for letter in word)
