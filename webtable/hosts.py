"""The names under which the page may be reached."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import urlsplit

import idna
from attrs import frozen


@frozen
class AllowedHost:
    name: str
    """As a browser sends it: in lower case, and in ASCII."""
    port: int | None = None
    """A proxy's, which may leave it out of the Host that it passes on."""


def own_hosts(listen: str, bound: IPv4Address | IPv6Address) -> list[AllowedHost]:
    """The host that is listened on and, off loopback, the machine's names."""
    machine = socket.gethostname()
    names = [listen] if bound.is_loopback else [listen, machine, f"{machine}.local"]
    return [AllowedHost(name.lower()) for name in names]


def parse_host(text: str) -> AllowedHost:
    """NAME or NAME:PORT. Raises `ValueError`."""
    try:
        parts = urlsplit(f"//{text.strip()}")
        name, port = parts.hostname or "", parts.port
        if not name.isascii():
            name = idna.encode(name, uts46=True).decode()
        if parts.netloc == text.strip() and "@" not in text and re.fullmatch(r"[\w.:-]+", name):
            return AllowedHost(name, port)
    except ValueError:
        pass
    raise ValueError(f"{text!r} is not NAME or NAME:PORT, such as club.example.org:8443")
