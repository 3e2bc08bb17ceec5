"""`spamward status`: the model, settings and corrections in use."""

import math
from argparse import Namespace

from spamward import __version__
from spamward.cli import terminal
from spamward.engine import model, settings
from spamward.engine.stores.folder import Folder
from spamward.filter import Filter


def run(options: Namespace) -> int:
    judge = Filter(options.model)
    store, own, current = judge.store(), judge.settings, judge.model
    counts = store.counts() if store else {"spam": 0, "ham": 0, "sent": 0}
    correspondents = len(store.correspondents()) if store else 0
    threshold = own.spam_threshold or 1 / (1 + math.exp(-current.spam_log_odds))
    name = "shipped" if current.folder == model.SHIPPED else str(current.folder)
    path = judge.home / settings.SETTINGS_FILE
    database = judge.corrections.name
    if options.json:
        record = {
            "version": __version__,
            "model": terminal.json_text(name),
            "arch": judge.arch,
            "fingerprint": current.fingerprint,
            "spam_threshold": threshold,
            "home": terminal.json_text(str(judge.home)),
            "database": database,
            "corrections": counts,
            "correspondents": correspondents,
            "allow": sorted(own.allow),
            "block": sorted(own.block),
            "trusted_servers": sorted(own.trusted_servers),
        }
        terminal.print_json([record])
        return 0
    rows = {
        "version": __version__,
        "model": f"{name}, from {current.spam_count:,} spam and {current.ham_count:,} ham",
        "verdicts": f"unsure from a score of 0.5, spam from {threshold:.4g}",
        "corrections": ", ".join(f"{count:,} {label}" for label, count in counts.items()),
        "correspondents": f"{correspondents:,}",
        "home": str(judge.home),
        "settings": str(path) if path.exists() else f"the defaults; create {path} to change them",
        "allow list": f"{len(own.allow):,}" + bool(own.allow) * ", for confirmed senders only",
        "block list": f"{len(own.block):,}",
        "trusted servers": ", ".join(sorted(own.trusted_servers))
        or "found from the Received lines",
    }
    if database:
        rows["database"] = database
        if Folder(judge.home).owners():
            rows["database"] += "; the corrections in home count once you import them"
    if judge.arch != "linear":
        rows["model"] += f" ({judge.arch} network)"
        rows["corrections"] = rows["correspondents"] = "not used by a network"
    for label, value in rows.items():
        print(f"{terminal.styled(f'{label:<17}', 'dim')}{terminal.safe(value)}")
    return 0
