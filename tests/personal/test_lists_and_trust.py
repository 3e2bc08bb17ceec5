import pytest
from header_stacks import (
    FORGER,
    FRIEND,
    GENUINE,
    fastmail,
    gmail,
    letter,
    microsoft,
    postfix,
    results,
)

from spamward import Filter

JUNK = "Viagra and Cialis 80% off, no prescription! Order now at http://203.0.113.7/shop"


def by_list(raw):
    result = Filter().scan(raw)
    listed = [reason.text for reason in result.reasons if " list has " in reason.text]
    return (result.verdict, *listed) if listed else None


@pytest.mark.parametrize("server", [postfix, gmail, microsoft, fastmail])
@pytest.mark.parametrize("entry", [FRIEND, "aldana.example"])
def test_the_allow_list_passes_the_real_sender_and_no_forger(configure, server, entry):
    configure(f'allow = ["{entry}"]')
    genuine = letter(server(GENUINE), body=JUNK)
    assert by_list(genuine) == ("ham", f"your allow list has {entry}")
    claim = results("mx.example.org", GENUINE)
    for stack in ([], [claim], server(FORGER), [*server(FORGER), claim]):
        forged = letter(stack, body=JUNK)
        assert Filter().scan(forged) == Filter(personal=False).scan(forged)


@pytest.mark.parametrize(
    "sender",
    [
        f'"{FRIEND}" <x@forger.example>',
        f"{FRIEND} <x@forger.example>",
        f'"<{FRIEND}>" <x@forger.example>',
        f"<{FRIEND}>, <x@forger.example>",
        f"{FRIEND}\nFrom: x@forger.example",
        "ines@aldana.example.forger.example",
    ],
)
def test_a_confirmed_forger_cannot_borrow_an_allowed_address(configure, sender):
    configure('allow = ["aldana.example"]')
    stack = gmail([*FORGER, "dmarc=pass header.from=forger.example"])
    assert by_list(letter(stack, sender)) is None


@pytest.mark.parametrize(
    ("entry", "sender", "is_blocked"),
    [
        ("Deals@Shop.example", "Shop <DEALS@shop.example>", True),
        ("deals@shop.example", "orders@shop.example", False),
        ("shop.example", "deals@news.shop.example", True),
        ("shop.example", "deals@shop.example.", True),
        ("shop.example", "deals@workshop.example", False),
        ("*@shop.example", "deals@shop.example", True),
        ("@shop.example", "deals@shop.example", True),
        ("*.test", "deals@shop.test", True),
        ("shop.example", "shop.example", False),
    ],
)
def test_the_block_list_needs_no_proof(configure, entry, sender, is_blocked):
    configure(f'block = ["{entry}"]')
    found = by_list(letter(sender=sender))
    assert found[0] == "spam" if is_blocked else found is None


def test_the_more_specific_entry_wins(configure):
    configure(f'block = ["{FRIEND}"]\nallow = ["aldana.example"]')
    assert by_list(letter(gmail(GENUINE)))[0] == "spam"
    configure(f'allow = ["{FRIEND}"]\nblock = ["aldana.example"]')
    assert by_list(letter(gmail(GENUINE)))[0] == "ham"


def test_forging_an_allowed_address_is_no_way_past_the_block_list(configure):
    configure(f'allow = ["{FRIEND}"]\nblock = ["aldana.example"]')
    assert by_list(letter(gmail(FORGER))) == ("spam", "your block list has aldana.example")


def is_trusted(raw):
    return any("you have written to" in each.text for each in Filter().scan(raw).reasons)


def sent(to, **fields):
    return letter(sender="nora@example.org", to=to, body="Here are the photos.", **fields)


def test_writing_to_someone_earns_them_trust_until_it_is_forgotten(cli):
    reply, mine = letter(gmail(GENUINE)), sent(f'"Aldana, Ines" <{FRIEND.title()}>')
    assert not is_trusted(reply)
    cli("learn", "--sent", "-", stdin=mine)
    assert is_trusted(reply)
    assert cli("learn", "--ham", "-", stdin=mine).text == "1 already known\n"
    assert is_trusted(reply)
    cli("learn", "--forget", "-", stdin=mine)
    assert not is_trusted(reply)


def test_a_forger_gains_nothing_from_a_correspondents_address():
    forged = letter(gmail(FORGER))
    Filter().learn(sent=sent("tomas@example.com"))
    before = Filter().scan(forged).score
    Filter().learn(forget=sent("tomas@example.com"), sent=sent(FRIEND))
    assert Filter().scan(forged).score == before


def test_a_forger_does_not_inherit_what_the_real_sender_has_earned():
    Filter().learn(ham=letter(gmail(GENUINE), body="The key is under the pot."))

    def gain(raw):
        return Filter(personal=False).scan(raw).points - Filter().scan(raw).points

    assert gain(letter(gmail(GENUINE))) > gain(letter(gmail(FORGER)))


def test_only_the_recipients_of_sent_mail_become_correspondents(cli):
    cli("learn", "--ham", "-", stdin=letter(to="stranger@example.com"))
    cli("learn", "--sent", "-", stdin=sent("nora@example.org", stack=[f"Cc: {FRIEND}"]))
    assert cli("status", "--json").record["correspondents"] == 1
    assert is_trusted(letter(gmail(GENUINE)))


def test_a_sent_folder_is_known_by_its_name(cli, tmp_path):
    folder = tmp_path / "Maildir" / ".Sent" / "cur"
    folder.mkdir(parents=True)
    (folder / "1772439249.M1.host:2,S").write_bytes(sent(FRIEND))
    cli("learn", tmp_path / "Maildir")
    assert is_trusted(letter(gmail(GENUINE)))
