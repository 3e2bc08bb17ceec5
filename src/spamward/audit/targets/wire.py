"""One request to the one address that the user named, within one deadline.

No HTTP library makes the connection, so no proxy setting or redirect can send mail elsewhere.
"""

import os
import socket
import ssl
import time
from typing import NamedTuple

_LONGEST_REPLY = 16 << 20


class Address(NamedTuple):
    """A host and a port, or with no port the path of a socket."""

    host: str
    port: int | None = None
    uses_tls: bool = False


def exchange(address: Address, request: bytes, timeout: float) -> bytes:
    """All that the server says until it closes. Raises OSError, with a cause fit to show."""
    deadline = time.monotonic() + timeout

    def left() -> float:
        if (seconds := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    reply = bytearray()
    try:
        with _connected(address, timeout) as connection:
            connection.settimeout(left())
            connection.sendall(request)
            while len(reply) <= _LONGEST_REPLY:
                connection.settimeout(left())
                if not (piece := connection.recv(1 << 16)):
                    return bytes(reply)
                reply += piece
    except TimeoutError:
        raise TimeoutError(f"no answer within {timeout:g} s") from None
    except UnicodeError:
        raise OSError(f"{address.host!r} is not a host name") from None
    raise OSError(f"the answer is longer than {_LONGEST_REPLY >> 20} MiB")


def _connected(address: Address, timeout: float) -> socket.socket:
    if address.port is not None:
        connection = socket.create_connection((address.host, address.port), timeout)
        if not address.uses_tls:
            return connection
        with connection:
            context = ssl.create_default_context()
            return context.wrap_socket(connection, server_hostname=address.host)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        connection.connect(os.path.expanduser(address.host))
        return connection.dup()
