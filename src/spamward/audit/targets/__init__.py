"""The filters that an audit can question, and the names that users give them."""

from spamward.audit.targets.base import Target, TextTarget
from spamward.audit.targets.own import Own
from spamward.filter import Filter

__all__ = ["Target", "TextTarget", "as_target", "open_target"]


def open_target(spec: str, *, timeout: float = 30.0, threshold: float | None = None) -> Target:
    target = Own(Filter() if spec == "spamward" else Filter(spec, personal=False), spec)
    if threshold is not None:
        target.set_threshold(threshold)
    return target


def as_target(obj: object) -> Target:
    if isinstance(obj, Target):
        return obj
    if isinstance(obj, Filter):
        return Own(obj)
    raise TypeError(f"cannot audit a {type(obj).__name__}")
