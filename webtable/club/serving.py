"""Running a club: its store, its tables, its page and its command line."""

import gc
import socket
import tempfile
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, closing
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import structlog
import trio
from attrs import frozen
from starlette.concurrency import run_in_threadpool

from mjserver import system
from mjserver.club.club import Club
from mjserver.serving.certificate import Certificate
from mjserver.serving.handle import open_server
from mjserver.serving.listening import listening
from mjserver.serving.settings import Settings
from mjserver.store.writer import Store
from mjserver.table.policy import ManyTables
from mjserver.table.settings import TableSettings
from protocol.address import Address, TcpAddress
from webtable.app import application
from webtable.club.control import carry_out, serve_changes
from webtable.club.live_tally import LiveTally
from webtable.club.lobby import Lobby
from webtable.club.routes import ClubRoutes
from webtable.club.tables import ClubTables
from webtable.club.visitors import ClubVisitors
from webtable.game_lookup import GameLookup
from webtable.hosts import own_hosts, parse_host
from webtable.http_server import HttpServer
from webtable.local_tables import LocalTables
from webtable.workers import WorkerPool

MAX_TABLES = 500
MAX_CONNECTIONS = 4096
"""From one address, which may be a proxy's or a whole hall's."""
ABANDON_SECONDS = 600.0
TALLY_SECONDS = 1800.0

log = structlog.get_logger()


@frozen(kw_only=True)
class ClubServerSettings:
    listen: TcpAddress
    clients: Address
    store: Path
    url: str | None
    stand_in: float
    certificate: Certificate | None
    metrics: TcpAddress | None


async def serve_club(settings: ClubServerSettings, say: Callable[[str], None]) -> None:
    """Until a signal comes. Raises `ListenError` or `RecordError`."""
    async with AsyncExitStack() as opened:
        signals = opened.enter_context(trio.open_signal_receiver(*system.stop_signals()))
        store = opened.enter_context(closing(Store(settings.store)))
        address, listeners = opened.enter_context(listening(settings.listen))
        assert isinstance(address, TcpAddress)
        bound, machine = ip_address(listeners[0].getsockname()[0]), socket.gethostname().lower()
        own = TcpAddress(machine, address.port) if bound.is_unspecified else address
        url = settings.url or f"{'https' if settings.certificate else 'http'}://{own}/"
        club = Club(store.club_rows(), store.change_club)
        club.set_url(url)
        server = await opened.enter_async_context(open_server(_server(settings, store, club)))
        nursery = await opened.enter_async_context(trio.open_nursery())
        opened.callback(server.stop_play)  # first, or the tables would see every page leave

        tally = LiveTally(club, store.path, WorkerPool(nursery, TALLY_SECONDS))
        tables = ClubTables(club, server, store.path, WorkerPool(nursery))
        visitors = ClubVisitors(club, tables, secure=url.startswith("https:"))
        lobby = Lobby(club, server, store.path, visitors, tally)
        routes = ClubRoutes(club, tables, visitors, lobby, tally, store.path, nursery).routes()
        backend = LocalTables(server, GameLookup(server, store.path, club.membership), nursery)

        public = urlsplit(url)
        hosts = own_hosts(address.host, bound) + (
            [parse_host(public.netloc)] if settings.url else []
        )
        clients = server.address
        if isinstance(clients, TcpAddress) and clients.host in ("0.0.0.0", "::"):
            clients = TcpAddress(public.hostname or machine, clients.port)
        reach = {
            "local": bound.is_loopback and not settings.url,
            "origin": f"{public.scheme}://{public.netloc}",
            "clients": str(clients),
            "tls": bool(settings.certificate),
        }
        # The first use of each is slow, and would otherwise come while tables are in play.
        await run_in_threadpool(tempfile.gettempdir)
        app = application(backend, nursery, reach, hosts, visitors, routes, {"/lobby": lobby.serve})
        make = partial(carry_out, club, send_away=visitors.send_away)
        await nursery.start(serve_changes, store.path.parent, make)
        for task in (tally.run, tables.keep_time, tables.play_boards, lobby.run):
            nursery.start_soon(task)
        nursery.start_soon(HttpServer(app, settings.certificate, MAX_CONNECTIONS).serve, listeners)
        first = "" if club.members.organisers else club.members.new_link(int(time.time()), 0)
        metrics = server.metrics_address and str(server.metrics_address)
        log.info("listening", page=str(address), clients=str(server.address), metrics=metrics)
        say(f"OK: {url}")
        if first:
            say(f"To become the organiser, open this link, which works once: {club.link(first)}")
        gc.freeze()  # or each full collection would go through all that has been imported
        # A collection holds up every table, so it takes few young objects, and old ones seldom.
        gc.set_threshold(400, 4000, 10)
        await anext(signals)
        nursery.cancel_scope.cancel()


def _server(settings: ClubServerSettings, store: Store, club: Club) -> Settings:
    policy = ManyTables(MAX_TABLES, ABANDON_SECONDS)
    return Settings(
        address=settings.clients,
        tables=TableSettings(policy=policy, membership=club.membership, stand_in=settings.stand_in),
        store=store,
        save_dir=settings.store.with_name("saves"),
        certificate=settings.certificate,
        metrics=settings.metrics,
    )
