"""`spamward serve` under load from this process, beside other filters' daemons. Linux only.

Each request is a message of the SpamAssassin corpus. spamd takes a connection for each, and the
others keep theirs open. Memory is the proportional set size of all the server's processes.
"""

import asyncio
import os
import re
import struct
import subprocess
import sys
import time
from asyncio import StreamReader, StreamWriter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import corpora, options, peers
from benchmarks.machine import print_machine
from benchmarks.stopwatch import bytes_held
from benchmarks.tables import print_table

HEADER = (
    "server",
    "connections",
    "messages",
    "per CPU-second",
    "median ms",
    "MB at 10%",
    "MB at end",
)
_SAMPLE, _FLOOD, _CONNECTIONS = 1000, 100_000, 64


class Server(NamedTuple):
    port: int
    pids: list[int]

    def cpu_seconds(self) -> float:
        stats = (
            Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in self.pids
        )
        return sum(int(each[11]) + int(each[12]) for each in stats) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> float:
        return bytes_held(self.pids[0]) / 1e6


@contextmanager
def serving(door: str, scratch: Path) -> Iterator[Server]:
    command = [sys.executable, "-m", "spamward", "serve", f"--{door}", "0"]
    env = {**os.environ, "SPAMWARD_HOME": str(scratch / "home")}
    with subprocess.Popen(command, stderr=subprocess.PIPE, env=env, text=True) as process:
        port = int(process.stderr.readline().rpartition(":")[2])
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
        try:
            yield Server(port, [process.pid, *map(int, children.split())])
        finally:
            process.terminate()


def _packet(command: bytes, data: bytes = b"") -> bytes:
    return (len(data) + 1).to_bytes(4) + command + data


async def _ask_spamd(reader: StreamReader, writer: StreamWriter, raw: bytes) -> bool:
    writer.write(b"CHECK SPAMC/1.5\r\nContent-length: %d\r\n\r\n%s" % (len(raw), raw))
    return b"Spam: " in await reader.readuntil(b"\r\n\r\n")


async def _ask_http(reader: StreamReader, writer: StreamWriter, raw: bytes) -> bool:
    head = b"POST /checkv2 HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    writer.write(head % len(raw) + raw)
    length = re.search(rb"Length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
    return b'"is_skipped":false' in await reader.readexactly(int(length))


async def _ask_milter(reader: StreamReader, writer: StreamWriter, raw: bytes) -> bool:
    head, _, body = raw.partition(b"\n\n")
    fields = re.findall(rb"(?m)^([!-9;-~]+): ?(.*(?:\n[ \t].*)*)", head)
    packets = [_packet(b"M", b"<>\0"), *(_packet(b"L", b"%s\0%s\0" % each) for each in fields)]
    packets += [_packet(b"N")]
    packets += [_packet(b"B", body[at : at + 65_535]) for at in range(0, len(body), 65_535)]
    writer.write(b"".join([*packets, _packet(b"E")]))
    return b"X-Spam-Probability" in await reader.readuntil(_packet(b"c"))


DOORS = {"spamd": _ask_spamd, "milter": _ask_milter, "http": _ask_http}


async def _client(door: str, port: int, mail: Iterator[bytes], delays: list[float]) -> None:
    writer = None
    for raw in mail:
        began = time.perf_counter()
        if writer is None:
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            if door == "milter":  # every action and shortcut, as Postfix offers
                writer.write(_packet(b"O", struct.pack("!III", 6, 0x1FF, 0x1FFFFF)))
        if not await DOORS[door](reader, writer, raw):
            raise SystemExit(f"a message got no verdict from {door}")
        if door == "spamd":
            writer = writer.close()
        delays.append(time.perf_counter() - began)
    if writer:
        writer.close()


def load(door: str, server: Server, mail: Iterator[bytes], connections: int) -> list[float]:
    """Send all the mail, and return how long each message took."""
    delays: list[float] = []

    async def send() -> None:
        clients = (_client(door, server.port, mail, delays) for _ in range(connections))
        await asyncio.gather(*clients)

    asyncio.run(send())
    return delays


def row(door: str, messages: list[bytes], count: int, connections: int, scratch: Path) -> list[str]:
    delays: list[float] = []
    mail, sizes = cycle(messages), []

    with serving(door, scratch) as server:
        before = server.cpu_seconds()
        for part in (count // 10, count - count // 10):
            delays += load(door, server, islice(mail, part), connections)
            sizes.append(f"{server.megabytes():.0f}")
        rate = len(delays) / (server.cpu_seconds() - before)
    figures = f"{len(delays):,}", f"{rate:,.0f}", f"{1000 * median(delays):.2f}"
    return [f"spamward, {door}", str(connections), *figures, *sizes]


def main() -> None:
    parser = options.parser(__doc__, DOORS)
    peers.add_options(parser)
    arguments = parser.parse_args()
    print_machine()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        corpus = corpora.unpack(arguments.corpora, corpora.SPAMASSASSIN, scratch)
        sample = corpus.sample(arguments.limit or _SAMPLE)
        messages = [file.read_bytes() for file in sample.files()]
        loads = (len(messages), 1), (arguments.limit or _FLOOD, _CONNECTIONS)
        rows = [row(door, messages, *load, scratch) for door in arguments.only for load in loads]
        for peer in peers.chosen(arguments):
            found = peer.run(corpus.balanced(600), sample)
            figures = f"{len(messages) / found.cpu_s:,.0f}", f"{found.latency_ms:.2f}"
            rows.append([found.version, "1", f"{len(messages):,}", *figures, "", ""])
    print_table("Servers", HEADER, rows)


if __name__ == "__main__":
    main()
