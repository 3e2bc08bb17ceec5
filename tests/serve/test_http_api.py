"""The JSON API, rspamd's endpoints, and who may use them."""

import subprocess

import pytest
from daemons import program
from serving import HAM, SPAM

from spamward.serve.web.routes import ROUTES

TOKEN = "a token of some length"


def test_the_api_gives_what_scan_gives(server, cli):
    status, record = server.http("/api/scan", SPAM)
    expected = cli("scan", "--json", stdin=SPAM).record
    assert status == 200 and record.pop("points") >= 5 and record | {"source": "-"} == expected


def test_openapi_describes_every_route_and_its_answer(server):
    paths = server.http("/openapi.json")[1]["paths"]
    assert set(paths) == {path for path in ROUTES if "." not in path} - {"/"}
    for path in ("/checkv2", "/api/attacks"):
        schema = paths[path]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
        assert set(schema["required"]) <= set(server.http(path, SPAM)[1])


def test_rspamc_checks_and_teaches(serve):
    server = serve()

    def rspamc(*command):
        line = [program("rspamc"), "-h", f"127.0.0.1:{server.ports['http']}", *command]
        return subprocess.run(line, input=SPAM, capture_output=True).stdout.decode()

    assert "Action: add header" in rspamc() and "SPAMWARD_SPAM" in rspamc()
    assert "success = true" in rspamc("learn_ham")
    assert "Action: no action" in rspamc()
    assert server.http("/learnham", SPAM)[0] == 208


def test_only_told_does_it_reject_or_refuse_to_learn(serve):
    server = serve("--reject", "--no-learn")
    assert [server.http("/checkv2", raw)[1]["action"] for raw in (SPAM, HAM)] == [
        "reject",
        "no action",
    ]
    assert server.http("/api/learn?label=ham", SPAM)[0] == 400


def test_oversized_mail_gets_no_action(server):
    raw = SPAM + bytes(2 << 20)
    assert server.http("/checkv2", raw)[1]["action"] == "no action"
    assert server.http("/api/scan", raw)[0] == 413


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://evil.example"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "same-site"},
        {
            "Host": "rebound.example",
            "Origin": "http://rebound.example",
            "Sec_Fetch_Site": "same-origin",
        },
    ],
)
def test_another_site_can_neither_teach_nor_read(server, headers):
    for path, body in (("/learnspam", HAM), ("/api/explain", HAM), ("/metrics", None)):
        assert server.http(path, body, **headers)[0] == 403


def test_a_token_guards_all_but_the_page_and_health(serve):
    server = serve(SPAMWARD_TOKEN=TOKEN)
    assert server.http("/")[0] == server.http("/health")[0] == 200
    assert server.http("/api/scan", HAM)[0] == server.http("/metrics", Password="wrong")[0] == 401
    assert server.http("/checkv2", HAM, Password=TOKEN)[0] == 200
    assert (
        server.http("/api/scan", HAM, Authorization=f"Bearer {TOKEN}", Host="mx.example")[0] == 200
    )


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("/nowhere", None, 404),
        ("/api/scan", None, 405),
        ("/api/scan", b" ", 400),
        ("/api/learn", HAM, 400),
        ("/api/topics", b"a: [", 400),
    ],
)
def test_a_bad_request_gets_its_cause(server, path, body, status):
    found, answer = server.http(path, body)
    assert found == status and answer["error"]
