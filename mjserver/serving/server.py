"""The running server: whatever happens is stored, and only then told to the clients."""

import math
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVarTuple

import structlog
import trio

from mjserver.records.errors import RecordError
from mjserver.serving.alarms import Alarms
from mjserver.serving.keeper import Keeper
from mjserver.serving.robot_pool import RobotPool
from mjserver.serving.settings import Settings
from mjserver.serving.steward import Steward
from mjserver.serving.switchboard import LINGER_SECONDS, Switchboard
from mjserver.serving.wire_log import WireLog
from mjserver.table.hall import Hall
from mjserver.table.house import Closing
from mjserver.table.lobby import Lobby
from mjserver.table.table import Table
from protocol import notices as nt
from protocol.codec import encode

RETRY_STORE_SECONDS = 0.5

Ts = TypeVarTuple("Ts")

log = structlog.get_logger()


class Server:
    """An exception while a table is served closes that table, with its game saved, and no other."""

    def __init__(self, settings: Settings, robots: RobotPool, keeper: Keeper | None) -> None:
        self.finished = trio.Event()
        """Set when a server that has a fixed task has done it."""
        self.steward = Steward(settings, robots, self._table_closed)
        self.hall = Hall(settings.rules, self.steward, settings.new_game)
        self._lobby = Lobby(self.hall)
        wire_log = WireLog(settings.wire_log) if settings.wire_log else None
        self.switchboard = Switchboard(self._lobby, self._fault, wire_log)
        self._keeper = keeper
        self._alarms = Alarms()
        self._unalarmed: dict[Table, None] = {}
        self._sleep = trio.CancelScope(deadline=-math.inf)
        self._wake_at = -math.inf
        self._retry_at = math.inf

    def connect(self, link: socket.socket, origin: str) -> None:
        self.switchboard.connect(trio.current_time(), link, origin)
        self.settle()

    @contextmanager
    def changing(self, table: Table) -> Iterator[None]:
        """For a change at a table that neither a message nor the clock has called for."""
        table.now = trio.current_time()
        yield
        self.hall.review(table)
        self.settle()

    def attend(self, table: Table, action: Callable[[], None]) -> None:
        """Make such a change for the server itself, so that an exception is the table's fault."""
        with self.changing(table):
            self._guarded(table, action)

    def answer(self, now: float) -> None:
        """Store what is new, and then send it."""
        touched, board, keeper = self.hall.touched, self.switchboard, self._keeper
        while (touched or board.pending) and not (keeper and keeper.resting):
            if keeper and not self._keep(now, keeper):
                board.flush(now, at_tables_too=False)
                break
            self._unalarmed.update(touched)
            touched.clear()
            board.flush(now)

    def settle(self) -> None:
        """Call this after anything that may have changed a table."""
        hall, board, now = self.hall, self.switchboard, trio.current_time()
        self.answer(now)
        for table in self._unalarmed:
            if not table.closed:
                self._alarms.set(now, table.name, hall.deadline(table))
        self._unalarmed.clear()
        if self._keeper and self._keeper.resting:
            return
        due = min(self._alarms.deadline, self._lobby.deadline, board.deadline, self._retry_at)
        if due < self._wake_at:
            self._sleep.deadline = self._wake_at = due

    async def keep_time(self) -> None:
        while True:
            with self._sleep:
                await trio.sleep_forever()
            self._sleep, self._wake_at = trio.CancelScope(), math.inf
            now, hall = trio.current_time(), self.hall
            self.switchboard.tick(now)
            self._guarded(None, self._lobby.tick, now)
            for name in self._alarms.ringing(now):
                if table := hall.tables.get(name):
                    self._guarded(table, hall.tick, now, table)
            self.settle()

    async def stop(self) -> None:
        """Save what the store does not hold, say goodbye, and give clients a moment to hear it."""
        hall, board = self.hall, self.switchboard
        board.stop_listening()
        while self._keeper and self._keeper.resting:  # noqa: ASYNC110
            await trio.sleep(0.01)
        self.settle()
        for table in hall.tables.values():
            if hall.trouble or not self._keeper:
                self.steward.rescue(table, last=True)
        self._keeper, self._retry_at = None, math.inf
        hall.stop("The server is stopping")
        for peer in board.lines:
            if hall.trouble:
                peer.outbox = b""
            self._lobby.depart(trio.current_time(), peer)
        self.settle()
        with trio.move_on_after(LINGER_SECONDS / 4):
            while board.lines:  # noqa: ASYNC110
                await trio.sleep(0.005)

    def _keep(self, now: float, keeper: Keeper) -> bool:
        """Whether the store has all that the clients are about to hear."""
        hall = self.hall
        if hall.trouble and now < self._retry_at:
            return False
        try:
            keeper.keep(hall.touched)
        except RecordError as error:
            self._retry_at = now + RETRY_STORE_SECONDS
            if not hall.trouble:
                log.error("play is suspended: the store cannot be written", reason=str(error))
                self._halt(now, f"The server cannot record the game ({error.__cause__})")
            return False
        if hall.trouble:
            log.warning("the store can be written again")
            self._retry_at = math.inf
            hall.carry_on(now)
            return self._keep(now, keeper)
        return True

    def _halt(self, now: float, reason: str) -> None:
        self.hall.halt(reason)
        notice = encode(nt.StopPlay(f"{reason}; play goes on as soon as it can"))
        for line in list(self.switchboard.lines.values()):
            if line.peer.table and line.peer.table.started:
                # Ahead of the outbox, which may tell of a move that is not stored.
                self.switchboard.interject(now, line, notice)

    def _guarded(self, table: Table | None, action: Callable[[*Ts], None], *args: *Ts) -> None:
        try:
            action(*args)
        except Exception:
            self._fault(table)

    def _fault(self, table: Table | None) -> None:
        self.steward.faults += 1
        log.exception("fault", table=table and table.name)
        if table:
            self._guarded(None, self.hall.close, table, Closing.FAULT)

    def _table_closed(self) -> None:
        rules = self.hall.rules
        if not self.hall.tables and (not rules.tables or rules.robots == 4):
            self.finished.set()
