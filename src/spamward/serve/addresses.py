"""From an ADDR on the command line to a listening socket."""

import os
import socket
import stat
from ipaddress import ip_address

from spamward.errors import InputError

_BACKLOG = 1024


def listen(address: str) -> socket.socket:
    """`address` is a port on loopback, HOST:PORT, or a path."""
    try:
        if "/" in address:
            return _at_path(address)
        host, _, port = address.rpartition(":")
        if not port.isdecimal() or int(port) > 65535:
            raise InputError(f"{address!r} is not a port, HOST:PORT or a path with a / in it")
        host = host.strip("[]") or "127.0.0.1"
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, int(port)), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise InputError(f"cannot listen at {address}: {error.strerror or error}") from error


def _at_path(path: str) -> socket.socket:
    if os.path.exists(path) and stat.S_ISSOCK(os.lstat(path).st_mode):
        with socket.socket(socket.AF_UNIX) as probe:
            if probe.connect_ex(path):  # left behind by a server that is gone
                os.unlink(path)
    listener = socket.create_server(path, family=socket.AF_UNIX, backlog=_BACKLOG)
    os.chmod(path, 0o666)  # as open as loopback; its folder decides who gets in
    return listener


def is_local(listener: socket.socket) -> bool:
    return listener.family == socket.AF_UNIX or ip_address(listener.getsockname()[0]).is_loopback


def shown(listener: socket.socket) -> str:
    if listener.family == socket.AF_UNIX:
        return str(listener.getsockname())
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
