"""SpamAssassin's spamd, or a server that speaks its protocol, as a target.

No request can stop spamd from learning what it scans. So a message that it never learns goes
first, and the audit starts only if the answer says that auto-learning is off.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spamward.audit.targets import wire
from spamward.audit.targets.base import Target
from spamward.errors import InputError

# GTUBE makes it spam, so it is not learned as ham. Those points do not count toward learning,
# and no other body rule matches, so it is not learned as spam either.
_PROBE = (
    b"Subject: spamward audit\n\n"
    b"XJS*C4JDBQADN1.NSBN3*2IDNEN*GTUBE-STANDARD-ANTI-UBE-TEST-EMAIL*C.34X\n"
)
_SPEC = re.compile(
    r"(?:(?P<user>[!-.0-~]+)@)?"
    r"(?:(?P<path>.*/.*)|(?P<host>[\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>[0-9]{1,5}))"
)
_OK = re.compile(r"SPAMD/[\d.]+ 0 ")
_NUMBER = r"(-?\d+(?:\.\d+)?)"
_VERDICT = re.compile(rf"^Spam: \w+ ; {_NUMBER} / {_NUMBER}\r$", re.MULTILINE)
_STATUS = re.compile(r"^X-Spam-Status:(.*(?:\n[ \t].*)*)", re.MULTILINE)
_SPAMASSASSIN = re.compile(r"^X-Spam-Checker-Version: SpamAssassin", re.MULTILINE)
_CUT_SHORT = re.compile(r"TIME_LIMIT_EXCEEDED|autolearn=unavailable(?!\s+autolearn_force)")


class _Reply(NamedTuple):
    score: float
    threshold: float
    may_learn: bool


class Spamd(Target):
    is_probability = False
    batch_size = 4

    def __init__(self, spec: str, timeout: float) -> None:
        super().__init__(f"spamd:{spec}")
        found = _SPEC.fullmatch(spec)
        if not found or "://" in spec or int(found["port"] or 0) > 65535:
            raise InputError(
                f"{self.name} has no address; write spamd:HOST:PORT or spamd:/path/to/socket"
            )
        self._address = (
            wire.Address(found["path"])
            if found["path"]
            else wire.Address(found["host"].strip("[]"), int(found["port"]))
        )
        self._user = f"User: {found['user']}\r\n".encode() if found["user"] else b""
        self._timeout = timeout
        try:
            self.threshold = self._checked(_PROBE).threshold
        except OSError as error:
            raise InputError(f"cannot use {self.name}: {error.strerror or error}") from error

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        scores = []
        for raw in messages:
            try:
                scores.append(self._checked(raw).score)
            except OSError as error:
                scores.append(self.failed(error.strerror or error))
        return scores

    def _checked(self, raw: bytes) -> _Reply:
        """Each answer is checked, since settings may be reloaded during a run."""
        raw = raw or b"\n"
        head = b"HEADERS SPAMC/1.5\r\n%sContent-length: %d\r\n\r\n" % (self._user, len(raw))
        reply = _parse(wire.exchange(self._address, head + raw, self._timeout))
        if reply.may_learn:
            raise InputError(
                f"{self.name} does not report autolearn=disabled, so it could learn the attacks "
                "as good mail. Set `bayes_auto_learn 0` in its local.cf and reload it, or set "
                "that in one user's preferences and write spamd:USER@ADDR"
            )
        return reply


def _parse(reply: bytes) -> _Reply:
    text = reply.decode("latin-1")
    head, _, fields = text.partition("\r\n\r\n")
    verdict = _VERDICT.search(head + "\r\n")
    if not _OK.match(head) or not verdict:
        raise OSError(f"it answered {text[:80].strip()!r}" if text else "it gave no answer")
    length = re.search(r"^Content-length: (\d{1,9})", head, re.MULTILINE | re.IGNORECASE)
    if length and len(fields) < int(length[1]):
        raise OSError("its answer was cut off")
    status = found[1] if (found := _STATUS.search(fields)) else ""
    if _CUT_SHORT.search(status):
        raise OSError("it reached its own time_limit before the last rule")
    # spamward's own server says autolearn=no, and never learns from a scan.
    is_spamassassin = _SPAMASSASSIN.search(fields) and "tests=SPAMWARD_" not in status
    may_learn = bool(is_spamassassin) and "autolearn=disabled" not in status
    return _Reply(float(verdict[1]), float(verdict[2]), may_learn)
