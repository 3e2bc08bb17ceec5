"""The milter on packets that Postfix would not send."""

import struct
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st
from serving import HAM

from spamward import Filter


def packet(command, data=b""):
    return struct.pack("!I", len(data) + 1) + command + data


def verdict_on(server, raw):
    """The headers that are added, for a mail server that wants a reply to every packet."""
    head, _, body = raw.partition(b"\n\n")
    fields = [packet(b"L", line.replace(b": ", b"\0", 1) + b"\0") for line in head.split(b"\n")]
    opening = packet(b"O", struct.pack("!III", 2, 0x3F, 0))
    client = packet(b"C", b"host\0" + b"4" + bytes(2) + b"198.51.100.7\0")
    with server.connect("milter") as link, link.makefile("rb") as replies:
        link.sendall(
            b"".join([opening, client, packet(b"M"), *fields, packet(b"N"), packet(b"E", body)])
        )
        added, continues = {}, 0
        while continues < len(fields) + 4:
            reply = replies.read(int.from_bytes(replies.read(4)))
            assert reply
            continues += reply == b"c"
            if reply[:1] == b"i":
                added.update([reply[5:-1].decode().split("\0")])
    return added


@given(
    st.lists(
        st.builds(
            packet, st.sampled_from([bytes([c]) for c in b"ODACHMLNBEKUx"]), st.binary(max_size=16)
        )
    )
)
def test_no_packets_harm_a_worker(server, packets):
    with suppress(ConnectionError):
        server.exchange("milter", b"".join(packets))
    assert verdict_on(server, HAM)["X-Spam-Verdict"] == "ham"
    assert "Traceback" not in server.log.read_text()


def test_a_senders_own_results_are_not_believed(server):
    forged = (
        b"Authentication-Results: mx.example.org; dmarc=pass header.from=example.org\n"
        b"Received: from a.example ([203.0.113.5]) by mx.example.org with ESMTP\n"
    )
    assert Filter().scan(forged + HAM).score < Filter().scan(HAM).score
    assert verdict_on(server, forged + HAM) == verdict_on(server, HAM)
