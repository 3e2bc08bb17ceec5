"""An audit's report on a terminal, worst case first."""

import textwrap
from pathlib import Path

from spamward.audit import Report
from spamward.audit.report import wording
from spamward.audit.report.wording import percent
from spamward.cli.terminal import safe, styled

_WIDTH = 80
_NAME = 22
_ROW = "{:<22} {:<12} {:>8} {:>11} {:>11} {:>9}"


def show(report: Report, page: Path | None) -> None:
    for name in report.targets:
        _show_filter(report, name)
    if report.costs:
        print(styled(f"{'scorer':<13}{'queries':>11}{'sent':>11}{'seconds':>9}  ranked by", "bold"))
        for scorer, ranker, queries, sent, _, seconds in report.costs:
            print(f"{scorer:<13}{queries:>11,}{sent:>11,}{seconds:>9.1f}  {safe(ranker)}")
        print()
    about = f"Mail: {wording.mail(report)}." if report.drawn_from else ""
    if report.costs:
        about += f" {wording.strength(report)} Each attack is shown with its worst scorer."
    for text in filter(None, (about, *report.notes)):
        print(textwrap.fill(safe(text), _WIDTH, break_on_hyphens=False))
    if page:
        print(f"Full report: {safe(str(page))}")
    else:
        print(styled("Add --out DIR for a page with every result, curves and examples.", "dim"))


def _show_filter(report: Report, name: str) -> None:
    clean, attacks = report.clean(name), report.attacks(name)
    findings = [f"{percent(clean.accuracy)} accurate on clean mail"] if clean else []
    if attacks and clean and attacks[0].rank() >= clean.rank():
        findings.append("and no attack lowered that")
    elif attacks:
        worst = attacks[0]
        findings.append(f"{percent(worst.accuracy)} at worst ({wording.attack(worst.setting)})")
    print(styled(safe(f"{name}: {', '.join(findings) or 'no results'}"), "bold") + "\n")
    if not findings:
        return
    titles = "attack", "scorer", "accuracy", "95% range", "missed spam", "lost ham"
    print(styled(_ROW.format(*titles), "bold"))
    for trial in (*report.worst_of_each(name).values(), *([clean] if clean else [])):
        attack = safe(trial.setting.attack)
        row = _ROW.format(
            attack if len(attack) <= _NAME else "..." + attack[3 - _NAME :],
            trial.setting.scorer or "",
            percent(trial.accuracy),
            wording.interval(trial.accuracy),
            f"{trial.missed_spam:,}",
            f"{trial.lost_ham:,}",
        )
        print(row + (f"  {trial.errors:,} without a verdict" if trial.errors else ""))
    print()
