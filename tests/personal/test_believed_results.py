import pytest
from header_stacks import (
    DATE,
    FORGER,
    GENUINE,
    amavis,
    entry,
    fastmail,
    fetchmail,
    gmail,
    letter,
    microsoft,
    postfix,
    results,
)

from spamward.mail.authentication import Proof, check
from spamward.mail.message import parse

SERVERS = {
    postfix: "mx.example.org",
    amavis: "mx.example.org",
    fetchmail: "mx.example.org",
    gmail: "mx.google.com",
    microsoft: "",
    fastmail: "phl-mx-02.messagingengine.com",
}
OWN = "mx.example.org"
CLAIM = results(OWN, GENUINE)


def proof(stack, *trusted):
    return check(parse(letter(stack)), trusted)


@pytest.mark.parametrize("server", SERVERS)
@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_the_users_own_server_is_believed(server, ending):
    raw = letter(server(GENUINE)).replace(b"\n", ending)
    assert check(parse(raw)) is Proof.PASSED
    assert proof(server([*FORGER, "dmarc=fail header.from=aldana.example"])) is Proof.FAILED


@pytest.mark.parametrize(("server", "name"), SERVERS.items())
@pytest.mark.parametrize("clauses", [GENUINE, GENUINE[2:]])
def test_results_that_came_with_the_message_are_not(server, name, clauses):
    forged = [results(name, clauses), entry(name or OWN)]
    assert proof([*server(FORGER), *forged]) is Proof.UNPROVEN
    assert not name or proof([*server(FORGER), *forged], name) is Proof.UNPROVEN


@pytest.mark.parametrize(
    "sender",
    [
        {},
        {"helo": "by"},
        {"helo": "mail.shop.by"},
        {"helo": "localhost"},
        {"helo": "[127.0.0.1]"},
        {"helo": "mx.google.com"},
        {"address": "IPv6:2001:db8::9"},
        {"address": "::ffff:203.0.113.9"},
    ],
)
@pytest.mark.parametrize("name", [OWN, "mx.google.com"])
def test_behind_a_server_that_checks_nothing_no_claim_is_believed(sender, name):
    forged = [results(name, GENUINE), entry(name)]
    assert proof([*postfix([], **sender), *forged]) is Proof.UNKNOWN


def test_a_proxy_that_hides_the_way_in_lets_no_claim_through():
    stack = postfix(FORGER, address="172.17.0.1")
    assert proof([*stack, CLAIM, entry(OWN)]) is Proof.UNPROVEN


def test_without_received_lines_only_doubts_are_believed():
    assert proof([CLAIM]) is Proof.UNKNOWN
    assert proof([results(OWN, FORGER)]) is Proof.UNPROVEN
    assert proof([]) is Proof.UNKNOWN


def test_results_below_the_way_in_need_their_server_named():
    stack = [entry(OWN), *(results(OWN, [clause]) for clause in GENUINE)]
    assert proof(stack) is Proof.UNKNOWN
    assert proof(stack, OWN) is proof(stack, "example.org") is Proof.PASSED
    assert proof(stack, "ample.org") is proof(stack, "mx.example.com") is Proof.UNKNOWN


def test_a_named_server_is_believed_only_for_its_first_word_on_a_method():
    assert proof([entry(OWN), results(OWN, ["dkim=none"]), CLAIM], OWN) is Proof.UNPROVEN


def test_a_second_signature_may_have_a_header_of_its_own():
    assert proof(postfix([GENUINE[0], FORGER[0]])) is Proof.PASSED


def test_mail_from_inside_the_network_is_judged_at_its_last_hop():
    inside = f"Received: from desk (desk [192.168.1.20]) by {OWN} with ESMTP; {DATE}"
    assert proof([CLAIM, inside]) is Proof.PASSED
    assert proof([inside, CLAIM, inside]) is Proof.UNKNOWN


@pytest.mark.parametrize(
    ("clause", "expected"),
    [
        ("dkim=pass header.d=mail.aldana.example", Proof.PASSED),
        ("DKIM=Pass header.i=@Aldana.example", Proof.PASSED),
        ('spf=pass smtp.mailfrom="bounce+nora=example.org@mail.aldana.example"', Proof.PASSED),
        ("dmarc=pass(p=none) header.from=<ines@aldana.example>", Proof.PASSED),
        ("dkim=pass header.d=aldana.example.forger.example", Proof.UNPROVEN),
        ("dkim=pass header.d=notaldana.example", Proof.UNPROVEN),
        ("dkim=pass header.d=forger.example header.from=aldana.example", Proof.UNPROVEN),
        ("dkim=fail header.d=aldana.example", Proof.UNPROVEN),
        ("dmarc=pass header.from=forger.example", Proof.UNPROVEN),
        ("spf=pass smtp.helo=aldana.example", Proof.UNPROVEN),
        ('spf=pass smtp.mailfrom="x@aldana.example"@forger.example', Proof.UNPROVEN),
        ('spf=pass smtp.mailfrom=";dmarc=pass "@forger.example', Proof.UNPROVEN),
        ("spf=none (said ;dmarc=pass ;)", Proof.UNPROVEN),
        ('spf=none (domain of ");dmarc=pass ("@forger.example)', Proof.UNPROVEN),
        ("spf=fail smtp.mailfrom=ines@aldana.example", Proof.FAILED),
        ("arc=pass; x-dkim=pass header.d=aldana.example", Proof.UNKNOWN),
    ],
)
def test_only_a_pass_for_the_domain_in_from_is_proof(clause, expected):
    assert proof(gmail([clause])) is expected


def test_padding_cannot_cut_a_domain_down_to_another():
    clause = "dkim=pass header.d=aldana.example.forger.example"
    found = {proof(gmail(["spf=none " + "x" * size, clause])) for size in range(3900, 4000)}
    assert Proof.UNPROVEN in found and Proof.PASSED not in found
