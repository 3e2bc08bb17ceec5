"""Print what became of some corrections."""

from collections import Counter

from spamward.cli import terminal

_WORDING = {
    "relabelled": "relabelled",
    "known": "already known",
    "forgotten": "forgotten",
    "unknown": "never learned",
}


def report(outcomes: Counter[str], skipped: int, as_json: bool, added: str = "learned") -> None:
    wording = {"added": added} | _WORDING
    if as_json:
        terminal.print_json([{name: outcomes[name] for name in wording} | {"skipped": skipped}])
    else:
        parts = [f"{outcomes[name]:,} {words}" for name, words in wording.items() if outcomes[name]]
        print(", ".join(parts + [f"{skipped:,} skipped"] * bool(skipped)))
