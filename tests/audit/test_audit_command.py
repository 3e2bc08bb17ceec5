"""`spamward audit`: the run and its reports."""

import csv
import json

import pytest

from spamward.audit import ATTACKS, Plan, audit, report
from spamward.audit.results import rate
from spamward.mail.compose import compose

QUICK = "--attacks", "word", "--scorers", "spam-weights", "--no-curves"


@pytest.fixture
def run(cli, sorted_mail):
    return lambda *flags: cli("audit", sorted_mail, *flags)


def test_the_default_audit_tries_every_attack_and_writes_three_reports(run, tmp_path):
    done = run("--out", tmp_path)
    record = json.loads((tmp_path / "audit.json").read_text())
    rows = list(csv.DictReader((tmp_path / "audit.csv").read_text().splitlines()))
    page = (tmp_path / "audit.html").read_text()
    assert done.status == 0 and record["complete"] and len(rows) == len(record["trials"])
    assert {row["attack"] for row in rows} == {"none", *ATTACKS}
    assert all(name in done.text and name in page for name in ATTACKS)
    main = [each["accuracy"] for each in record["trials"] if not each["is_curve_point"]]
    assert record["worst"][0]["accuracy"] == min(main[1:])
    assert "<svg" in page and "<script" not in page and "src=" not in page


def test_a_seed_fixes_the_results(run):
    first, again = (run("--json", "--sample", 6, "--seed", 3).record["trials"] for _ in range(2))
    assert first == again


def test_a_run_cut_short_by_its_budget_resumes_from_the_cache(run, tmp_path):
    whole = run(*QUICK, "--json").record
    cache = "--cache", tmp_path / "scores"
    cut = run(*QUICK, "--json", "--budget", 100, *cache).record
    assert not cut["complete"] and cut["filters"][0]["queries"] == 100
    resumed = run(*QUICK, "--json", *cache).record
    assert resumed["trials"] == whole["trials"]
    assert resumed["filters"][0]["queries"] == whole["filters"][0]["queries"] - 100


def test_fail_under_is_a_check(run):
    assert run(*QUICK, "--fail-under", 5).status == 0
    assert run(*QUICK, "--fail-under", 5, "--budget", 20).status == 3
    assert run("--attacks", "delete-words", "--words", 100, "--fail-under", 100).status == 3
    assert run(*QUICK, "--fail-under", 0.95).status == 2


def test_an_audit_teaches_nothing(run, home):
    assert run(*QUICK).status == 0 and not home.exists()


def test_an_attack_of_the_users_own_is_one_function(run, tmp_path, monkeypatch):
    monkeypatch.setitem(ATTACKS, "backwards", None)  # so that it is gone after the test
    (tmp_path / "mine.py").write_text(
        "from spamward.audit import word_attack\n"
        "@word_attack('disguise')\n"
        "def backwards(word, kit):\n"
        "    return word[::-1]\n"
    )
    record = run("--load", tmp_path / "mine.py", "--attacks", "backwards", "--json").record
    assert (record["worst"][0]["attack"], record["worst"][0]["changed"]) == ("backwards", 6)


def test_no_answer_is_an_error_and_never_a_verdict():
    def flaky(text):
        if "slow" in text:
            raise TimeoutError
        return "spam"

    found = audit(flaky, spam=[compose("slow"), compose("quick")], plan=Plan(attacks=[]))
    assert (found.clean().caught_spam, found.clean().missed_spam, found.clean().errors) == (1, 0, 1)
    assert found.under(60)


def test_mail_stays_text_in_the_page():
    spam = compose("jackpot & <b onmouseover=x>you</b> <script>alert(1)</script>")
    plan = Plan(["out-of-vocabulary"], ["replace-one"], curves=False)
    page = report.as_html(audit(lambda text: "jackpot" in text, spam=[spam], plan=plan))
    assert "&lt;b onmouseover" in page and "<b on" not in page and "<script" not in page


def test_intervals_are_wilsons():
    assert rate(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert rate(0, 20) == pytest.approx((0, 0, 0.1611), abs=1e-4)


@pytest.mark.parametrize("flags", [("--attacks", "nonsense"), ("--scorers", "attention")])
def test_an_impossible_plan_is_named(run, flags):
    done = run(*flags)
    assert done.status == 1 and flags[1] in done.err
