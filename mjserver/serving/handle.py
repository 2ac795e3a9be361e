"""Running a server inside a program, and what that program can do that a client cannot."""

import math
import socket
from collections.abc import AsyncIterator, Callable, Collection, Mapping
from contextlib import ExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path
from typing import NoReturn

import trio

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.serving.accepting import accept_forever
from mjserver.serving.connections import LINGER_SECONDS, Connection
from mjserver.serving.file_queue import FileQueue
from mjserver.serving.file_worker import FileWorker
from mjserver.serving.listening import listening, way_in
from mjserver.serving.memory_stream import MemoryStream, memory_stream_pair
from mjserver.serving.recorder import Recorder
from mjserver.serving.robot_pool import RobotPool
from mjserver.serving.saves import Saves
from mjserver.serving.server import Server
from mjserver.serving.services import ServerServices
from mjserver.serving.settings import Settings
from mjserver.serving.socket_stream import DirectSocketStream
from mjserver.serving.tls import TlsEntrance
from mjserver.store.rows import StoredTable
from mjserver.system import allow_many_connections
from mjserver.table.commands import Command
from mjserver.table.lifecycle import Closing
from mjserver.table.refusal import Refusal
from mjserver.table.settings import TableSpec
from mjserver.table.snapshot import TableSnapshot, TableSummary
from mjserver.table.table import Table
from protocol.address import Address


class _Timer:
    """Calls the server's `tick` when it is due."""

    def __init__(self) -> None:
        self._sleep = trio.CancelScope()

    def wake_at(self, when: float) -> None:
        self._sleep.deadline = when

    async def run(self, server: Server) -> NoReturn:
        while True:
            with self._sleep:
                await trio.sleep_forever()
            self._sleep = trio.CancelScope(deadline=math.inf)
            server.tick()


def _recorder_for(settings: Settings, files: FileQueue) -> Recorder:
    """Each is slow to import, and a server needs only one."""
    if settings.store:
        from mjserver.serving.store_writer import StoreWriter

        return StoreWriter(settings.store, files, many=settings.tables.policy.many)
    from mjserver.serving.autosave import AutoSaver

    return AutoSaver(settings, files)


class ServerHandle:
    """Tables go by the id of their game. Methods that change one raise `Refusal`."""

    def __init__(self, settings: Settings, opened: ExitStack) -> None:
        """Use `open_server`."""
        self.address, self._listeners = opened.enter_context(listening(settings.address))
        self.metrics_address: Address | None = None
        self.finished = trio.Event()
        """Set when a server that has a fixed task has done it."""
        self._settings = settings
        many = settings.tables.policy.many
        self._files = FileQueue(opened.enter_context(closing(FileWorker())) if many else None)
        self._recorder = opened.enter_context(closing(_recorder_for(settings, self._files)))
        self._robots = RobotPool(way_in(self._listeners[0]), tls=bool(settings.certificate))
        self._passwords = FileQueue(None)  # apart, so that guesses hold up no game's file
        self._listening: list[Callable[[str], None]] = []
        saves = Saves(settings, self._files)
        self._services = ServerServices(
            settings, saves, self._recorder, self._passwords, self._robots.send, self._table_closed
        )
        self._timer = _Timer()
        clock = trio.lowlevel.current_clock().current_time
        self._server = Server(settings, self._services, self._recorder, clock, self._timer.wake_at)
        self._registry, self._server.on_change = self._server.registry, self._tell_listeners
        self._accepting = trio.CancelScope()
        self._server.run(partial(self._recorder.restore, self._registry))
        if settings.metrics:
            from mjserver.serving.metrics import serving_metrics  # slow to import

            metrics = serving_metrics(self._server, self._services, settings.metrics)
            self.metrics_address = opened.enter_context(metrics)

    @property
    def game_ids(self) -> list[str]:
        return list(self._registry.tables)

    @property
    def empty_game_ids(self) -> list[str]:
        """Of the tables with no person at them, from the one that has been so longest."""
        return [table.game_id for table in self._registry.empty_tables]

    @property
    def rescued(self) -> list[Path]:
        """The unfinished games that were saved as the server ended."""
        return self._services.rescued

    @property
    def failure(self) -> str:
        """Why the server is not to exit with status 0."""
        return self._services.failure

    def opened_from(self, origin: str) -> set[str]:
        """The ids of the games whose `TableSpec` names this origin."""
        return {
            game
            for game, table in self._registry.tables.items()
            if table.spec.opened_from == origin
        }

    def on_change(self, listener: Callable[[str], None]) -> None:
        """Have it told the id of each table whose summary may have changed. It must not wait."""
        self._listening.append(listener)

    def summary(self, game_id: str) -> TableSummary | None:
        table = self._registry.tables.get(game_id)
        return table.summary(trio.current_time()) if table else None

    def snapshot(self, game_id: str) -> TableSnapshot | None:
        """With every hidden tile: ask `access` before showing any of it."""
        table = self._registry.tables.get(game_id)
        return table.snapshot() if table else None

    def parked(self, game_id: str) -> StoredTable | None:
        """A table that was freed. A client that joins it brings it back, as does `bring_back`."""
        return self._registry.parked(game_id)

    async def bring_back(self, game_id: str) -> None:
        if stored := self.parked(game_id):
            answer, answers = trio.open_memory_channel[str](1)
            self._registry.bring_back(stored, lambda now, why_not: answer.send_nowait(why_not))
            if why_not := await answers.receive():
                raise Refusal(why_not)

    def connect(self, origin: str, member: int = 0) -> MemoryStream:
        """A client's end of a new connection, as if from that network address, and that member."""
        near, far = memory_stream_pair()

        async def serve() -> None:
            async with far:
                connection = Connection(far, far, far.send_nowait)
                await connection.serve(self._server, origin, embedded=True, member=member)

        self._connections.start_soon(serve)
        return near

    def open_table(
        self,
        session: GameSession,
        robots: Mapping[int, Person] | None = None,
        spec: TableSpec | None = None,
    ) -> TableSummary:
        """A table for this game, with robots at the given places, or else the usual ones."""
        return self._server.run(
            lambda now: self._registry.open(now, session, robots, spec).summary(now)
        )

    @property
    def seatless_members(self) -> Collection[int]:
        """Those whose clients are connected, and wait to be given a seat."""
        return self._server.handshake.seatless_members

    def seat_members(self) -> None:
        """Call it after opening a table with seats that are kept for members."""
        self._server.run_guarded(self._server.handshake.seat_members)

    def dismiss_member(
        self, member: int, reason: str, tables: Collection[str] | None = None
    ) -> None:
        """Hang up on a member's clients at these tables, or wherever they are."""
        self._server.dismiss_member(member, reason, tables)

    def apply(self, game_id: str, command: Command) -> None:
        self._server.run(lambda now: self._registry.apply(now, self._table(game_id), command))

    def close_table(self, game_id: str) -> None:
        self._server.run(
            lambda now: self._registry.close(now, self._table(game_id), Closing.BY_HOST)
        )

    def park_table(self, game_id: str) -> None:
        """Free a table until its players come back."""
        self._server.run(lambda now: self._registry.free(now, self._table(game_id)))

    def stop_play(self) -> None:
        """Close every table with its game and its seats kept, whoever leaves afterwards."""
        self._accepting.cancel()
        self._server.stop()

    async def run(self, done: trio.Event, task_status: trio.TaskStatus[None]) -> None:
        # Shielded, so that the games are saved also when the caller is cancelled.
        with trio.CancelScope(shield=True):
            async with trio.open_nursery() as tasks:
                tasks.start_soon(self._files.run, self._server.run_guarded)
                tasks.start_soon(self._passwords.run, self._server.run_guarded)
                tasks.start_soon(self._timer.run, self._server)
                tasks.start_soon(self._robots.run)
                tasks.start_soon(self._recorder.run, self._server.tick)
                async with trio.open_nursery() as self._connections:
                    tasks.start_soon(self._accept)
                    task_status.started()
                    await done.wait()
                    self.stop_play()
                    self._connections.cancel_scope.relative_deadline = LINGER_SECONDS / 4
                await self._files.finish()
                tasks.cancel_scope.cancel()

    async def _accept(self) -> None:
        serve, certificate = self._serve_plain, self._settings.certificate
        with self._accepting:
            async with trio.open_nursery() as nursery:
                if certificate:
                    serve = TlsEntrance(self._server, certificate).serve
                    nursery.start_soon(certificate.follow_renewals)
                for listener in self._listeners:
                    free = self._server.free_a_descriptor
                    nursery.start_soon(accept_forever, listener, self._connections, serve, free)

    async def _serve_plain(self, link: socket.socket, origin: str) -> None:
        stream = DirectSocketStream(link)
        connection = Connection(stream, stream, stream.send_nowait, stream.receive_nowait)
        await connection.serve(self._server, origin)

    def _table(self, game_id: str) -> Table:
        if game_id not in self._registry.tables:
            raise Refusal("That table has closed")
        return self._registry.tables[game_id]

    def _tell_listeners(self, game_id: str) -> None:
        for listener in self._listening:
            listener(game_id)

    def _table_closed(self, game_id: str) -> None:
        self._server.on_change(game_id)
        if not self._registry.tables and self._settings.tables.has_fixed_task:
            self.finished.set()


@asynccontextmanager
async def open_server(settings: Settings) -> AsyncIterator[ServerHandle]:
    """Serve while the block runs. Entering it can raise `ListenError` or `RecordError`.

    However the block ends, unfinished games are left in the store, or else saved as files.
    """
    allow_many_connections()
    with ExitStack() as opened:
        handle = ServerHandle(settings, opened)
        async with trio.open_nursery() as nursery:
            await nursery.start(handle.run, done := trio.Event())
            try:
                yield handle
            finally:
                done.set()
