"""The milter protocol, version 6, as Postfix and Sendmail speak it."""

import re
import struct
from collections import Counter

from spamward.engine import verdict
from spamward.engine.verdict import Result
from spamward.mail import limits, stamp
from spamward.serve.connections import Connection, Pool

_ADD_HEADERS, _CHANGE_HEADERS = 0x01, 0x10
_UNWANTED = 0x08 | 0x100 | 0x200  # RCPT, unknown commands and DATA
# The flag by which each stage goes without a reply.
_QUIET = {b"C": 0x1000, b"H": 0x2000, b"M": 0x4000, b"L": 0x80, b"N": 0x40000, b"B": 0x80000}
_PACKET_BYTES = 2 << 20
_SESSION_SECONDS = 3600.0  # the mail server may wait this long on a slow sender between packets
_REJECTION = b"550 5.7.1 This message looks like spam\0"
_NOT_IN_A_NAME = re.compile(rb"[^\w.:-]")


class Milter(Connection):
    """Whatever goes wrong, it closes the connection, and the server's default action applies."""

    protocol = "milter"

    def __init__(self, pool: Pool) -> None:
        super().__init__(pool)
        self._buffer = bytearray()
        self._actions = self._flags = 0
        self._client = self._greeting = b""
        self._reset()

    def _reset(self) -> None:
        self._pieces: list[bytes] | None = []  # None once the message has proved too large
        self._forged: Counter[bytes] = Counter()
        self._is_in_message = False
        self.release()

    @property
    def is_idle(self) -> bool:
        return not (self._is_in_message or self._buffer)

    def data_received(self, data: bytes) -> None:
        was_between_packets = not self._buffer
        self._buffer += data
        while len(self._buffer) > 4 and not self.transport.is_closing():
            size = int.from_bytes(self._buffer[:4])
            if not 0 < size <= _PACKET_BYTES:
                self.drop("malformed")
                return
            if len(self._buffer) < 4 + size:
                break
            packet, was_between_packets = bytes(self._buffer[4 : 4 + size]), True
            del self._buffer[: 4 + size]
            self._take(packet[:1], packet[1:])
        if was_between_packets:
            self.allow(self.service.options.timeout if self._buffer else _SESSION_SECONDS)

    def _take(self, command: bytes, data: bytes) -> None:
        match command:
            case b"O" if len(data) >= 12:
                self._negotiate(*struct.unpack_from("!III", data))
            case b"D":
                pass
            case b"A" | b"K":
                self._reset()
            case b"Q":
                self.transport.close()
            case b"E":
                self._keep(data)
                self._judge()
            case b"C" | b"H" | b"M" | b"R" | b"T" | b"L" | b"N" | b"B" | b"U":
                self._note(command, data)
                if not self._flags & _QUIET.get(command, 0):
                    self.transport.write(_packet(b"c"))
            case _:
                self.drop("malformed")

    def _negotiate(self, version: int, actions: int, flags: int) -> None:
        self._actions = actions & (_ADD_HEADERS | _CHANGE_HEADERS)
        self._flags = flags & (_UNWANTED | sum(_QUIET.values()))
        answer = struct.pack("!III", min(version, 6), self._actions, self._flags)
        self.transport.write(_packet(b"O", answer))

    def _note(self, command: bytes, data: bytes) -> None:
        first, _, rest = data.partition(b"\0")
        match command:
            case b"C":
                self._client = _name(rest[3:]) if rest[:1] in (b"4", b"6") else b""
            case b"H":
                self._greeting = _name(first)
            case b"M":
                self._reset()
                self._is_in_message = True
            case b"L":
                if stamp.is_verdict(first) and len(self._forged) < limits.PARTS:
                    self._forged[first.lower()] += 1
                self._keep(b"%s: %s\r\n" % (first, rest.removesuffix(b"\0")))
            case b"N":
                self._keep(b"\r\n")
            case b"B":
                self._keep(data)

    def _keep(self, data: bytes) -> None:
        if self._pieces is not None and self.hold(len(data)):
            self._pieces.append(data)
        else:
            self._pieces = None
            self.release()

    def _judge(self) -> None:
        if self._pieces is None:
            self._answer(verdict.unread("", "too large"))
            return
        # The server hides its own Received line, without which a sender's could pass for it.
        hop = b"Received: from %s (unknown [%s]) by localhost with ESMTP\r\n"
        raw = b"".join([hop % (self._greeting or b"unknown", self._client), *self._pieces])
        self._pieces = None
        self.service.submit(raw, None, self.protocol, self._answer)

    def _answer(self, result: Result) -> None:
        if self.service.options.rejects(result):
            packets = [_packet(b"y", _REJECTION)]
        else:
            packets = [*self._edits(result), _packet(b"c")]
        self._reset()
        if not self.transport.is_closing():
            self.transport.write(b"".join(packets))

    def _edits(self, result: Result) -> list[bytes]:
        edits = []
        if self._actions & _CHANGE_HEADERS:
            for name, count in self._forged.items():  # last first, so that none is renumbered
                edits += [
                    _packet(b"m", b"%s%s\0\0" % (n.to_bytes(4), name)) for n in range(count, 0, -1)
                ]
        if self._actions & _ADD_HEADERS:
            for field, value in reversed(verdict.as_headers(result)):
                folded = stamp.fold(field, value, "\n").partition(":")[2].strip()
                edits.append(_packet(b"i", bytes(4) + f"{field}\0{folded}\0".encode()))
        return edits


def _packet(command: bytes, data: bytes = b"") -> bytes:
    return (len(data) + 1).to_bytes(4) + command + data


def _name(text: bytes) -> bytes:
    return _NOT_IN_A_NAME.sub(b"", text[:255])
