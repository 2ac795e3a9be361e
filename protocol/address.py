"""Where a server listens: ``host:port`` or the path of a Unix socket."""

import socket

from attrs import frozen

DEFAULT_ADDRESS = "localhost:5000"


@frozen
class TcpAddress:
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


@frozen
class UnixAddress:
    path: str

    def __str__(self) -> str:
        return self.path


Address = TcpAddress | UnixAddress


def parse_address(text: str) -> Address:
    """Anything with a colon is TCP, on localhost if it names no host. Raises `ValueError`."""
    if not text or not text.isprintable():
        raise ValueError(f"{text!r} is not an address: give host:port or the path of a socket")
    host, colon, port = text.rpartition(":")
    if not hasattr(socket, "AF_UNIX") and (not colon or "\\" in port or "/" in port):
        raise ValueError(
            f"{text} would be a Unix socket, and this system has none: "
            f"give host:port, such as {DEFAULT_ADDRESS}"
        )
    if not colon:
        return UnixAddress(text)
    if not (port.isascii() and port.isdigit() and len(port) <= 5 and int(port) <= 65535):
        raise ValueError(f"the port in {text!r} must be a number from 0 to 65535")
    return TcpAddress(host.removeprefix("[").removesuffix("]") or "localhost", int(port))
