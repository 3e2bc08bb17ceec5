"""Measure how a spam filter holds up when mail is altered to fool it. See docs/audit.md."""

from spamward.audit.api import audit
from spamward.audit.attacks import ATTACKS
from spamward.audit.attacks.registry import Kit, message_attack, word_attack
from spamward.audit.letter import Draft, Letter
from spamward.audit.plan import Plan
from spamward.audit.results import Report, Trial

__all__ = [
    "ATTACKS",
    "Draft",
    "Kit",
    "Letter",
    "Plan",
    "Report",
    "Trial",
    "audit",
    "message_attack",
    "word_attack",
]
