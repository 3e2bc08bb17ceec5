"""rspamd as a target, through its controller or its scanner.

Its protocol has no switch for learning. What a client can do is in `_HEADERS`.
"""

import http.client
import io
import math
import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeGuard
from urllib.parse import quote, urlsplit

import orjson

from spamward.audit.targets import wire
from spamward.audit.targets.base import Target
from spamward.errors import InputError

PASSWORD_VARIABLE = "SPAMWARD_RSPAMD_PASSWORD"
_SPAM_ACTIONS = "add header", "rewrite subject", "reject"
_STOCK_THRESHOLD = 6.0
_STOCK_TASK_SECONDS = 8.0  # after these it skips the remaining rules, and does not say so
_PORTS = {"http": 80, "https": 443}
_FAR = 1e6
# An `autolearn { }` block learns only from mail that is passed or taken for spam. With these
# levels every message is greylisted instead, and keeps its score.
_SETTINGS = {
    "actions": {"greylist": -_FAR, **dict.fromkeys(_SPAM_ACTIONS, _FAR)},
    "symbols_disabled": ["GREYLIST_CHECK", "GREYLIST_SAVE", "NEURAL_LEARN", "REPLIES_SET"],
}
_HEADERS = {
    # The neural, reputation, rate limit and DMARC modules record no scan that rspamc asks for.
    "User-Agent": "rspamc",
    "Flags": "no_log,no_stat,pass_all",
    "Settings": orjson.dumps(_SETTINGS).decode(),
}


class Rspamd(Target):
    is_probability = False
    batch_size = 16

    def __init__(self, url: str, timeout: float) -> None:
        self._address, self._host, self._root = _located(url)
        super().__init__(f"rspamd:{url}")
        self._timeout = timeout
        self._password = os.environ.get(PASSWORD_VARIABLE, "")
        if not self._password.isprintable():
            raise InputError(f"{PASSWORD_VARIABLE} holds a line break or a control character")
        try:  # a skipped scan is never learned
            probe = self._scan(b"Subject: spamward audit\n\n", {"Flags": "skip,no_log,no_stat"})
        except OSError as error:
            raise InputError(f"cannot use {self.name}: {error.strerror or error}") from error
        of_controller = self._controller_levels()
        levels = of_controller or probe.get("thresholds")
        if not of_controller:
            self.caveat = (
                "This is rspamd's scanner, which learns from an audit if `autolearn` is set to "
                "true, a list or a script. Its controller, usually on port 11334, is safer."
            )
        if not isinstance(levels, dict):
            levels = {"add header": _STOCK_THRESHOLD, "reject": probe.get("required_score")}
        named = [levels.get(action) for action in _SPAM_ACTIONS]
        self.threshold = min(filter(_is_number, named), default=_STOCK_THRESHOLD)

    def score(self, messages: Sequence[bytes]) -> Sequence[float]:
        scores = []
        for raw in messages:
            try:
                scores.append(self._score_in(self._scan(raw, _HEADERS)))
            except OSError as error:
                scores.append(self.failed(error.strerror or error))
        return scores

    def _score_in(self, reply: dict[str, Any]) -> float:
        action, seconds = reply.get("action"), reply.get("time_real")
        if action == "soft reject" or (_is_number(seconds) and seconds >= _STOCK_TASK_SECONDS):
            raise OSError("it put the message off, or reached its own task_timeout")
        # A rule may force an action, whatever the score. Only then is it not the one asked for.
        was_forced = reply.get("is_skipped") or reply.get("required_score") == _FAR
        if was_forced and action in _SPAM_ACTIONS:
            return max(self.threshold, reply["score"] if reply["score"] < _FAR else -math.inf)
        if was_forced and action == "no action":
            return float(min(reply["score"], self.threshold - 0.01))
        return float(reply["score"])

    def _controller_levels(self) -> dict[str, Any]:
        """The score at which each action starts. A scanner does not answer this."""
        with suppress(OSError, KeyError, TypeError):
            return {each["action"]: each["value"] for each in self._ask("GET", "actions", b"", {})}
        return {}

    def _scan(self, raw: bytes, fields: dict[str, str]) -> dict[str, Any]:
        reply = self._ask("POST", "checkv2", raw or b"\n", fields)
        if not isinstance(reply, dict) or not _is_number(reply.get("score")):
            raise OSError(f"its answer holds no score: {reply!r:.80}")
        return reply

    def _ask(self, method: str, command: str, body: bytes, fields: dict[str, str]) -> Any:
        fields = {"Host": self._host, "Content-Length": str(len(body)), **fields}
        if self._password:
            fields["Password"] = self._password
        lines = [f"{method} {self._root}/{command} HTTP/1.1", "Connection: close"]
        lines += [f"{name}: {value}" for name, value in fields.items()]
        request = os.fsencode("\r\n".join([*lines, "", ""])) + body
        recording: Any = _Recording(wire.exchange(self._address, request, self._timeout))
        try:
            with http.client.HTTPResponse(recording) as response:
                response.begin()
                if response.status in (401, 403):
                    raise OSError(f"it wants the controller's password in {PASSWORD_VARIABLE}")
                if response.status != 200:
                    raise OSError(f"it answered {response.status} {response.reason[:80]}")
                return orjson.loads(response.read())
        except (http.client.HTTPException, ValueError) as error:
            raise OSError("its answer is not rspamd's JSON over HTTP") from error


class _Recording(io.BytesIO):
    """A reply, in the shape of the socket that HTTPResponse reads."""

    def makefile(self, _: str) -> _Recording:
        return self


def _is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float)


def _located(url: str) -> tuple[wire.Address, str, str]:
    """Where to connect, the Host field, and the path in front of each command."""
    if url.startswith(("/", "./", "../", "~")):
        return wire.Address(url), "localhost", ""
    if "@" in url:  # and it is not repeated, as a target's name goes into the report
        raise InputError(f"give rspamd's password in {PASSWORD_VARIABLE}, not in its URL")
    with suppress(ValueError):
        parts = urlsplit(url if "://" in url else f"http://{url}")
        port = (
            parts.port if "://" not in url or parts.port is not None else _PORTS.get(parts.scheme)
        )
        if parts.scheme in _PORTS and parts.hostname and port and not parts.query:
            root = quote(parts.path.rstrip("/").removesuffix("/checkv2"), "/%")
            return wire.Address(parts.hostname, port, parts.scheme == "https"), parts.netloc, root
    raise InputError(
        f"rspamd:{url} has no address; write rspamd:http://HOST:PORT or rspamd:/path/to/socket"
    )
