"""Bytes at the parsers of mbox, MIME, spamd and milter. How they are cut up must change nothing.

pytest gives them seeded mutations. For a search that coverage guides, install atheris and run:

    python tests/test_parsers_fuzzed.py mbox|mime|spamd|milter -max_total_time=180
"""

import asyncio
import struct
import sys
import tempfile
import zlib
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

if __name__ == "__main__":
    import atheris

with atheris.instrument_imports(["spamward"]) if __name__ == "__main__" else nullcontext():
    from spamward.engine import verdict
    from spamward.mail import mbox, message, mime
    from spamward.serve.connections import Pool
    from spamward.serve.counters import Counters
    from spamward.serve.milter import Milter, _packet
    from spamward.serve.options import Options
    from spamward.serve.spamd import Spamd

MAIL = (
    b"X-Spam-Flag: NO\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n>From me\n--b\n"
    b"Content-Type: message/rfc822\n\nContent-Type: text/html\n\n<p style='color:#fff'>x\n--b--\n"
)
STAGES = b"C", b"H", b"M", b"L", b"N", b"B", b"E", b"A", b"D", b"E", b"Q"
SEEDS = {
    "mbox": [b"From a Mon Jan  4 09:00:00 2027\n%s\nFrom b\r\nTo: c\r\n\r\n" % MAIL * 2],
    "mime": [MAIL, MAIL.replace(b"mixed", b"digest"), MAIL.replace(b"mixed", b"alternative")],
    "spamd": [
        b"PROCESS SPAMC/1.5\r\nContent-length: %d\r\n\r\n%s" % (len(MAIL), MAIL),
        b"HEADERS SPAMC/1.2\r\nCompress: zlib\r\nUser: a\r\n\r\n" + zlib.compress(MAIL),
        b"TELL SPAMC/1.5\r\nSet: local\r\nMessage-class: ham\r\n\r\nwords",
    ],
    "milter": [
        _packet(b"O", struct.pack("!III", 6, 0x1FF, 0x80))
        + b"".join(_packet(each, b"X-Spam-Flag\x004ab1.2.3.4\0") for each in STAGES)
    ],
}


class Peer:
    """Both the transport and the service of one connection. It notes all that it is given."""

    options = Options(message_bytes=2_000)
    counters = Counters()

    def __init__(self):
        self.heard, self.is_closed = [], False

    def submit(self, raw, user, protocol, reply):
        self.heard.append((raw, user))
        reply(verdict.judge("", "", "", 9.0, 3.0, []))

    async def learn(self, *lesson):
        self.heard.append(lesson)
        return "added"

    def write(self, data):
        self.heard.append(data)

    def close(self):
        self.is_closed = True

    abort = close

    def is_closing(self):
        return self.is_closed

    def get_extra_info(self, name):
        return name

    def admits(self, peer):
        return True


async def converse(kind, chunks):
    pool = Pool(peer := Peer())
    connection = kind(pool)
    connection.connection_made(peer)
    for chunk in chunks:
        if not peer.is_closed:
            connection.data_received(chunk)
    stays_open = not peer.is_closed and connection.eof_received()
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
    assert peer.is_closed or not stays_open  # no client is left waiting
    connection.connection_lost(None)
    assert pool.held_bytes == 0 and not pool.open
    return peer.heard


def read_mime(chunks):
    raw = b"".join(chunks)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mime, "_STRETCH_BYTES", len(chunks[0]) + 4)
        return message.parse(b"To: a\n" + raw)


PARSERS = {
    "mbox": lambda chunks: list(mbox.split(chunks)),
    "mime": read_mime,
    "spamd": lambda chunks: asyncio.run(converse(Spamd, chunks)),
    "milter": lambda chunks: asyncio.run(converse(Milter, chunks)),
}


def check(name, data):
    size = 1 + zlib.crc32(data) % 40
    chunks = [data[at : at + size] for at in range(0, len(data) or 1, size)]
    assert PARSERS[name](chunks) == PARSERS[name]([data])


@pytest.mark.parametrize("name", PARSERS)
@given(st.data())
def test_mutations_are_read_alike_whole_and_in_pieces(name, draws):
    data = bytearray(draws.draw(st.sampled_from(SEEDS[name])))
    edits = st.tuples(st.integers(0, len(data)), st.integers(0, 9), st.binary(max_size=9))
    for at, length, new in draws.draw(st.lists(edits, max_size=4)):
        data[at : at + length] = new
    check(name, bytes(data))


if __name__ == "__main__":
    target = sys.argv.pop(1)
    with tempfile.TemporaryDirectory() as folder:
        for number, seed in enumerate(SEEDS[target]):
            Path(folder, str(number)).write_bytes(seed)
        atheris.Setup([*sys.argv, folder], lambda data: check(target, data))
        atheris.Fuzz()
