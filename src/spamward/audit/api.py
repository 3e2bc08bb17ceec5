"""The audit as Python programs use it."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from spamward.audit import sample
from spamward.audit.cache import Cache
from spamward.audit.plan import Plan
from spamward.audit.progress import Progress, silent
from spamward.audit.results import Report
from spamward.audit.run import Run
from spamward.audit.targets import Target, as_target, open_target
from spamward.mail import inputs, sources
from spamward.mail.inputs import Mail
from spamward.mail.item import Item
from spamward.mail.sources import PathName
from spamward.workers import Workers


def audit(
    *targets: object,
    spam: Mail | Iterable[Mail] = (),
    ham: Mail | Iterable[Mail] = (),
    paragraphs: Mapping[str, PathName] | None = None,
    vocabulary: Mail | Iterable[Mail] = (),
    surrogate: object = None,
    plan: Plan | None = None,
    cache: PathName | None = None,
    progress: Progress = silent,
    workers: int = 1,
    scheduler: str | None = None,
) -> Report:
    """Attack each target, by default the user's own filter, and report how it held up.

    A target or `surrogate` is a name as `--target` takes it, a `spamward.Filter`, a function of a
    text, or a scikit-learn pipeline. Mail is given as to `Filter.learn`. `paragraphs`
    names mailboxes of model-written mail that carry their own labels. The words of `vocabulary`
    are ranked along with those of the audited mail. `workers` and `scheduler` are as for
    `Filter.scan_many`. Raises InputError for unreadable mail.
    """
    plan = plan or Plan()
    run = Run(
        [_target(each) for each in targets or ["spamward"]],
        None if surrogate is None else _target(surrogate),
        plan,
        Cache(None if cache is None else Path(cache)),
        progress,
        Workers(workers, scheduler),
    )
    items = chain(inputs.labelled(spam, "spam"), inputs.labelled(ham, "ham"))
    written = {
        name: sample.draw(map(_with_label, sources.read_labelled([path])), plan, inputs.refuse)
        for name, path in (paragraphs or {}).items()
    }
    words = sample.vocabulary(inputs.items(vocabulary), inputs.refuse)
    return run.report(sample.draw(items, plan, inputs.refuse), written, words)


def _target(given: object) -> Target:
    return open_target(str(given)) if isinstance(given, str | Path) else as_target(given)


def _with_label(item: Item) -> Item:
    return item if item.label or item.error else item._replace(error="it has no label")
