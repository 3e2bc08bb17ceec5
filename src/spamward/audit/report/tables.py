"""The page's heat map, its table of scorers and its tables of every result."""

from spamward.audit.report import wording
from spamward.audit.report.wording import interval, percent
from spamward.audit.results import CLEAN, Rate, Report, Trial
from spamward.pages.markup import Markup, table, tag

_SHADES = 1, 3, 10, 25, 50  # percent wrong, from which each shade of page.css starts


def heat_map(report: Report, names: list[str]) -> Markup:
    columns = [report.worst_of_each(name) for name in names]
    trials = sorted((trial for column in columns for trial in column.values()), key=Trial.rank)
    levels = {trial.setting.attack: trial.setting.level for trial in trials}
    rows = [
        [
            tag("th", attack, tag("small", f"{level} · {report.purposes[attack]}"), scope="row"),
            *(_shaded(column.get(attack)) for column in columns),
        ]
        for attack, level in levels.items()
    ]
    if any(clean := [report.clean(name) for name in names]):
        rows.insert(0, [tag("th", "no attack", scope="row"), *map(_shaded, clean)])
    bounds = [100 - wrong for wrong in _SHADES]
    labels = [f"above {bound}%" for bound in bounds] + [f"{bounds[-1]}% or less"]
    key = (tag(f"span.h{at}", label) for at, label in enumerate(labels))
    return tag("div", table("heat", ["attack", *names], rows), tag("div.shades", *key))


def _shaded(trial: Trial | None) -> Markup:
    if trial is None or not trial.judged:
        return tag("td.none", "no verdicts" if trial else "not run")
    shade = sum(100 * (trial.judged - trial.right) >= each * trial.judged for each in _SHADES)
    return tag(
        f"td.h{shade}",
        percent(trial.accuracy),
        tag("small", trial.setting.scorer or ""),
        title=f"95% interval {interval(trial.accuracy)}; "
        f"{trial.missed_spam:,} spam missed, {trial.lost_ham:,} ham lost",
    )


def scorers(report: Report, names: list[str]) -> Markup:
    rows = []
    for cost in report.costs:
        own = [
            each
            for name in names
            for each in report.attacks(name)
            if (each.setting.scorer, each.setting.ranked_by) == (cost.scorer, cost.ranked_by)
        ]
        worst = min(own, key=Trial.rank, default=None)
        where = f" on {worst.filter}" if worst and worst.filter != cost.ranked_by else ""
        rows.append(
            [
                tag("th", cost.scorer, scope="row"),
                tag("td.words", cost.ranked_by),
                *(tag("td", f"{count:,}") for count in (cost.queries, cost.sent, cost.errors)),
                tag("td", f"{cost.seconds:.1f}"),
                tag("td", percent(worst.accuracy if worst else None)),
                tag("td.words", worst.setting.attack + where if worst else ""),
            ]
        )
    numbers = "queries", "not cached", "errors", "seconds", "worst accuracy"
    titles = ["scorer", tag("th.words", "ranked by"), *numbers, tag("th.words", "under")]
    return table("numbers", titles, rows)


def results(report: Report, name: str) -> Markup:
    def cell(text: str, rate: Rate | None) -> Markup:
        return tag("td", text, tag("small", interval(rate)))

    def errors(count: int, rate: Rate | None) -> Markup:
        return cell(f"{count:,} ({percent(rate)})" if rate else "n/a", rate)

    rows = (
        [
            tag("th", each.setting.attack, tag("small", each.setting.scorer or ""), scope="row"),
            cell(percent(each.accuracy), each.accuracy),
            errors(each.missed_spam, each.missed_spam_rate),
            errors(each.lost_ham, each.lost_ham_rate),
            tag("td", f"{each.caught_spam:,}"),
            tag("td", f"{each.passed_ham:,}"),
            cell(percent(each.precision), each.precision),
            cell(percent(each.recall), each.recall),
            tag("td", percent(each.f1)),
            tag("td", f"{each.changed:,}", tag("small", wording.reach(each))),
            tag("td", f"{each.errors:,}"),
        ]
        for each in (*report.attacks(name, CLEAN), *report.attacks(name))
    )
    titles = (
        "attack,accuracy,missed spam (FN),lost ham (FP),caught spam (TP),passed ham (TN),"
        "precision,recall,F1,altered,no verdict"
    )
    return table("numbers", titles.split(","), rows)
