"""Running the page's server, with a mah-jong server of its own or a seat on another."""

import secrets
import socket
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path

import trio
from attrs import frozen

from mjserver import system
from mjserver.serving.handle import open_server
from mjserver.serving.listening import listening
from mjserver.serving.settings import Settings
from mjserver.table.policy import ManyTables
from mjserver.table.settings import TableSettings
from protocol.address import Address, TcpAddress
from protocol.joining import JoinOptions
from webtable.app import application
from webtable.game_lookup import GameLookup
from webtable.hosts import AllowedHost, own_hosts
from webtable.http_server import HttpServer
from webtable.local_tables import MAX_TABLES, LocalTables
from webtable.messages import Json
from webtable.remote_table import RemoteTable
from webtable.visitors import Visitors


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
        signals = opened.enter_context(trio.open_signal_receiver(*system.stop_signals()))
        address, listeners = opened.enter_context(listening(settings.listen))
        assert isinstance(address, TcpAddress)
        bound = ip_address(listeners[0].getsockname()[0])
        machine = socket.gethostname()
        reach: Json = {"local": bound.is_loopback and not settings.allowed_hosts}
        if bound.is_unspecified:
            name = next((host.name for host in settings.allowed_hosts), machine)
            reach["origin"] = f"http://{TcpAddress(name, address.port)}"
        url = page_url(address, bound)
        if settings.join_options:
            secret = _secret(settings.data_dir / "page-key")
            nursery = await opened.enter_async_context(trio.open_nursery())
            backend: LocalTables | RemoteTable = (
                remote := RemoteTable(settings.join_options, secret, nursery)
            )
            url += f"#game={remote.key.game}&invite={remote.key.invite}"
        else:
            store = settings.data_dir / "games.sqlite"
            server = await opened.enter_async_context(
                open_server(_server_settings(settings, store))
            )
            nursery = await opened.enter_async_context(trio.open_nursery())
            opened.callback(server.stop_play)  # first, or the tables would see every page leave
            backend = LocalTables(server, GameLookup(server, store, None), nursery)
            reach["clients"] = str(server.address)
        hosts = [*own_hosts(settings.listen.host, bound), *settings.allowed_hosts]
        app = application(backend, nursery, reach, hosts, Visitors())
        nursery.start_soon(HttpServer(app).serve, listeners)
        announce(url)
        await anext(signals)
        nursery.cancel_scope.cancel()


def page_url(address: TcpAddress, bound: IPv4Address | IPv6Address) -> str:
    """A browser keeps its games by address, so listening everywhere must not change it."""
    if bound.is_unspecified:
        address = TcpAddress("127.0.0.1" if bound.version == 4 else "localhost", address.port)
    return f"http://{address}/"


def _server_settings(settings: WebSettings, store: Path) -> Settings:
    return Settings(
        address=settings.clients,
        tables=TableSettings(policy=ManyTables(MAX_TABLES)),
        store=store,
        save_dir=settings.data_dir / "saves",
    )


def _secret(path: Path) -> str:
    """The same from one run to the next, so that an open page gets its seat back."""
    with suppress(FileExistsError):
        system.create_private(path).close()
    if not (secret := path.read_text("ascii", "ignore").strip()):
        path.write_text(secret := secrets.token_urlsafe(18))
    return secret
