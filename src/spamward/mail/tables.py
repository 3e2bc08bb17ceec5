"""Messages as the rows of a CSV or JSON Lines file."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from spamward.errors import InputError
from spamward.mail import labels, limits
from spamward.mail.compose import compose
from spamward.mail.item import Item

# Column names in order of preference, as letters and digits in lower case.
_BODY = ("body", "text", "message", "content", "emailtext", "emailbody", "messagebody", "email")
_SURELY_LABEL = ("label", "spam", "isspam", "spamham")
_LABEL = (*_SURELY_LABEL, "labels", "class", "category", "emailtype", "type")
_SENDER = ("from", "sender", "fromaddress")
_SEPARATORS = ",;\t|"
_TITLE_LINES = 30
_NO_BODY = "no column named body or text"
_WHOLE_DOCUMENT = re.compile(r"\s*(?:\[|\{\s*\n)")
_LEADING_SUBJECT = re.compile(r"Subject:(.*)\n")
_WHOLE_MESSAGE = re.compile(
    r"(?:From .*\n)?(?=(?:.++\n)*?From:)(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+){2,}+\r?\n"
)
_LINE = re.compile(r"(?!\Z)([^\r\n]*+)(?:\r\n?|\n)?")
# Python and pandas write NaN for a missing value, and scraped text holds lone surrogates.
_JSON = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def _lines(text: str) -> Iterator[str]:
    """The lines of `text`, whatever ends them, without a second copy of all of it."""
    return (line[1] + "\n" for line in _LINE.finditer(text))


def _column(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def _first(row: Mapping[str, str], names: tuple[str, ...]) -> str:
    return next((row[name] for name in names if name in row), "")


def _item(source: str, row: Mapping[str, str]) -> Item:
    body, subject = _first(row, _BODY), row.get("subject", "")
    label = labels.of_cell(_first(row, _LABEL))
    cells = {name: row[name].strip() for name in ("topic", "date") if name in row}
    item = Item(source, b"", label, None, any(name in row for name in _SURELY_LABEL), cells)
    if "subject" not in row:
        if _WHOLE_MESSAGE.match(body, 0, limits.HEADER_BYTES):
            return item._replace(raw=body.encode(errors="replace"))
        if leading := _LEADING_SUBJECT.match(body):
            body, subject = body[leading.end() :], leading[1]
    sender, html = _first(row, _SENDER), row.get("html", "").strip()
    if row.get("fromname") and "<" not in sender:  # as Outlook exports it
        sender = f"{row['fromname']} <{sender}>" if sender else row["fromname"]
    return item._replace(raw=compose(html or body, subject, sender, is_html=bool(html)))


def read_csv(source: str, text: str) -> Iterator[Item]:
    """Yield a message for each row. The header row is found by its body column."""
    separator, columns, skipped = _find_header(islice(_lines(text), _TITLE_LINES))
    csv.field_size_limit(limits.MESSAGE_BYTES)
    lines = islice(_lines(text), skipped, None)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    count = 0
    while True:
        line = skipped + rows.line_num + 1
        try:
            cells = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            count += 1
            cause = "a cell is too large" if "limit" in str(error) else "unbalanced quotes"
            yield Item(f"{source}#{count}", error=f"line {line}: {cause} ({error})")
            continue
        is_header_again = len(cells) == len(columns) and all(
            _column(cell[:100]) == name for cell, name in zip(cells, columns, strict=True)
        )
        if is_header_again or not any(map(str.strip, cells)):
            continue
        count += 1
        if len(cells) < len(columns) - columns.count("") or any(
            map(str.strip, cells[len(columns) :])
        ):
            problem = f"line {line} has {len(cells)} cells, and the header has {len(columns)}"
            yield Item(f"{source}#{count}", error=problem)
        else:
            yield _item(f"{source}#{count}", dict(zip(columns, cells, strict=False)))


def _find_header(lines: Iterable[str]) -> tuple[str, list[str], int]:
    """The separator, the column names, and the number of lines up to the first row."""
    for number, line in enumerate(lines, 1):
        splits = {
            separator: [_column(cell) for cell in line[: limits.FIELD_CHARS].split(separator)]
            for separator in _SEPARATORS
        }
        separator, columns = max(splits.items(), key=lambda split: len(split[1]))
        if any(name in columns for name in (*_BODY, "html")):
            for name in ("subject", *_BODY, *_LABEL):
                if columns.count(name) > 1:
                    raise InputError(f"line {number} has two columns named {name}")
            return separator, columns, number
    raise InputError(f"{_NO_BODY} in the first {_TITLE_LINES} lines")


def read_json_lines(source: str, text: str) -> Iterator[Item]:
    """Yield a message for each object, be they one to a line or in one array."""
    if _WHOLE_DOCUMENT.match(text):
        try:
            document = _JSON.decode(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"not valid JSON: {error}") from None
        for count, record in enumerate(document if isinstance(document, list) else [document], 1):
            yield _record(f"{source}#{count}", record)
        return
    lines = enumerate(_lines(text), 1)
    for count, (number, line) in enumerate((pair for pair in lines if pair[1].strip()), 1):
        try:
            item = _record(f"{source}#{count}", _JSON.decode(line.strip()))
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            item = Item(f"{source}#{count}", error=f"line {number} is not valid JSON: {cause}")
        yield item


def _record(source: str, record: object) -> Item:
    if not isinstance(record, dict):
        return Item(source, error="not a JSON object")
    row = {_column(name): "" if value is None else str(value) for name, value in record.items()}
    if not any(name in row for name in (*_BODY, "html", "subject")):
        return Item(source, error="no field named body or text")
    return _item(source, row)
