"""What the user's own server found of SPF, DKIM and DMARC (RFC 8601).

Any sender can write an Authentication-Results header, so one is believed only where a sender
could not have put it.
"""

import re
from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from spamward.mail import domains, headers
from spamward.mail.message import Message

# Providers that put their own results on all incoming mail, above any that came with it, but not
# always above the hop that looks like the way in. The first write a header for each method.
_STAMPING_SEVERAL = frozenset("icloud.com me.com messagingengine.com protonmail.ch".split())
_STAMPING = _STAMPING_SEVERAL | frozenset(
    "google.com outlook.com office365.com exchangelabs.com yahoo.com yandex.net".split()
)
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
# Servers copy the envelope sender into comments, so a bracket in quotes does not end one.
_COMMENT_OR_QUOTE = re.compile(rf"\((?:{_QUOTED}|[^()\\]|\\.|\([^()]*+\))*+\)|{_QUOTED}")
_QUOTED_HOST = re.compile(r'(@[\w.-]++)"$')
_RESULT = re.compile(r"\s*(spf|dkim|dmarc)\s*=\s*(\w+)")
_IDENTITY = {
    "spf": re.compile(r"\ssmtp\.mailfrom=(\S+)"),
    "dkim": re.compile(r"\sheader\.[di]=(\S+)"),
    "dmarc": re.compile(r"\sheader\.from=<?(\S+)"),
}
_SERVER = re.compile(r"\s*([\w.-]++)(?!\s*=)")
# The word after "from" is the sender's to choose, and may well be "by".
_RECEIVER = re.compile(r"\s*(?:from\s+\S+\s+(?:\S+\s+){0,2}?)?by\s+([\w.-]+)(?:\s+with\s+(\w+))?")
_UP_TO_LAST_BY = re.compile(r"(?s).*\sby\s")
_PUBLIC_ADDRESS = re.compile(
    r"(?<![\w.:-])(?:ipv6:)?(?:::ffff:)?"
    r"(?!127\.|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.)"
    r"(?:\d{1,3}(?:\.\d{1,3}){3}|[23][0-9a-f]{3}:)"
)
_FETCHED = ("imap", "pop", "lmtp")  # protocols that no stranger delivers with
_MOST_FIELDS, _FIELD_CHARS = 60, 4000


class Proof(Enum):
    """Whether the message really comes from the domain in From."""

    UNKNOWN = "no results from a server that is believed"
    PASSED = "DMARC passed, or DKIM or SPF did for the domain in From"
    UNPROVEN = "checked, and nothing ties it to the domain in From"
    FAILED = "DMARC failed, or SPF failed with no valid signature"


class _Report(NamedTuple):
    """One Authentication-Results header."""

    depth: int  # how many Received headers are above it
    server: str  # Microsoft names none
    value: str


class _Finding(NamedTuple):
    method: str
    outcome: str
    owners: list[str]  # the registered domains that it is about


def check(message: Message, trusted_servers: Collection[str] = ()) -> Proof:
    """Judge the From domain by the results that can be believed."""
    if "authentication-results" not in message.fields:
        return Proof.UNKNOWN
    domain = domains.of_address(message.sender_address)
    hops, reports = _trace(message.header_block)
    if believed := _believed(hops, reports, trusted_servers):
        return _proof(_findings(believed), domain)
    if hops or trusted_servers:
        return Proof.UNKNOWN
    # An export without its Received lines shows no author, but nobody forges their own failure.
    doubt = _proof(_findings(reports), domain)
    return Proof.UNKNOWN if doubt is Proof.PASSED else doubt


def _trace(header_block: str) -> tuple[list[str], list[_Report]]:
    """The Received values and the reports, top first and in lower case."""
    hops: list[str] = []
    reports = []
    fields = headers.in_order(header_block, "received", "authentication-results")
    for name, value in fields[:_MOST_FIELDS]:
        text = value[:_FIELD_CHARS].lower()
        if name == "received":
            hops.append(text)
            continue
        text = _COMMENT_OR_QUOTE.sub(_defused, text)
        if len(value) > _FIELD_CHARS:  # a domain, comment or quote that is cut reads as another
            text = re.split('["(]', text)[0].rpartition(";")[0]
        server = _SERVER.match(text)
        reports.append(_Report(len(hops), server[1] if server else "", text))
    return hops, reports


def _defused(comment_or_quote: re.Match[str]) -> str:
    """All that is kept of a comment or a quoted string: the host of a quoted address."""
    if comment_or_quote[0][0] == "(":
        return " "
    host = _QUOTED_HOST.search(comment_or_quote[0])
    return host[1] if host else "?"


def _believed(hops: list[str], reports: list[_Report], trusted: Collection[str]) -> list[_Report]:
    """The reports that the user's own server wrote."""
    if trusted:
        names = tuple(f".{name}" for name in trusted)
        reports = [report for report in reports if f".{report.server}".endswith(names)]
    if not reports or not (hops or trusted):
        return []
    # Whatever lies above the hop that took the message in from outside was added after it.
    entry = next((depth for depth, hop in enumerate(hops) if _is_from_outside(hop)), 0)
    top = reports[0]
    if top.depth <= entry and hops:
        return [report for report in reports if report.depth <= entry]
    provider = domains.registered(_receiver(hops[entry])[0]) if hops else ""
    writer = domains.registered(top.server) or "outlook.com"
    if not trusted and not {provider, writer} <= _STAMPING:
        return []
    if writer in _STAMPING - _STAMPING_SEVERAL:
        return [top]
    # The sender's reports may follow the server's with no hop between, and repeat its methods.
    kept: list[_Report] = []
    seen: set[str] = set()
    for report in reports:
        methods = {finding.method for finding in _parse(report)}
        if report.depth > top.depth or methods & seen:
            break
        kept.append(report)
        seen |= methods
    return kept


def _receiver(hop: str) -> tuple[str, str]:
    """The host that wrote a Received value, and the protocol that it was spoken to in."""
    found = _RECEIVER.match(_COMMENT_OR_QUOTE.sub(" ", hop))
    return (found[1], found[2] or "") if found else ("", "")


def _is_from_outside(hop: str) -> bool:
    if not hop.startswith("from"):
        return False
    origin = _UP_TO_LAST_BY.match(hop)
    is_public = _PUBLIC_ADDRESS.search(origin[0] if origin else hop)
    return bool(is_public) and not _receiver(hop)[1].startswith(_FETCHED)


def _parse(report: _Report) -> list[_Finding]:
    findings = []
    for clause in report.value.split(";"):
        if found := _RESULT.match(clause):
            method, outcome = found.groups()
            names = _IDENTITY[method].findall(clause)
            findings.append(_Finding(method, outcome, [domains.of_address(f"@{n}") for n in names]))
    return findings


def _findings(reports: list[_Report]) -> list[_Finding]:
    """Each method's findings at the last hop that checked it."""
    depths: dict[str, int] = {}
    findings = []
    for report in reports:
        # SPF is checked on the way in, which a proxy can make look like an inner hop.
        if report.depth > depths.get("spf", report.depth):
            break
        for finding in _parse(report):
            if depths.setdefault(finding.method, report.depth) == report.depth:
                findings.append(finding)
    return findings


def _proof(findings: list[_Finding], domain: str) -> Proof:
    outcomes = {(method, outcome) for method, outcome, _ in findings}
    if not outcomes or not domain:
        return Proof.UNKNOWN
    if ("dmarc", "fail") in outcomes:
        return Proof.FAILED
    for method, outcome, owners in findings:
        if outcome == "pass" and (set(owners) == {domain} or (method == "dmarc" and not owners)):
            return Proof.PASSED
    if ("spf", "fail") in outcomes and ("dkim", "pass") not in outcomes:
        return Proof.FAILED
    return Proof.UNPROVEN
