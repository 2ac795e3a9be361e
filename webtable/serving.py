"""Running the page's server, with a mah-jong server of its own or a seat on another."""

import ipaddress
import secrets
import signal
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from pathlib import Path

import trio
from attrs import frozen
from mjserver.serving.host import Settings, open_host
from mjserver.table.house import HouseRules

from mjserver import system
from mjserver.serving.listening import listening
from protocol.address import Address, TcpAddress
from protocol.joining import JoinOptions
from webtable.app import application
from webtable.hosts import AllowedHost
from webtable.http_server import serve_http
from webtable.local_tables import MAX_TABLES, LocalTables
from webtable.messages import Json
from webtable.remote_table import RemoteTable


@frozen(kw_only=True)
class WebSettings:
    listen: TcpAddress
    clients: Address
    """Where our own server listens for original clients."""
    data_dir: Path
    allowed_hosts: tuple[AllowedHost, ...] = ()
    join_options: JoinOptions | None = None
    """A seat on another server, to be played in place of running our own."""


async def serve(settings: WebSettings, announce: Callable[[str], None]) -> None:
    """Until a signal comes. `announce` is given the page's URL once it can be opened."""
    async with AsyncExitStack() as opened:
        signals = opened.enter_context(trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM))
        address, listeners = opened.enter_context(listening(settings.listen))
        assert isinstance(address, TcpAddress)
        bound = ipaddress.ip_address(listeners[0].getsockname()[0])
        machine = socket.gethostname()
        reach: Json = {"local": bound.is_loopback and not settings.allowed_hosts}
        if bound.is_unspecified:
            name = next((host.name for host in settings.allowed_hosts), machine)
            reach["origin"] = f"http://{TcpAddress(name, address.port)}"
            # A browser keeps its games by address, so this must be the usual one.
            address = TcpAddress("127.0.0.1" if bound.version == 4 else "localhost", address.port)
        url = f"http://{address}/"
        if settings.join_options:
            secret = _secret(settings.data_dir / "page-key")
            nursery = await opened.enter_async_context(trio.open_nursery())
            backend: LocalTables | RemoteTable = (
                remote := RemoteTable(settings.join_options, secret, nursery)
            )
            url += f"#game={remote.key.game}&invite={remote.key.invite}"
        else:
            host = await opened.enter_async_context(open_host(_server_settings(settings)))
            nursery = await opened.enter_async_context(trio.open_nursery())
            backend = LocalTables(host, nursery, proxied=bool(settings.allowed_hosts))
            reach["clients"] = str(host.address)
        names = [settings.listen.host]
        if not bound.is_loopback:
            names += [machine, f"{machine}.local"]
        hosts = [*(AllowedHost(name.lower()) for name in names), *settings.allowed_hosts]
        nursery.start_soon(serve_http, application(backend, nursery, reach, hosts), listeners)
        announce(url)
        await anext(signals)
        nursery.cancel_scope.cancel()


def _server_settings(settings: WebSettings) -> Settings:
    return Settings(
        address=settings.clients,
        rules=HouseRules(tables=MAX_TABLES),
        store=settings.data_dir / "games.sqlite",
        save_dir=settings.data_dir / "saves",
    )


def _secret(path: Path) -> str:
    """The same from one run to the next, so that an open page gets its seat back."""
    with suppress(FileExistsError):
        system.create_private(path).close()
    if not (secret := path.read_text("ascii", "ignore").strip()):
        path.write_text(secret := secrets.token_urlsafe(18))
    return secret
