"""Everything about one message that the model may weigh."""

from collections.abc import Collection, Container
from typing import NamedTuple

from spamward.engine import content, places, sender
from spamward.engine.signals import Sign, Signal
from spamward.mail import authentication, domains, spacing
from spamward.mail.authentication import Proof
from spamward.mail.message import Message

_MOST_LISTED = 8  # of link domains, and of attachment types
_DOUBTED = (Proof.FAILED, Proof.UNPROVEN)

# A fact is a kind, one letter, followed by its value.
FACT_WORDING = {
    "a": "it is from {}",
    "d": "it is from the domain {}",
    "r": "bounces go to {}",
    "m": "it was composed at {}",
    "g": "it came through the list {}",
    "p": "it was written with {}",
    "l": "it links to {}",
    "x": "it has an attachment of type {}",
    "s": "it is {}",
}


class Evidence(NamedTuple):
    heading: str  # the subject, a line break, and the sender's name
    prose: str
    facts: list[str]  # who sent it and how; a model learns what each is worth
    signs: list[Sign]
    proof: Proof = Proof.UNKNOWN


def gather(
    message: Message,
    trusted_servers: Collection[str] = (),
    correspondents: Container[str] = (),
    with_facts: bool = True,
) -> Evidence:
    """Facts may be left out for a model that has no weight for any."""
    address = message.sender_address
    domain = domains.of_address(address)
    proof = authentication.check(message, trusted_servers)
    signs = sender.signs(message, domain, proof)
    is_suspect = any(signal.weight >= Signal.NAME_UNRELATED.weight for signal, _ in signs)
    heading = f"{spacing.close_up(message.subject)}\n{message.sender_name}"
    prose = spacing.close_up(message.prose)
    signs += content.structure_signs(message, len(message.prose) - len(prose))
    if address in correspondents and proof not in _DOUBTED:
        is_proven = proof is Proof.PASSED
        signs.append(
            (Signal.CORRESPONDENT if is_proven else Signal.UNPROVEN_CORRESPONDENT, address)
        )

    linked: list[str] = []
    if message.links and (hosts := content.link_hosts(message)):
        linked = list(dict.fromkeys(map(domains.registered, hosts)))
        signs += content.link_signs(message, hosts, linked, domain, is_suspect)
    facts = _facts(message, domain, linked, proof) if with_facts else []
    return Evidence(heading, prose, facts, signs, proof)


def _facts(message: Message, domain: str, linked: list[str], proof: Proof) -> list[str]:
    facts = _origin(message.fields, message.sender_address, domain) if domain else []
    if proof in _DOUBTED:  # a forger must not inherit what the real sender has earned
        facts = [f"{fact} (unconfirmed)" for fact in facts]
    facts += ["l" + name for name in linked[:_MOST_LISTED]]
    if message.attachments:
        kinds = {content.extension(name) or media_type for name, media_type in message.attachments}
        facts += ["x" + kind for kind in sorted(kinds)[:_MOST_LISTED]]
    if message.is_html:
        facts.append("sHTML")
    return facts


def _origin(fields: dict[str, str], address: str, domain: str) -> list[str]:
    places_named = (
        ("d", domain),
        ("r", domains.of_address(fields.get("return-path", ""))),
        ("m", domains.of_address(fields.get("message-id", ""))),
    )
    # What one user of a free mail service sends says nothing of the others.
    facts = ["a" + address]
    facts += [kind + name for kind, name in places_named if name and name not in places.FREE_MAIL]
    if "list-id" in fields:
        facts.append("g" + fields["list-id"].rpartition("<")[2].strip(">\r\n\t ")[:100])
    if program := fields.get("x-mailer") or fields.get("user-agent"):
        facts.append("p" + " ".join(program[:40].split()))
    if "in-reply-to" in fields:
        facts.append("sa reply")
    return facts
