"""`spamward topics`, with the default method and with the shipped topics."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from spamward import Filter, topics
from spamward.errors import InputError, ModelError
from spamward.mail.compose import compose
from spamward.topics import seeds

WORDS = {
    "loans": "mortgage refinance lender approval equity broker",
    "pills": "аптека таблетки дозировка рецепт врач лекарство",
    "prizes": "当選金額 抽選結果 宝籤賞品 応募締切 豪華景品 受取手続",
}
SEEDS = {"loans": ["Refinanc"], "pills": ["АПТЕКА"], "prizes": ["当選"]}
LOAN = "Your mortgage is approved! Refinance your loan now at a low rate, even with bad credit!"


def rows(count, seed=0):
    """Most messages hold no seed."""
    choose = random.Random(seed).sample
    return [
        {"subject": "Hello", "body": " ".join(choose(words.split(), 2)), "topic": topic}
        | {"date": f"2025-{at % 12 + 1:02}-03", "from": f"a@{topic}.example"}
        for at in range(count)
        for topic, words in WORDS.items()
    ]


def write(path, records):
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


@pytest.fixture
def fit(cli, tmp_path):
    def run(chosen=SEEDS, *flags):
        (tmp_path / "seeds").write_text(json.dumps(chosen))
        pile = write(tmp_path / "pile.jsonl", rows(40))
        return cli("topics", "fit", pile, "--seeds", tmp_path / "seeds", "--out", tmp_path, *flags)

    return run


def test_a_fit_sorts_new_mail_in_any_language(cli, fit, tmp_path):
    assert "lender" in fit(SEEDS, "--json").record["topics"]["loans"]["words"]
    new = write(tmp_path / "new.jsonl", rows(5, seed=1))
    labelled = cli("topics", "label", new, "--model", tmp_path, "--json").records
    assert [each["topic"] for each in labelled] == [*WORDS] * 5
    from_python = topics.fit(tmp_path / "pile.jsonl", SEEDS).label(new)
    assert [each.score for each in from_python] == pytest.approx([e["score"] for e in labelled])


def test_a_message_that_fits_nothing_is_other_only_on_request(fit, tmp_path):
    fit()
    model = topics.load(tmp_path)
    assert next(model.label("unrelated gardening")).topic in SEEDS
    assert next(model.label("unrelated gardening", other=True)).topic == "other"


def test_missing_and_shared_seeds_are_reported(fit):
    run = fit({"loans": ["lender", "zebra", "broker"], "pills": ["врач", "broker"], "x": ["yak"]})
    assert run.status == 0 and "'zebra' of loans" in run.err and "every seed of x" in run.err
    assert "'broker' is a seed of loans and pills" in run.err
    assert "none of the seeds" in fit({"a": ["zebra"], "b": ["yak"]}).err


@pytest.mark.parametrize("setting", ["rounds=0", "rounds=1.5", "nonsense=1", "other_below=nan"])
def test_a_bad_setting_is_named(fit, setting):
    run = fit(SEEDS, "--set", setting)
    assert run.status == 1 and setting.partition("=")[0] in run.err


@pytest.mark.parametrize(
    "content",
    [
        b'{"a": ["no", "free  money"], "b": ["401"]}',
        b'\xef\xbb\xbf{\r\n\t"a": ["No", "Free Money",],\r\n\t"b": [401],\r\n}',
        b"# mine\na:\n  - no\n  - FREE money\n\nb: 401\n",
        "a: no, free money\nb: [401]\n".encode("utf-16"),
    ],
)
def test_seeds_are_read_as_people_type_them(content, tmp_path):
    (tmp_path / "seeds").write_bytes(content)
    assert seeds.read(tmp_path / "seeds") == {"a": ["no", "free money"], "b": ["401"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": ["x"], "A": ["y"]}', "twice"),
        ("a: x\nb:\n", "no seeds"),
        ("a: x\nb: {c: d}", "list of words"),
        ("a: x", "2 to 200 topics"),
        ("[1, 2]", "each topic its words"),
        ("{" * 5000, "neither JSON nor YAML"),
    ],
)
def test_bad_seeds_get_their_cause(content, cause, tmp_path):
    (tmp_path / "seeds").write_text(content)
    with pytest.raises(InputError, match=cause):
        seeds.read(tmp_path / "seeds")


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=1))
def test_f1_is_scikit_learns(pairs):
    true, chosen = zip(*pairs, strict=True)
    found = topics.evaluate(true, chosen)
    assert found.micro_f1 == pytest.approx(f1_score(true, chosen, average="micro"))
    assert found.macro_f1 == pytest.approx(f1_score(true, chosen, average="macro"))


def test_eval_takes_topics_from_a_column_or_from_folders(cli, fit, tmp_path):
    fit()
    mail = write(tmp_path / "m.jsonl", [*rows(2), {"body": "lender", "topic": "Pills"}])
    (tmp_path / "Loans").mkdir()
    (tmp_path / "Loans" / "1.eml").write_bytes(compose("mortgage broker"))
    flags = "--model", tmp_path, "--json", "--out", tmp_path / "plot.html"
    record = cli("topics", "eval", mail, tmp_path / "Loans", *flags).record
    assert (record["micro_f1"], record["confusion"]["pills"]["loans"]) == (7 / 8, 1)
    assert "micro F1 0.875" in (tmp_path / "plot.html").read_text()


def test_the_report_has_trends_words_and_senders_as_text(cli, fit, tmp_path):
    fit()
    hostile = {"subject": "<script>x</script>", "body": "lender mortgage"}
    mail, page = write(tmp_path / "m.jsonl", [*rows(24), hostile]), tmp_path / "page.html"
    assert cli("topics", "report", mail, "--model", tmp_path, "--out", page).status == 0
    html = page.read_text()
    assert all(each in html for each in ("loans.example (24)", "<b>lender</b>", "2025-", "1 of 73"))
    assert "&lt;script" in html and "<script" not in html


def test_spam_gets_a_topic_out_of_the_box_and_ham_none(cli):
    spam = compose(LOAN, "Lowest mortgage rates, apply now!")
    assert b"X-Spam-Topic: insurance" in cli("filter", stdin=spam).out
    assert cli("scan", "--json", stdin=spam).record["topic"] == "insurance"
    assert Filter().scan("The patch for the parser is attached, please review.").topic is None


def test_a_fitted_model_replaces_the_shipped_topics(cli, fit, configure, tmp_path):
    fit()
    spam = compose(LOAN, "Lowest mortgage rates, apply now!")
    assert cli("scan", "--json", "--topics", tmp_path, stdin=spam).record["topic"] == "loans"
    configure(f"topics = '{tmp_path}'")
    assert Filter().scan(spam).topic == "loans"


def test_damaged_topics_are_refused_and_the_mail_passes(cli, fit, tmp_path):
    fit()
    stored = tmp_path / "topics.safetensors"
    stored.write_bytes(stored.read_bytes()[:-9])
    with pytest.raises(ModelError, match="damaged"):
        topics.load(tmp_path)
    assert cli("filter", "--topics", tmp_path, stdin=compose(LOAN)).out.endswith(LOAN.encode())


def test_seeds_and_mail_may_be_pasted_from_a_page(cli, tmp_path):
    (tmp_path / "seeds").write_text("```yaml\nloans:\xa0[debt]\npills: [dose]\n```\n", "utf-8")
    assert seeds.read(tmp_path / "seeds") == {"loans": ["debt"], "pills": ["dose"]}
    (tmp_path / "mail.csv").write_text("```csv\nsubject,body\nHello,there\n```")
    assert cli("show", tmp_path / "mail.csv", "--json").record["text"] == "there"
