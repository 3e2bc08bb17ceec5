"""CSV and JSON Lines files, as programs and spreadsheets save them."""

import gzip
import json

import pytest
from handmade import flat, write

from spamward.mail import sources
from spamward.mail.message import parse

CSV = 'subject,body,label\nCafé,"Hi Zoë,\nbring ""the"" 5 €; ok",ham\nWin,Claim it,spam\n'
RECORDS = [
    {"subject": "Café", "body": 'Hi Zoë,\nbring "the" 5 €; ok', "label": 0},
    {"subject": "Win", "body": "Claim it", "label": 1},
]
ROWS = [("Café", 'Hi Zoë, bring "the" 5 €; ok', "ham"), ("Win", "Claim it", "spam")]
JSONL = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def separated(by):
    return CSV.replace(",\n", "\0").replace(",", by).replace("\0", ",\n")


TABLES = {
    "plain.csv": CSV,
    "CAPITALS.CSV": CSV.replace("subject,body,label", " Subject , BODY ,Spam/Ham"),
    "excel-utf8.csv": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "excel-windows.csv": separated(";").encode("cp1252"),
    "excel-mac.csv": CSV.replace("\n", "\r").replace(",\r", ",\n"),
    "excel-unicode.tsv": separated("\t").encode("utf-16"),
    "hint.csv": "sep=;\n" + separated(";"),
    "titled.csv": "Exported 9 February,,\n\n" + CSV + ",,\n\n",
    "joined.csv": CSV.replace("Win,", "subject,body,label\nWin,"),
    "no-last-break.csv": CSV.rstrip(),
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "plain.jsonl": JSONL,
    "windows.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "text.ndjson": JSONL.replace('"body"', '"text"'),
    "no-ending": JSONL,
    "array.json": json.dumps(RECORDS, indent=2),
}


def items(folder, name, content):
    return list(sources.read([write(folder, {name: content}) / name]))


def rows(folder, name, content):
    return [
        item.error or (parse(item.raw).subject, flat(parse(item.raw).text), item.label)
        for item in items(folder, name, content)
    ]


def only_message(folder, **record):
    [item] = items(folder, "a.jsonl", json.dumps(record))
    return parse(item.raw)


@pytest.mark.parametrize("name", TABLES)
def test_the_same_rows_however_saved(tmp_path, name):
    assert rows(tmp_path, name, TABLES[name]) == ROWS


@pytest.mark.parametrize(
    ("cells", "label"),
    [
        (
            ["spam", " SPAM ", "ｓｐａｍ", "Phishing Email", "1", "1.0", "1,0", "TRUE", "WAHR"],
            "spam",
        ),
        (["ham", "not spam", "non-spam", "Safe Email", "0", "0.0", "-1", "false"], "ham"),
        (["", "n/a", "2", "10", "0.5", "unsure", "не спам"], None),
    ],
)
def test_label_cells(tmp_path, cells, label):
    table = "text;label\n" + "".join(f"Hello;{cell}\n" for cell in cells)
    assert [item.label for item in items(tmp_path, "a.csv", table)] == [label] * len(cells)


def test_numbered_columns_are_other_columns(tmp_path):
    table = "label_2,body2,body,label\nspam,no,yes,ham\n"
    assert rows(tmp_path, "a.csv", table) == [("", "yes", "ham")]


def test_outlook_exports_the_sender_in_two_columns(tmp_path):
    table = '"Subject","Body","From: (Name)","From: (Address)"\n"a","b","Ines","ines@example.org"\n'
    [item] = items(tmp_path, "a.csv", table)
    assert parse(item.raw).sender == "Ines <ines@example.org>"


@pytest.mark.parametrize(
    ("record", "subject", "text"),
    [
        ({"text": "Subject: rota\nsee you"}, "rota", "see you"),
        ({"message": "Date: today\nFrom: a@example.org\nSubject: rota\n\nhi"}, "rota", "hi"),
        ({"text": "Note: one\nAlso: two\n\nthree"}, "", "Note: one Also: two three"),
        ({"subject": "a", "body": "From: me\nTo: you\n\nhi"}, "a", "From: me To: you hi"),
        (
            {"subject": "a\nContent-Type: image/png\n\nb", "body": "hi"},
            "a Content-Type: image/png b",
            "hi",
        ),
        ({"subject": None, "body": 42}, "", "42"),
        ({"subject": float("nan"), "body": "hi"}, "", "hi"),
        ({"subject": "only"}, "only", ""),
        ({"body": "cut \ud83d emoji"}, "", "cut ? emoji"),
        ({"body": "<p>rich <b>text</b></p>"}, "", "rich text"),
        ({"body": "write to <ines@example.org>"}, "", "write to <ines@example.org>"),
        ({"body": "stub", "html": "<b>rich</b>"}, "", "rich"),
        ({"body": "plain", "html": ""}, "", "plain"),
        ({"html": '<meta charset="koi8-r">crème'}, "", "crème"),
    ],
)
def test_a_record_as_a_message(tmp_path, record, subject, text):
    read = only_message(tmp_path, **record)
    assert (read.subject, flat(read.text)) == (subject, text)


def test_a_cell_may_be_longer_than_the_csv_module_allows_by_default(tmp_path):
    assert rows(tmp_path, "a.csv", "body\n" + "x" * 200_000) == [("", "x" * 200_000, None)]


@pytest.mark.parametrize(
    ("name", "line", "problem"),
    [
        ("a.csv", "Hi,one, two,ham", "line 4 has 4 cells, and the header has 3"),
        ("a.csv", "Hi,one", "line 4 has 2 cells"),
        ("a.csv", 'Hi,"one"two,ham', "line 4: unbalanced quotes"),
        ("a.jsonl", '{"body": "cut', "line 2 is not valid JSON"),
        ("a.jsonl", "[" * 100_000, "line 2 is not valid JSON"),
        ("a.jsonl", '"text"', "not a JSON object"),
        ("a.jsonl", '{"id": 7}', "no field named body or text"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_is_reported_and_the_rest_are_read(tmp_path, name, line, problem):
    *first, last = (CSV if name == "a.csv" else JSONL).splitlines()
    before, error, after = rows(tmp_path, name, "\n".join([*first, line, last]))
    assert [before, after] == ROWS
    assert problem in error


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.csv", "id,price\n1,2\n", "no column named body or text"),
        ("a.csv", "body,label,Label\na,1,0\n", "two columns named label"),
        ("a.json", '[{"body": "a"},', "not valid JSON"),
    ],
)
def test_a_table_that_cannot_be_read_names_the_cause(tmp_path, name, content, problem):
    [error] = rows(tmp_path, name, content)
    assert problem in error
