"""The server's loop: take what has happened, record it, and only then tell the clients."""

import math
from collections.abc import Callable, Collection
from functools import partial
from typing import Protocol, TypeVar

import structlog
from attrs import define

from mjserver.records.errors import RecordError
from mjserver.serving.deadlines import Deadlines
from mjserver.serving.recorder import Recorder
from mjserver.serving.settings import Settings
from mjserver.serving.wire_log import WireLog
from mjserver.table.client import Client
from mjserver.table.lifecycle import Closing, Status
from mjserver.table.refusal import TableFault
from mjserver.table.router import RequestRouter
from mjserver.table.services import TableServices
from protocol import notices as nt
from protocol.codec import VERSION, ProtocolError, encode
from protocol.framing import MAX_REQUEST_BYTES, Framer
from protocol.memo import LONGEST_MOVE

HOLD_SECONDS = 0.002
"""How long news that calls for no answer waits, to share a commit and a send with what follows."""
BUSY_CONNECTIONS = 1000
"""With this many, all messages to tables wait so: a commit for each costs a third more CPU."""
RETRY_STORE_SECONDS = 0.5

T = TypeVar("T")

log = structlog.get_logger()


class Transport(Protocol):
    """A client's connection. No method waits, or calls the server back."""

    def send(self, data: bytes) -> None: ...

    def receive_nowait(self, max_bytes: int, /) -> bytes:
        """Take the next bytes from the client, if they can be had ahead of `Server.receive`."""

    def finish(self) -> None:
        """Hang up, once the client has had a moment to read what was sent."""

    def abort(self) -> None:
        """Hang up at once."""


@define(eq=False)
class _Link:
    number: int
    transport: Transport
    framer: Framer


class Server:
    """Nothing here waits. Connections call `connect`, `receive` and `disconnect`; a timer, `tick`.

    An exception while a client is served ends that client's table or connection, and no other.
    """

    def __init__(
        self,
        settings: Settings,
        services: TableServices,
        recorder: Recorder,
        clock: Callable[[], float],
        wake_at: Callable[[float], None],
    ) -> None:
        """`wake_at` is told each new `deadline`."""
        self._router = RequestRouter(settings.tables, services, settings.new_game)
        self.registry, self.handshake = self._router.registry, self._router.handshake
        self.messages = 0
        self.dropped = 0
        self.on_change: Callable[[str], None] = lambda game_id: None
        """Told of each table at which more has happened than a move."""
        self._services, self._recorder = services, recorder
        self._clock, self._wake_at = clock, wake_at
        self._wire_log = WireLog(settings.wire_log) if settings.wire_log else None
        self._links: dict[Client, _Link] = {}
        self._connected = 0
        self._unsent: list[Client] = []
        self._finishing: dict[Client, None] = {}  # oldest first
        self._deadlines = Deadlines()
        self._retry_at = self._due = self._held_until = math.inf
        self._holding = False

    @property
    def deadline(self) -> float:
        """When `tick` is next due."""
        return min(self._due, self._held_until)

    @property
    def connections(self) -> int:
        return len(self._links)

    def connect(self, transport: Transport, origin: str) -> Client:
        client = Client(self._unsent.append, origin)
        self._connected += 1
        self._links[client] = _Link(self._connected, transport, Framer(MAX_REQUEST_BYTES))
        self.run_guarded(lambda now: self._router.handshake.greet(now, client))
        return client

    def receive(self, client: Client, data: bytes) -> None:
        now, busy = self._clock(), len(self._links) >= BUSY_CONNECTIONS
        urgent = self._route(now, client, data)
        if not (urgent or busy):
            urgent = self._route_other_answers(now, client)
        if urgent and not (busy and client.has_joined):
            self._commit_and_send(now, only_urgent=True)
            if not self._unsent:
                return
        if not self._holding:
            self._hold(now)

    def disconnect(self, client: Client, *, stopped_reading: bool = False) -> None:
        del self._links[client]
        self._finishing.pop(client, None)
        if stopped_reading:
            self._drop(client, "it has stopped reading")
        else:
            self._depart(client)

    def tick(self) -> None:
        now, self._due, self._held_until = self._clock(), math.inf, math.inf
        self._holding = False
        self._guarded(self._router.handshake.tick, now)
        for game_id in self._deadlines.take_due(now):
            if table := self.registry.tables.get(game_id):
                self._guarded(partial(self.registry.tick, table=table), now)
        self._commit_and_send(now)

    def run(self, change: Callable[[float], T]) -> T:
        """Make a change that neither a message nor the clock has called for."""
        now = self._clock()
        try:
            return change(now)
        finally:
            self._commit_and_send(now)

    def run_guarded(self, change: Callable[[float], object]) -> None:
        """The same, for a caller that can do nothing about an exception."""
        self.run(lambda now: self._guarded(change, now))

    def dismiss_member(self, member: int, reason: str, tables: Collection[str] | None) -> None:
        """Hang up on a member's clients at these tables, or wherever they are."""
        for client in [client for client in self._links if client.member == member]:
            table = self.registry.table_of(client)
            if tables is None or (table and table.game_id in tables):
                client.send(
                    nt.Message(0, 0, reason) if table else nt.ConnectReply(VERSION, 0, reason)
                )
                self._depart(client)

    def free_a_descriptor(self) -> None:
        """End a connection whose loss hurts no player, if there is one."""
        if not self._finishing:
            self.run_guarded(lambda now: self._router.handshake.make_room())
        if oldest := next(iter(self._finishing), None):
            self._links[oldest].transport.abort()

    def stop(self) -> None:
        """Close every table with its game kept, and say goodbye to every client."""
        now = self._clock()
        if not self._commit(now):
            for client in self._links:
                client.take_output()
        for table in list(self.registry.tables.values()):
            self._guarded(partial(self.registry.close, table=table, why=Closing.STOPPED), now)
        self._commit(now)
        for client in self._links:
            client.close()
        self._send(everybody=True)

    def _route(self, now: float, client: Client, data: bytes) -> bool:
        """Returns whether anybody may be waiting to hear what follows."""
        link, urgent = self._links[client], False
        try:
            for frame in () if client.closing else link.framer.feed(data):
                self.messages += 1
                if self._wire_log:
                    self._wire_log.received(link.number, frame)
                urgent |= self._router.receive(now, client, frame)
                if client.closing:
                    break
        except ProtocolError as error:
            client.send(nt.Error(client.seqno + 1, f"Protocol error: {error}"))
            self._drop(client, str(error))
        except Exception:
            self._services.fault(None)
            self._depart(client)
        return urgent

    def _route_other_answers(self, now: float, passer: Client) -> bool:
        """Programs answer a discard at about one time, and a pass costs less than waking its task.

        A busy server has no need of this: it wakes many tasks at once.
        """
        table, urgent = self.registry.table_of(passer), False
        for client in table.clients_to_move if table else ():
            link = self._links.get(client)
            if link and (data := link.transport.receive_nowait(LONGEST_MOVE)):
                urgent |= self._route(now, client, data)
        return urgent

    def _commit_and_send(self, now: float, *, only_urgent: bool = False) -> None:
        self._send(everybody=self._commit(now), only_urgent=only_urgent)
        if not self._unsent:
            self._holding = False
        due = min(self._deadlines.earliest, self._router.handshake.deadline, self._retry_at)
        if due < self._due:
            self._due = due
            self._wake_at(self.deadline)

    def _hold(self, now: float) -> None:
        """Setting the timer costs more than a pass, so one that is set for long enough stays."""
        self._holding = True
        if not now + HOLD_SECONDS / 4 < self._held_until < math.inf:
            self._held_until = now + HOLD_SECONDS
            self._wake_at(self.deadline)

    def _commit(self, now: float) -> bool:
        """Whether the record has all that the clients are about to hear."""
        registry = self.registry
        if registry.trouble and now < self._retry_at:
            return False
        changed = registry.take_changed()
        for table, more_than_moves in changed.items():
            self._deadlines.set(now, table.game_id, registry.deadline(table))
            if more_than_moves:
                self.on_change(table.game_id)
        try:
            recorded = self._recorder.commit(changed)
        except RecordError as error:
            self._retry_at = now + RETRY_STORE_SECONDS
            if not registry.trouble:
                log.error("play is suspended: the store cannot be written", reason=str(error))
                self._halt(now, f"The server cannot record the game ({error.__cause__})")
            return False
        if registry.trouble and not recorded:
            self._retry_at = now + RETRY_STORE_SECONDS
        elif registry.trouble:
            log.warning("the store can be written again")
            self._retry_at = math.inf
            self._guarded(registry.carry_on, now)
            return self._commit(now)
        return recorded

    def _send(self, *, everybody: bool, only_urgent: bool = False) -> None:
        """Until moves are recorded, only those who have never been at a table are sent to."""
        unsent = self._unsent
        clients = unsent.copy()
        unsent.clear()
        for client in clients:
            if (link := self._links.get(client)) is None:
                continue
            if (only_urgent and not client.urgent) or (client.has_joined and not everybody):
                unsent.append(client)
                continue
            if data := client.take_output():
                if self._wire_log:
                    self._wire_log.sent(link.number, data)
                link.transport.send(data)
            if client.closing and client not in self._finishing:
                self._finishing[client] = None
                link.transport.finish()

    def _halt(self, now: float, reason: str) -> None:
        self._guarded(lambda now: self.registry.halt(now, reason), now)
        notice = encode(nt.StopPlay(f"{reason}; play goes on as soon as it can"))
        for client, link in self._links.items():
            table = self.registry.table_of(client)
            if table and table.status is Status.SUSPENDED:
                # Ahead of the client's output, which may tell of a move that is not stored.
                if self._wire_log:
                    self._wire_log.sent(link.number, notice)
                link.transport.send(notice)

    def _drop(self, client: Client, reason: str) -> None:
        table = self.registry.table_of(client)
        self.dropped += 1
        player = table and table.player_id_of(client)
        log.info("client dropped", reason=reason, table=table and table.name, player=player)
        self._depart(client)

    def _depart(self, client: Client) -> None:
        self.run_guarded(lambda now: self._router.depart(now, client))

    def _guarded(self, change: Callable[[float], object], now: float) -> None:
        try:
            change(now)
        except TableFault:
            pass  # the registry has logged it, and closed the table
        except Exception:
            self._services.fault(None)
