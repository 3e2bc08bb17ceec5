"""The filters that an audit can question, and the names that users give them."""

import os

from spamward.audit.targets import python
from spamward.audit.targets.base import Target, TextTarget
from spamward.audit.targets.own import Own
from spamward.errors import InputError
from spamward.filter import Filter

__all__ = ["SPECS", "Target", "TextTarget", "as_target", "open_target"]

SPECS = (
    "spamward, a model's folder, python:MODULE:NAME, hf:NAME, bogofilter[:DIR], spamd:ADDR "
    "or rspamd:URL"
)
_UNVERSIONED = "python", "spamd", "rspamd"
_LONGEST_TIMEOUT = 86_400


def open_target(spec: str, *, timeout: float = 30.0, threshold: float | None = None) -> Target:
    """The filter that `spec` names, ready to score, or a SpamwardError that says why not.

    `timeout` is the seconds that another program may take to answer. `threshold` replaces the
    filter's own. The kinds that cannot tell when they were retrained take `#VERSION` at the end,
    and only then are their scores kept for a later run.
    """
    if not 0 < timeout <= _LONGEST_TIMEOUT:
        raise InputError(f"the time-out must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds")
    kind, _, rest = spec.partition(":")
    rest, _, version = rest.partition("#") if kind in _UNVERSIONED else (rest, "", "")
    target = _opened(spec, kind, rest, timeout)
    if version and not target.is_cacheable:
        target.set_version(version)
    if threshold is not None:
        target.set_threshold(threshold)
    return target


def _opened(spec: str, kind: str, rest: str, timeout: float) -> Target:
    if spec == "spamward":
        return Own(Filter())
    if kind == "python":
        return as_target(python.imported(rest), f"python:{rest}")
    if kind == "hf" and rest:
        from spamward.audit.targets.huggingface import Classifier

        return Classifier(rest)
    if kind == "bogofilter":
        from spamward.audit.targets.bogofilter import Bogofilter

        return Bogofilter(rest, timeout)
    if kind == "spamd":
        from spamward.audit.targets.spamd import Spamd

        return Spamd(rest, timeout)
    if kind == "rspamd":
        from spamward.audit.targets.rspamd import Rspamd

        return Rspamd(rest, timeout)
    if os.path.isdir(spec):
        return Own(Filter(spec, personal=False), spec)
    raise InputError(f"{spec!r} is no folder and no known filter; a target is {SPECS}")


def as_target(obj: object, name: str = "") -> Target:
    """A Filter, a fitted scikit-learn pipeline, or a function from a text to a probability."""
    if isinstance(obj, Target):
        return obj
    if isinstance(obj, Filter):
        return Own(obj, name or "spamward")
    name = name or getattr(obj, "__name__", type(obj).__name__)
    if not isinstance(obj, type):
        if hasattr(obj, "fit") or hasattr(obj, "classes_"):
            return python.Estimator(obj, name)
        if callable(obj):
            return python.Function(obj, name)
    raise InputError(f"{name} is not a Filter, a scikit-learn pipeline or a function")
