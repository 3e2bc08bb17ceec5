"""A report's forms: JSON, CSV and one HTML page."""

from pathlib import Path

import orjson

from spamward.audit.report.page import as_html
from spamward.audit.report.records import as_csv, as_record
from spamward.audit.results import Report
from spamward.mail.sources import PathName

__all__ = ["PAGE", "as_csv", "as_html", "as_record", "write"]
PAGE = "audit.html"


def write(report: Report, folder: PathName) -> None:
    """Write audit.html, audit.json and audit.csv."""
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    contents = {
        PAGE: as_html(report).encode(errors="replace"),
        "audit.json": orjson.dumps(as_record(report), option=options),
        "audit.csv": as_csv(report).encode(errors="replace"),
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        Path(folder, name).write_bytes(content)
