"""Phrases that the page and the terminal share."""

from spamward.audit.plan import Setting
from spamward.audit.results import PARAGRAPH, Rate, Report, Trial


def percent(rate: Rate | float | None) -> str:
    """Only a perfect result reads 100.0%."""
    if rate is None:
        return "n/a"
    value = rate.value if isinstance(rate, Rate) else rate
    return f"{min(value, 0.999) if value < 1 else value:.1%}"


def interval(rate: Rate | None) -> str:
    return "" if rate is None else f"{100 * rate.low:.1f}-{100 * rate.high:.1f}"


def attack(setting: Setting) -> str:
    if setting.level == PARAGRAPH:
        return f"the written set {setting.attack}"
    return f"{setting.attack} by {setting.scorer}" if setting.scorer else setting.attack


def reach(trial: Trial) -> str:
    return "" if trial.words_chosen is None else f"{trial.words_chosen:.0%} of words"


def mail(report: Report) -> str:
    count = report.spam + report.ham
    drawn = f", drawn from {report.drawn_from:,}" if report.drawn_from > count else ""
    return f"{report.spam:,} spam and {report.ham:,} ham{drawn}"


def scope(report: Report) -> str:
    return "the vocabulary" if report.plan.scope == "corpus" else "each message's words"


def strength(report: Report) -> str:
    plan = report.plan
    classes = "spam alone" if plan.classes == "spam" else "spam and ham"
    rankers = {cost.ranked_by for cost in report.costs}
    is_own = all(each.setting.ranked_by in (None, each.filter) for each in report.trials)
    return (
        f"Word and character attacks alter {classes}: "
        f"the top {plan.word_share:g}% of {scope(report)}, "
        f"as ranked by {'the filter itself' if is_own else min(rankers)}, "
        f"and {plan.characters:g}% of a word's characters."
    )
