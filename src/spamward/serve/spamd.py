"""SpamAssassin's spamd protocol: one request on each connection."""

import asyncio
import re
import zlib

from spamward.engine import verdict
from spamward.engine.verdict import REQUIRED_POINTS, Result
from spamward.errors import InputError, SpamwardError
from spamward.mail.item import Label
from spamward.mail.layout import BLANK_LINE
from spamward.mail.stamp import stamp
from spamward.serve.connections import Connection, Pool

_VERBS = "CHECK SYMBOLS REPORT REPORT_IFSPAM PROCESS HEADERS TELL PING SKIP".split()
_REQUEST = re.compile(rf"({'|'.join(_VERBS)}) SPAMC/(\d{{1,3}}\.\d{{1,3}})")
_HEAD_END = re.compile(rb"\n\r?\n")
_HEAD_BYTES = 16_384
_LABELS: dict[str, Label] = {"spam": "spam", "ham": "ham"}
_BAD_DATA, _UNAVAILABLE, _BAD_PROTOCOL = 65, 69, 76  # of sysexits.h


class Spamd(Connection):
    protocol = "spamd"

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self._head, self._verb, self._version = b"", "", 0.0
        self._fields: dict[str, str] = {}
        self._pieces: list[bytes] | None = []  # None once the message has proved too large
        self._left: int | None = None  # with no stated length, the message runs to the end
        self._is_read = False

    def data_received(self, data: bytes) -> None:
        if self._is_read:
            return
        if not self._verb:
            self._head += data
            if not (end := _HEAD_END.search(self._head, 0, _HEAD_BYTES)):
                if len(self._head) >= _HEAD_BYTES:
                    self._refuse(_BAD_PROTOCOL, "The header is too long")
                return
            head, data, self._head = self._head[: end.start()], self._head[end.end() :], b""
            if not self._begin(head.decode(errors="replace").split("\n")):
                return
        if self._left is not None:
            data = data[: self._left]
            self._left -= len(data)
        if self._pieces is not None and self.hold(len(data)):
            self._pieces.append(data)
        else:
            self._pieces = None
            self.release()
        if self._left == 0:
            self._serve()

    def eof_received(self) -> bool:
        if not self._is_read:
            if self._verb and self._left is None:
                self._serve()
            elif self._verb:
                self._refuse(_BAD_PROTOCOL, "Bad header line: (Content-Length mismatch)")
            elif self._head and self._begin(self._head.decode(errors="replace").split("\n")):
                self._refuse(_BAD_PROTOCOL, "Bad header line: (EOF during headers)")
            else:
                self.transport.close()
        return True  # Exim and Haraka close their side, and then read

    def _begin(self, lines: list[str]) -> bool:
        """Whether a message is to follow."""
        for line in lines[1:]:
            name, _, value = line.partition(":")
            self._fields[name.strip().lower()] = value.strip()
        length = self._fields.get("content-length")
        request = _REQUEST.fullmatch(lines[0].strip())
        if not request or not (length is None or (length.isdecimal() and len(length) < 16)):
            self._refuse(_BAD_PROTOCOL, "Bad header line")
        elif request[1] in ("PING", "SKIP"):
            self._send(b"SPAMD/1.5 0 PONG\r\n" if request[1] == "PING" else b"")
        else:
            self._verb, self._version = request[1], float(request[2])
            self._left = None if length is None else int(length)
        return bool(self._verb)

    def _serve(self) -> None:
        self._is_read = True
        self.allow(self.service.options.timeout)
        try:
            raw = self._message()
        except zlib.error:
            self._refuse(_BAD_PROTOCOL, "The message is not in zlib's format")
            return
        user = self._fields.get("user")
        if raw is None and self._verb in ("PROCESS", "HEADERS", "TELL"):
            self._send(_error(_BAD_DATA, "The message is too large"))  # spamc passes it on
        elif raw is None:
            self._answer(b"", verdict.unread("", "too large"))
        elif self._verb == "TELL":
            self._teaching = asyncio.create_task(self._tell(raw, user))
        else:
            self.service.submit(raw, user, self.protocol, lambda result: self._answer(raw, result))

    def _message(self) -> bytes | None:
        if self._pieces is None:
            return None
        raw, self._pieces = b"".join(self._pieces), None
        if "compress" not in self._fields:
            return raw
        self.release()
        inflater = zlib.decompressobj()
        raw = inflater.decompress(raw, self.service.options.message_bytes + 1)
        if not self.hold(len(raw)):
            return None
        if not inflater.eof:
            raise zlib.error
        return raw

    def _answer(self, raw: bytes, result: Result) -> None:
        verb, is_spam = self._verb, result.verdict == "spam"
        word = ("No", "Yes")[is_spam] if verb == "REPORT_IFSPAM" else is_spam
        spam = f"Spam: {word} ; {verdict.shown_points(result):.1f} / {REQUIRED_POINTS}\r\n"
        body: list[bytes | memoryview] = []
        rewrites = verb in ("PROCESS", "HEADERS")
        if rewrites:
            if verb == "HEADERS" and (blank := BLANK_LINE.search(raw)):
                raw = raw[: blank.end()]
            body = stamp(raw, verdict.as_headers(result))
        elif verb == "SYMBOLS":
            body = [verdict.symbol(result).encode()]
        elif verb == "REPORT" or (verb == "REPORT_IFSPAM" and is_spam):
            body = [_report(result)]
        length = f"Content-length: {sum(map(len, body))}\r\n" * (verb != "CHECK")
        # Exim speaks 1.2, and defers the mail if it meets any line but the one it expects.
        fields = length + spam if self._version >= 1.3 else length if rewrites else spam
        self._send(b"".join([f"SPAMD/1.1 0 EX_OK\r\n{fields}\r\n".encode(), *body]))

    async def _tell(self, raw: bytes, user: str | None) -> None:
        """`remote` asks for a report to others, which spamward never makes."""
        sets, removes = (
            "local" in self._fields.get(name, "").lower() for name in ("set", "remove")
        )
        label = _LABELS.get(self._fields.get("message-class", "").lower()) if sets else None
        if sets and (removes or not label):
            self._refuse(_BAD_PROTOCOL, "Bad header line: (Set needs a class, and no Remove)")
            return
        try:
            outcome = await self.service.learn(raw, label, user) if sets or removes else "known"
        except SpamwardError as error:
            is_own = isinstance(error, InputError)
            self._send(
                _error(_UNAVAILABLE, str(error) if is_own else "Corrections are unavailable")
            )
            return
        did = f"Did{'Set' if sets else 'Remove'}: local\r\n" * (outcome not in ("known", "unknown"))
        self._send(f"SPAMD/1.1 0 EX_OK\r\n{did}\r\n\r\n".encode())

    def _refuse(self, code: int, cause: str) -> None:
        self.count_refusal("malformed")
        self._send(_error(code, cause))

    def _send(self, reply: bytes) -> None:
        self._is_read = True
        if not self.transport.is_closing():
            self.transport.write(reply)
            self.transport.close()


def _error(code: int, cause: str) -> bytes:
    return f"SPAMD/1.0 {code} {' '.join(cause.split())}\r\n".encode(errors="replace")


def _report(result: Result) -> bytes:
    """Mail servers put this in headers, so it is printable ASCII."""
    lines = [f"spamward: {verdict.said(result)}, probability {result.score:.3f}"]
    lines += [f"topic: {result.topic}"] * bool(result.topic)
    lines += [f"{reason.weight:+.1f} {reason.text}" for reason in result.reasons]
    return "".join(re.sub("[^ -~]", "?", line) + "\n" for line in lines).encode()
