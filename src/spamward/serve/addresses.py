"""From an ADDR on the command line to a listening socket."""

import os
import socket
import stat
from ipaddress import ip_address

from spamward.errors import InputError

_BACKLOG = 1024


def listen(address: str, lacking: str) -> socket.socket:
    """`address` is a port on loopback, HOST:PORT, or a path.

    `lacking` names the guard that was not given, if any. Without it only loopback is allowed.
    """
    try:
        if "/" in address:
            return _at_path(address)
        host, _, port = address.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise InputError(f"{address!r} is not a port, HOST:PORT or a path with a / in it")
        host = host.strip("[]") or "127.0.0.1"
        family, *_, place = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        if lacking and not ip_address(place[0]).is_loopback:
            raise InputError(f"{address} would be open to others, and needs {lacking}")
        return socket.create_server(place, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen at {address}: {getattr(error, 'strerror', error)}"
        ) from error


def _at_path(path: str) -> socket.socket:
    if os.path.exists(path) and stat.S_ISSOCK(os.lstat(path).st_mode):
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(path):  # left behind by a server that is gone
                os.unlink(path)
    listener = socket.create_server(path, family=socket.AF_UNIX, backlog=_BACKLOG)
    os.chmod(path, 0o666)  # as open as loopback; its folder decides who gets in
    return listener


def shown(listener: socket.socket) -> str:
    if listener.family == socket.AF_UNIX:
        return str(listener.getsockname())
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
