"""A report as plain data, for programs and spreadsheets."""

import csv
import io
from dataclasses import asdict

from spamward import __version__
from spamward.audit.plan import Setting
from spamward.audit.results import CLEAN, Rate, Report, Trial

FORMAT = 1
_COUNTS = "caught_spam missed_spam lost_ham passed_ham errors changed flipped words_chosen".split()
_RATES = "accuracy missed_spam_rate lost_ham_rate precision recall".split()
_COLUMNS = [
    "filter",
    *Setting._fields,
    *_COUNTS,
    *(name + end for name in _RATES for end in ("", "_low", "_high")),
    "f1",
]


def as_record(report: Report) -> dict[str, object]:
    """Rates run from 0 to 1, and are None where the mail cannot give them."""
    return {
        "format": FORMAT,
        "spamward": __version__,
        "plan": asdict(report.plan) | {"words": report.plan.word_share},
        "mail": {"spam": report.spam, "ham": report.ham, "drawn_from": report.drawn_from},
        "complete": report.is_complete,
        "notes": report.notes,
        "filters": [each._asdict() for each in report.filters],
        "worst": [_row(worst) for name in report.targets if (worst := report.worst(name))],
        "trials": [
            _row(each) | {"example": each.example and each.example._asdict()}
            for each in _ordered(report)
        ],
        "costs": [each._asdict() for each in report.costs],
    }


def as_csv(report: Report) -> str:
    """A row for each trial. It holds nothing of the mail."""
    out = io.StringIO()
    table = csv.writer(out)
    table.writerow(_COLUMNS)
    table.writerows(map(_inert, _row(each).values()) for each in _ordered(report))
    return out.getvalue()


def _ordered(report: Report) -> list[Trial]:
    main = [
        each
        for name in report.targets
        for each in (*report.attacks(name, CLEAN), *report.attacks(name))
    ]
    return main + [each for each in report.trials if each.setting.is_curve_point]


def _row(trial: Trial) -> dict[str, object]:
    rates: list[Rate | None] = [getattr(trial, name) for name in _RATES]
    values = [
        trial.filter,
        *trial.setting,
        *(getattr(trial, name) for name in _COUNTS),
        *(value for rate in rates for value in rate or [None] * 3),
        trial.f1,
    ]
    return dict(zip(_COLUMNS, values, strict=True))


def _inert(cell: object) -> object:
    """A name that a spreadsheet would run as a formula gets an apostrophe in front."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if is_formula else cell
