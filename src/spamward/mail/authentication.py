"""What the user's own server found of SPF, DKIM and DMARC (RFC 8601).

Any sender can write an Authentication-Results header, so one is believed only where a sender
could not have put it.
"""

import re
from collections.abc import Collection
from enum import Enum

from spamward.mail import domains, headers
from spamward.mail.message import Message

# Providers that put their own results on all incoming mail, above any that came with it.
_STAMPING = frozenset(
    (
        "google.com outlook.com office365.com yahoo.com aol.com icloud.com me.com apple.com "
        "messagingengine.com protonmail.ch proton.ch gmx.net web.de kundenserver.de zohomail.com "
        "yandex.net mail.ru"
    ).split()
)
_COMMENT_OR_QUOTE = re.compile(r'\((?:[^()\\]|\\.|\([^()]*+\))*+\)|"(?:[^"\\]|\\.)*+"')
_RESULT = re.compile(r"\s*(spf|dkim|dmarc)\s*=\s*(\w+)")
_IDENTITY = re.compile(r"\b(?:header\.(?:d|i|from)|smtp\.mailfrom)\s*=\s*(\S+)")
_BY = re.compile(r"\bby\s+([\w.-]+)")
_FROM_OUTSIDE = re.compile(
    r"[\[(](?:ipv6:)?(?!127\.|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|::1\b|f[cde])"
    r"(?:\d{1,3}\.\d{1,3}\.|[0-9a-f]{1,4}:)"
)
_SERVER = re.compile(r"\s*([\w.-]*)")
_MOST_FIELDS = 60


class Proof(Enum):
    """Whether the message really comes from the domain in From."""

    UNKNOWN = "no results from a server that is believed"
    PASSED = "DMARC passed, or DKIM or SPF did for the domain in From"
    UNPROVEN = "checked, and nothing ties it to the domain in From"
    FAILED = "DMARC failed, or SPF failed with no valid signature"


def check(message: Message, trusted_servers: Collection[str] = ()) -> Proof:
    """Judge the From domain by the results that can be believed."""
    if "authentication-results" not in message.fields:
        return Proof.UNKNOWN
    domain = domains.of_address(message.sender_address)
    aligned, outcomes = set(), set()
    for value in believed(message.header_block, trusted_servers):
        for clause in _COMMENT_OR_QUOTE.sub("", value).split(";"):
            if result := _RESULT.match(clause):
                outcomes.add(result.groups())
                owners = [domains.of_address(f"@{name}") for name in _IDENTITY.findall(clause)]
                if domain in owners or (result[1] == "dmarc" and not owners):
                    aligned.add(result.groups())
    if not outcomes or not domain:
        return Proof.UNKNOWN
    if ("dmarc", "fail") in outcomes:
        return Proof.FAILED
    if any(outcome == "pass" for _, outcome in aligned):
        return Proof.PASSED
    if ("spf", "fail") in outcomes and ("dkim", "pass") not in outcomes:
        return Proof.FAILED
    return Proof.UNPROVEN


def believed(header_block: str, trusted_servers: Collection[str] = ()) -> list[str]:
    """The Authentication-Results values that the user's own server wrote, in lower case."""
    trace = headers.in_order(header_block, "received", "authentication-results")[:_MOST_FIELDS]
    trace = [(name, value[:4000].lower()) for name, value in trace]
    results = [value for name, value in trace if name != "received"]
    if trusted_servers:
        own = [value for value in results if server_of(value) in trusted_servers]
        return _first_of_each_method(own)
    # Whatever lies above the hop that took the message in from outside was added after it.
    hops = [at for at, (name, _) in enumerate(trace) if name == "received"]
    entry = next((at for at in hops if _is_from_outside(trace[at][1])), hops[0] if hops else 0)
    if above := [value for name, value in trace[:entry] if name != "received"]:
        return _first_of_each_method(above)
    receiver = _BY.search(_COMMENT_OR_QUOTE.sub("", trace[entry][1])) if hops else None
    if not receiver or domains.registered(receiver[1]) not in _STAMPING or not results:
        return []
    # iCloud and Proton write one header for each method.
    is_split = domains.registered(server_of(results[0])) in ("icloud.com", "protonmail.ch")
    return _first_of_each_method(results) if is_split else results[:1]


def server_of(results: str) -> str:
    """The name of the server that claims to have written an Authentication-Results value."""
    found = _SERVER.match(results)
    return found[1] if found else ""


def _is_from_outside(received: str) -> bool:
    return bool(_FROM_OUTSIDE.search(re.split(r"\bby\s", received)[0]))


def _first_of_each_method(results: list[str]) -> list[str]:
    """A later header that repeats a method came with the message or from an earlier hop."""
    kept: list[str] = []
    seen: set[str] = set()
    for value in results:
        methods = set(re.findall(r"\b(spf|dkim|dmarc)\s*=", _COMMENT_OR_QUOTE.sub("", value)))
        if methods.isdisjoint(seen):
            kept.append(value)
        seen |= methods
    return kept
