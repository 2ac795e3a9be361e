"""Running a server inside a program, and what its host can do that a client cannot."""

import resource
import tempfile
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractContextManager, ExitStack, asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path

import trio

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.serving.keeper import Keeper
from mjserver.serving.listening import ListenError, listening, way_in
from mjserver.serving.robot_pool import RobotPool
from mjserver.serving.server import Server
from mjserver.serving.settings import Settings
from mjserver.serving.tls import serve_tls
from mjserver.store.readers import games_with_ids, read_game
from mjserver.store.rows import GameSummary
from mjserver.store.writer import Store
from mjserver.table import seating
from mjserver.table.house import Closing, Seating
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table
from mjserver.table.take_back import take_back
from protocol.address import Address, UnixAddress

__all__ = ["Host", "ListenError", "Settings", "open_host"]


class Host:
    """Methods that change a table raise `Refusal`; those that read the store, `RecordError`."""

    def __init__(self, settings: Settings, address: Address, server: Server) -> None:
        self.address = address
        self.metrics_address: Address | None = None
        self.server = server
        self._store = settings.store

    @property
    def tables(self) -> Mapping[str, Table]:
        return self.server.hall.tables

    def open_table(
        self,
        session: GameSession,
        robots: Mapping[int, Person] | None = None,
        *,
        random_seats: bool = False,
        note: Mapping[str, str] | None = None,
    ) -> Table:
        """A table for this game, with robots at the given places, or else the house's usual."""
        table = self.server.hall.open(trio.current_time(), None, session, robots)
        with self._changing(table):
            table.note = dict(note or {})
            if random_seats:
                table.seating = Seating.RANDOM
        return table

    def add_robots(self, table: Table, robots: Mapping[int, Person]) -> None:
        with self._changing(table):
            seating.add_robots(table, robots)

    def take_back(self, table: Table, player_id: int) -> None:
        with self._changing(table):
            take_back(table, table.player(player_id))

    def close_table(self, table: Table) -> None:
        with self._changing(table):
            self.server.hall.close(table, Closing.BY_HOST)

    def stored_games(self, game_ids: list[str]) -> list[GameSummary]:
        return games_with_ids(self._store, game_ids) if self._store else []

    def stored_game(self, number: int) -> GameSession:
        if self._store is None:
            raise Refusal("This server has no store")
        return read_game(self._store, number)[2]

    def _changing(self, table: Table) -> AbstractContextManager[None]:
        if table.closed:
            raise Refusal("That table has closed")
        return self.server.changing(table)


def _allow_many_connections() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


@asynccontextmanager
async def open_host(settings: Settings) -> AsyncIterator[Host]:
    """Serve while the block runs. Entering it can raise `ListenError` or `RecordError`.

    However the block ends, unfinished games are left in the store, or else saved as files.
    """
    _allow_many_connections()
    with ExitStack() as opened:
        address, listeners = opened.enter_context(listening(settings.address))
        plain = listeners
        if settings.tls:  # the house's robots have no certificate to trust
            private = Path(opened.enter_context(tempfile.TemporaryDirectory()), "robots")
            _, plain = opened.enter_context(listening(UnixAddress(str(private))))
        keeper = None
        if settings.store:
            keeper = Keeper(opened.enter_context(closing(Store(settings.store))))
        robots = RobotPool(way_in(plain[0]))
        server = Server(settings, robots, keeper)
        opened.callback(server.switchboard.close)
        host = Host(settings, address, server)
        if keeper:
            keeper.restore(trio.current_time(), server.hall)
            server.settle()
        if settings.metrics:
            from mjserver.serving.metrics import serving_metrics  # slow to import

            host.metrics_address = opened.enter_context(serving_metrics(server, settings.metrics))
        server.switchboard.listen(plain)

        async def serve(done: trio.Event) -> None:
            # Shielded, so that the games are saved also when the block is cancelled.
            with trio.CancelScope(shield=True):
                async with trio.open_nursery() as files, trio.open_nursery() as play:
                    files.start_soon(server.steward.saves.run, server.attend)
                    play.start_soon(
                        partial(
                            server.switchboard.pump,
                            server.answer,
                            server.settle,
                            alone=settings.alone,
                        )
                    )
                    play.start_soon(server.keep_time)
                    play.start_soon(robots.run)
                    if keeper:
                        play.start_soon(keeper.tend, server.hall, server.settle)
                    if settings.tls:
                        play.start_soon(serve_tls, listeners, settings.tls, server.connect)
                    await done.wait()
                    await server.stop()
                    server.steward.saves.close()
                    play.cancel_scope.cancel()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(serve, done := trio.Event())
            try:
                yield host
            finally:
                done.set()
