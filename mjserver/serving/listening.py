"""Listening sockets, opened without harm to whatever is there already."""

import errno
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from mjserver.system import keep_alive
from protocol.address import Address, TcpAddress, UnixAddress

_BACKLOG = 4096


class ListenError(Exception):
    """The server cannot have the address. The message says why."""

    def __init__(self, address: Address, cause: Exception) -> None:
        super().__init__(f"cannot listen on {address}: {getattr(cause, 'strerror', None) or cause}")


@contextmanager
def listening(address: Address) -> Iterator[tuple[Address, list[socket.socket]]]:
    """The address with its real port, and a socket for each meaning of its host."""
    with ExitStack() as opened:
        try:
            if isinstance(address, UnixAddress):
                sockets = [opened.enter_context(_unix_listener(Path(address.path)))]
            else:
                sockets = _tcp_listeners(address, opened)
                address = TcpAddress(address.host, sockets[0].getsockname()[1])
        except (OSError, UnicodeError) as error:
            raise ListenError(address, error) from error
        yield address, sockets


def way_in(listener: socket.socket) -> Address:
    """The address at which a process on this machine reaches a listener."""
    if listener.family not in (socket.AF_INET, socket.AF_INET6):
        return UnixAddress(listener.getsockname())
    host, port, *_ = listener.getsockname()
    return TcpAddress({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)


def _tcp_listeners(address: TcpAddress, opened: ExitStack) -> list[socket.socket]:
    meanings = socket.getaddrinfo(address.host, None, type=socket.SOCK_STREAM)
    hosts = sorted({(family, where[0]) for family, *_, where in meanings})
    sockets: list[socket.socket] = []
    for family, host in hosts:
        port = sockets[0].getsockname()[1] if sockets else address.port
        try:
            listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
        except OSError as error:
            if sockets and error.errno in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                continue  # localhost names ::1 also on machines with no IPv6
            raise
        sockets.append(opened.enter_context(listener))
        # Accepted connections inherit these.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        keep_alive(listener)
    return sockets


@contextmanager
def _unix_listener(path: Path) -> Iterator[socket.socket]:
    if path.is_symlink() or (path.exists() and not path.is_socket()):
        raise OSError("a file that is not a socket is there already")
    if path.exists():
        # A datagram probe is refused only by a dead socket, and a live server never sees it.
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
            if probe.connect_ex(str(path)) != errno.ECONNREFUSED:
                raise OSError("another program is listening there")
        path.unlink()
    with socket.create_server(str(path), family=socket.AF_UNIX, backlog=_BACKLOG) as listener:
        ours = path.stat().st_ino
        try:
            yield listener
        finally:
            with suppress(OSError):
                if path.stat().st_ino == ours:
                    path.unlink()
