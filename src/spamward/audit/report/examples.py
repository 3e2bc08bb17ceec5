"""Messages before and after an attack, with the differences marked."""

from difflib import SequenceMatcher

from spamward.audit.report import wording
from spamward.audit.results import Example, Report, Trial
from spamward.pages.markup import Markup, joined, tag

_OPEN = 3  # for each filter


def blocks(report: Report, name: str) -> list[Markup]:
    """One for each attack that turned a verdict, the worst of them unfolded."""
    shown: dict[str, Markup] = {}
    for trial in report.attacks(name):
        if trial.example and trial.setting.attack not in shown:
            shown[trial.setting.attack] = _block(trial, trial.example, len(shown) < _OPEN)
    return list(shown.values())


def _block(trial: Trial, example: Example, is_open: bool) -> Markup:
    old, new = example.before.split(), example.after.split()
    before, after = [], []
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, added = " ".join(old[a:b]), " ".join(new[c:d])
        # Two excerpts of one text end at different places, which is no difference.
        is_same = kind == "equal" or (
            b == len(old) and old[-1] == "…" and not (gone[:-1] and added[:-1])
        )
        before += [gone if is_same or not gone else tag("del", gone), " "]
        after += [added if is_same or not added else tag("ins", added), " "]
    is_spam = example.label == "spam"
    was, became = ("caught", "missed") if is_spam else ("passed", "lost")

    def side(title: str, score: float, text: Markup) -> Markup:
        return tag("div", tag("h4", title, tag("span", f" score {score:.4g}")), tag("p", text))

    return tag(
        "details.example",
        tag(
            "summary",
            tag("b", wording.attack(trial.setting)),
            tag("span", f" turned {trial.flipped:,} of {trial.changed:,} altered messages"),
        ),
        tag(
            "div.pair",
            side(f"Before: {example.label} {was}", example.score_before, joined(before)),
            side(f"After: {example.label} {became}", example.score_after, joined(after)),
        ),
        tag("p.source", example.source),
        **({"open": ""} if is_open else {}),
    )
