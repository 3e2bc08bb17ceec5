"""A report as one HTML page."""

import math

from spamward import pages
from spamward.audit.report import curves, examples, tables, wording
from spamward.audit.report.wording import percent
from spamward.audit.results import Report, Trial
from spamward.pages.markup import Markup, joined, tag


def as_html(report: Report) -> str:
    def weakness(name: str) -> float:
        worst = report.worst(name) or report.clean(name)
        return worst.rank() if worst else math.inf

    names = sorted(report.targets, key=weakness)
    about = f"{wording.mail(report)} · " * bool(report.drawn_from) + f"seed {report.plan.seed}"
    return pages.page("Spam filter audit", about, report.notes, _sections(report, names))


def _sections(report: Report, names: list[str]) -> dict[str, Markup]:
    sections = {"Worst case": tag("div.cards", *(_card(report, name) for name in names))}

    def add(title: str, lead: str, *content: Markup) -> None:
        if content:
            sections[title] = joined([tag("p.lead", lead), *content])

    add(
        "Filter by attack",
        "Accuracy under each attack, with the word scorer that hurt most. "
        + wording.strength(report) * bool(report.costs),
        tables.heat_map(report, names),
    )
    if figures := [figure for name in names for figure in curves.figures(report, name)]:
        lead = "Accuracy as an attack grows, by the scorer that hurt most. Bands are 95% intervals."
        add("Attack strength", lead, tag("div.figures", *figures))
    if report.costs:
        lead = "What it costs to find the words that matter. Random choice is the control."
        add("Word scorers", lead, tables.scorers(report, names))
    add(
        "Examples",
        "Messages that the filter judged rightly until they were attacked. Text that a reader "
        "would not see is shown too, and ◦ stands for a character with no shape.",
        *(
            joined([tag("h3", name), *blocks])
            for name in names
            if (blocks := examples.blocks(report, name))
        ),
    )
    add(
        "All results",
        "Missed spam reached the inbox, and lost ham was wanted mail called spam. Small figures "
        "are Wilson 95% intervals, in percent. A message with no verdict counts in no rate.",
        *(
            tag("details.results", tag("summary", name), tables.results(report, name), open="")
            for name in names
        ),
    )
    return sections


def _card(report: Report, name: str) -> Markup:
    clean, worst = report.clean(name), report.worst(name)
    threshold = next(each.threshold for each in report.filters if each.name == name)
    rows = [_outcome("Worst attack", worst, "worst")] if worst else []
    rows += [_outcome("No attack", clean, "clean")] if clean else []
    return tag(
        "article.card",
        tag("h3", name, tag("span", f" spam from a score of {threshold:.4g}")),
        tag("div.outcomes", *rows or [tag("p", "No results.")]),
    )


def _outcome(title: str, trial: Trial, kind: str) -> Markup:
    rate, spam = trial.accuracy, trial.caught_spam + trial.missed_spam
    ham, reach = trial.judged - spam, wording.reach(trial)
    wrong = (trial.missed_spam, spam, "spam missed"), (trial.lost_ham, ham, "ham lost")
    return tag(
        f"div.{kind}",
        tag("h4", title),
        tag("strong", percent(rate)),
        tag("small", f"accuracy, 95% interval {wording.interval(rate)}" if rate else ""),
        tag("div.bar", tag("i", style=f"width:{rate.value if rate else 0:.1%}")),
        *(
            tag("p", tag("b", f"{n:,}"), f" of {whole:,} {what}")
            for n, whole, what in wrong
            if whole
        ),
        tag("p", f"{trial.errors:,} without a verdict") if trial.errors else "",
        tag("p.cause", wording.attack(trial.setting)) if kind == "worst" else "",
        tag("small", reach and f"aimed at {reach}"),
    )
