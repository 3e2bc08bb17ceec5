"""Accuracy over attack strength, as in the study's Figures 1 and 2, drawn in SVG."""

import math
from collections.abc import Sequence

from spamward.audit.report import wording
from spamward.audit.results import Rate, Report, Trial
from spamward.pages.markup import Markup, tag

_WIDTH, _HEIGHT = 480, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 464, 12, 216
_STYLES = 6  # in page.css
_Line = list[tuple[float, Rate]]


def figures(report: Report, name: str) -> list[Markup]:
    """A figure of the word attacks and one of the character attacks, on one scale."""
    axes = {
        "word": f"share of {wording.scope(report)} attacked",
        "character": "share of a word's characters changed",
    }
    drawn = {level: found for level in axes if (found := _lines(report, name, level))}
    lows = [rate.low for _, lines in drawn.values() for line in lines.values() for _, rate in line]
    depth = 100 * (1 - min(lows, default=0))
    step = next(each for each in (0.2, 0.5, 1, 2, 5, 10, 20) if 6 * each >= depth)
    grid = [100 - step * tick for tick in range(max(1, math.ceil(depth / step)) + 1)]
    return [
        _figure(name, f"{level} attacks, by {scorer}", axes[level], lines, grid)
        for level, (scorer, lines) in drawn.items()
    ]


def _lines(report: Report, name: str, level: str) -> tuple[str, dict[str, _Line]] | None:
    trials = [each for each in report.trials if (each.filter, each.setting.level) == (name, level)]
    scorer = next((each.setting.scorer for each in trials if each.setting.is_curve_point), None)
    clean = report.clean(name)
    if not (scorer and clean and clean.accuracy):
        return None
    lines: dict[str, _Line] = {}
    for trial in trials:
        if trial.setting.scorer == scorer and trial.accuracy:
            line = lines.setdefault(trial.setting.attack, [(0, clean.accuracy)])
            line.append((_strength(trial), trial.accuracy))
    return (scorer, {attack: sorted(line) for attack, line in lines.items()}) if lines else None


def _strength(trial: Trial) -> float:
    return trial.setting.characters or trial.setting.words or 0


def _figure(
    name: str, title: str, axis: str, lines: dict[str, _Line], grid: Sequence[float]
) -> Markup:
    strengths = sorted({strength for line in lines.values() for strength, _ in line})

    def x(strength: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * strength / strengths[-1], 1)

    def y(accuracy: float) -> float:
        return round(_TOP + (_BOTTOM - _TOP) * (100 - 100 * accuracy) / (100 - grid[-1]), 1)

    shapes = [tag("text.middle", axis, x=(_LEFT + _RIGHT) / 2, y=_HEIGHT - 6)]
    for level in grid:
        at = y(level / 100)
        shapes.append(tag("line", x1=_LEFT, x2=_RIGHT, y1=at, y2=at))
        shapes.append(tag("text.end", f"{level:g}%", x=_LEFT - 8, y=at + 4))
    labelled = -math.inf
    for strength in strengths:
        if x(strength) - labelled > 30:
            labelled = x(strength)
            shapes.append(tag("text.middle", f"{strength:g}%", x=labelled, y=_BOTTOM + 18))
    keys = []
    for at, (attack, line) in enumerate(lines.items()):
        band = [(s, rate.high) for s, rate in line] + [(s, rate.low) for s, rate in line[::-1]]
        dots = (
            tag(
                "circle",
                tag("title", f"{attack} at {s:g}%: {wording.percent(rate)}"),
                cx=x(s),
                cy=y(rate.value),
                r=3,
            )
            for s, rate in line
        )
        area = tag("polygon", points=" ".join(f"{x(s)},{y(value)}" for s, value in band))
        path = tag("polyline", points=" ".join(f"{x(s)},{y(rate.value)}" for s, rate in line))
        shapes.append(tag(f"g.s{at % _STYLES}", area, path, *dots))
        keys.append(tag(f"span.s{at % _STYLES}", tag("i"), attack))
    chart = tag("svg", *shapes, viewBox=f"0 0 {_WIDTH} {_HEIGHT}", role="img", aria_label=title)
    return tag(
        "figure", tag("figcaption", name, tag("small", title)), chart, tag("div.keys", *keys)
    )
