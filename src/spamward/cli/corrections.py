"""`spamward corrections`: export and import."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from spamward.cli import tally
from spamward.engine import settings
from spamward.engine.stores import rows
from spamward.engine.stores.folder import Folder, Keeper
from spamward.errors import InputError


def run(options: Namespace) -> int:
    home = settings.default_home()
    own, other = settings.load(home).corrections(home), Folder(Path(options.folder))
    if other.root.is_file():
        raise InputError(f"{other.root} is a file; name a folder of corrections")
    if other.root.resolve() == own.root.resolve():
        raise InputError(f"{other.root} holds the very corrections that are in use")
    with own.keeper() as keeper:
        outcomes = _merge(keeper, other) if options.action == "export" else _merge(other, keeper)
    if not outcomes:
        where = "in use" if options.action == "export" else f"in {other.root}"
        raise InputError(f"there are no corrections {where}")
    tally.report(outcomes, 0, options.json, added=f"{options.action}ed")
    return 0


def _merge(source: Keeper, target: Keeper) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for owner in source.owners():
        with source.rows(owner) as given, target.rows(owner, writes=True) as held:
            outcomes += rows.merge(given, held)
    return outcomes
