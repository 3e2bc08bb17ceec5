"""Model-written mail under the headers that common servers put on it."""

DATE = "Mon, 2 Mar 2026 08:14:09 +0000"
FRIEND = "ines@aldana.example"
GENUINE = [
    "dkim=pass (2048-bit key; unprotected) header.d=aldana.example header.i=@aldana.example",
    f"spf=pass (domain of {FRIEND} designates 203.0.113.9 as permitted) smtp.mailfrom={FRIEND}",
    "dmarc=pass (p=none dis=none) header.from=aldana.example",
]
# A forger's own domain passes its checks, and the forged one publishes no DMARC record.
FORGER = ["dkim=pass header.d=forger.example", "spf=pass smtp.mailfrom=x@forger.example"]


def results(server, clauses):
    return "Authentication-Results: " + ";\n\t".join(filter(None, [server, *clauses]))


def entry(receiver, helo="mail.sender.example", address="203.0.113.9"):
    return (
        f"Received: from {helo} (unknown [{address}])\n"
        "\t(using TLSv1.3 with cipher TLS_AES_256_GCM_SHA384 (256/256 bits))\n"
        f"\tby {receiver} with ESMTPS id 4Zq1EEF\n\tfor <nora@example.org>; {DATE}"
    )


def postfix(clauses, **sender):
    """Each milter writes a header of its own, and Dovecot delivers."""
    return [
        "Received: from mx.example.org\n\tby mx.example.org with LMTP\n"
        f"\tid oK3hBqx (envelope-from <{FRIEND}>); {DATE}",
        *(results("mx.example.org", [clause]) for clause in reversed(clauses)),
        entry("mx.example.org (Postfix)", **sender),
    ]


def amavis(clauses):
    return [
        f"Received: from localhost (localhost [127.0.0.1])\n\tby mx.example.org (Postfix); {DATE}",
        results("mx.example.org (amavisd-new)", clauses[:1]),
        "Received: from mx.example.org ([IPv6:::1])\n"
        f"\tby localhost (mx.example.org [198.51.100.2]) (amavisd-new) with ESMTP; {DATE}",
        results("mx.example.org", clauses),
        entry("mx.example.org (Postfix)"),
    ]


def gmail(clauses):
    return [
        "Delivered-To: nora@example.org",
        f"Received: by 2002:a05:7022:4c1:b0:7e:51c2:9d10 with SMTP id x1csp4410;\n        {DATE}",
        "ARC-" + results("i=1; mx.google.com", GENUINE),
        entry("mx.google.com"),
        "Received-SPF: pass (google.com: 203.0.113.9 is permitted) client-ip=203.0.113.9;",
        results("mx.google.com", clauses),
    ]


def microsoft(clauses):
    return [
        "Received: from DU0PR01MB11.eurprd01.prod.exchangelabs.com (2603:10a6:10:3b1::7) by\n"
        f" AM8PR01MB22.eurprd01.prod.exchangelabs.com with HTTPS; {DATE}",
        "Received: from DB5PEPF0001.eurprd02.prod.outlook.com (2603:10a6:10:4c:cafe::2) by\n"
        f" DU2PR04CA03.outlook.office365.com with Microsoft SMTP Server id 15.20.8; {DATE}",
        results("", [*clauses, "compauth=pass reason=100"]),
        "Received: from mail.sender.example (203.0.113.9) by\n"
        f" DB5PEPF0001.mail.protection.outlook.com (10.167.8.4) via Frontend Transport; {DATE}",
    ]


def fastmail(clauses):
    server = "phl-mx-02.messagingengine.com"
    return [
        "Received: from phl-compute-03.internal (phl-compute-03.phl.internal [10.202.2.43])\n"
        f"\t by slotpi07 (Cyrus 3.13.0) with LMTPA; {DATE}",
        f"Received: from phl-mx-02 ([10.202.2.201])\n  by phl-compute-03.internal; {DATE}",
        results(server, ["x-csa=none", "x-ptr=pass smtp.helo=mail.sender.example"]),
        results(server, ["arc=none (no signatures found)"]),
        results(server, clauses),
        entry(f"{server} (Postfix)"),
    ]


def fetchmail(clauses):
    return [
        "Received: from imap.example.org [198.51.100.2]\n"
        f"\tby laptop with IMAP (fetchmail-6.4.37)\n\tfor <nora@localhost> (single-drop); {DATE}",
        *postfix(clauses),
    ]


def letter(stack=(), sender=FRIEND, to="nora@example.org", body="Is noon still good for you?"):
    fields = [*stack, f"From: {sender}", f"To: {to}", "Subject: Monday", f"Date: {DATE}"]
    return "\n".join([*fields, "", body, ""]).encode()
