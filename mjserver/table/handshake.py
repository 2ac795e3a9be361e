"""The way from a new connection to a table: what it asks for, its password, and its time."""

import math
from collections.abc import Callable, Collection
from functools import partial

from attrs import define, evolve, field

from mjserver import __version__
from mjserver.records.people import MAX_ID, MAX_NAME
from mjserver.table import access
from mjserver.table.client import Client
from mjserver.table.credentials import take_return_code
from mjserver.table.passwords import Passwords
from mjserver.table.refusal import Refusal
from mjserver.table.requests import NOT_ACTIVE, JoinRequest
from mjserver.table.services import TableServices
from mjserver.table.settings import TableSettings
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION

CONNECT_SECONDS = 30.0
MAX_UNSEATED = 256
"""Plus four for each table that the server may have."""


@define(eq=False)
class _Newcomer:
    since: float
    asked: JoinRequest
    connected: bool = False
    """Whether its Connect has come."""
    password: str = field(default="", repr=False)


class Handshake:
    """Holds each client until it has said enough to be given to `join`."""

    def __init__(
        self,
        settings: TableSettings,
        services: TableServices,
        join: Callable[[float, Client, JoinRequest], None],
    ) -> None:
        self._policy, self._membership = settings.policy, settings.membership
        self._services, self._join_table = services, join
        self._seatless: dict[Client, JoinRequest] = {}  # members who wait to be given a seat
        self._passwords = Passwords(settings.passwords)
        self._newcomers: dict[Client, _Newcomer] = {}  # oldest first
        self._verdicts: dict[Client, float] = {}  # when each password will be looked at
        self._room = MAX_UNSEATED + (4 * settings.policy.capacity if settings.policy.many else 0)

    @property
    def deadline(self) -> float:
        """When `tick` is next due."""
        if not self._newcomers:
            return math.inf
        oldest = next(iter(self._newcomers.values()))
        return min([oldest.since + CONNECT_SECONDS, *self._verdicts.values()])

    @property
    def seatless_members(self) -> Collection[int]:
        return {client.member for client in self._seatless}

    def seat_members(self, now: float) -> None:
        """Send those who are waiting to the seats that have since been kept for them."""
        waiting, self._seatless = self._seatless, {}
        for client, asked in waiting.items():
            self._join_or_turn_away(now, client, asked)

    def greet(self, now: float, client: Client) -> None:
        if len(self._newcomers) >= self._room:
            self.make_room()
        self._newcomers[client] = _Newcomer(now, JoinRequest())
        client.send(nt.Hello(__version__))

    def greet_again(self, now: float, client: Client, asked: JoinRequest) -> None:
        self._newcomers[client] = _Newcomer(now, asked)
        client.send(nt.Reconnect())

    def make_room(self) -> None:
        """Turn away whoever has gone longest without taking a seat."""
        if oldest := next(iter(self._newcomers), None):
            self.turn_away(oldest, "Too many connections are waiting")

    def turn_away(self, client: Client, reason: str) -> None:
        self.forget(client)
        client.turn_away(reason)

    def forget(self, client: Client) -> None:
        self._newcomers.pop(client, None)
        self._verdicts.pop(client, None)
        self._seatless.pop(client, None)

    def tick(self, now: float) -> None:
        for client in [client for client, when in self._verdicts.items() if when <= now]:
            self._check_password(now, client)
        while self._newcomers:
            client, oldest = next(iter(self._newcomers.items()))
            if now < oldest.since + CONNECT_SECONDS:
                break
            self.turn_away(client, f"No Connect came within {CONNECT_SECONDS:g} seconds")

    def handle(self, now: float, client: Client, request: object) -> None:
        """Raises `Refusal`, unless it turns the client away for good."""
        if (newcomer := self._newcomers.get(client)) is None:  # its game is being read back
            raise Refusal(NOT_ACTIVE)
        asked = newcomer.asked
        match request:
            case rq.DeclareKind():
                if request.kind not in rq.CLIENT_KINDS:
                    raise Refusal(f"The kinds of client are {', '.join(rq.CLIENT_KINDS)}")
                newcomer.asked = evolve(asked, kind=request.kind)
            case rq.KnownRules():
                newcomer.asked = evolve(asked, rules=request.names)
            case rq.ChooseTable():
                newcomer.asked = _at_table(asked, request.name)
            case rq.UseToken():
                newcomer.asked = evolve(asked, token=request.token)
            case rq.UseTicket():
                newcomer.asked = evolve(asked, ticket=request.ticket)
            case rq.ExpectGame():
                newcomer.asked = evolve(asked, game=request.game)
            case rq.Watch():
                asked = _at_table(asked, request.name) if request.name else asked
                self._join(now, client, evolve(asked, watch=True, ticket=""))
                self.forget(client)
            case rq.Connect() if not newcomer.connected:
                try:
                    self._connect(now, client, newcomer, request)
                except Refusal as refusal:
                    self.turn_away(client, str(refusal))
            case rq.AuthInfo(scheme="basic") if newcomer.connected and client not in self._verdicts:
                newcomer.password, latest = request.password, newcomer.since + CONNECT_SECONDS
                self._verdicts[client] = self._passwords.book(now, client.origin, asked.id, latest)
                if self._verdicts[client] <= now:
                    self._check_password(now, client)
            case _:
                raise Refusal(NOT_ACTIVE)

    def _connect(
        self, now: float, client: Client, newcomer: _Newcomer, request: rq.Connect
    ) -> None:
        if request.version // 1000 != VERSION // 1000:
            raise Refusal(f"This server speaks protocol {VERSION}, and not {request.version}")
        asked, (name, code) = newcomer.asked, take_return_code(request.name)
        if asked.table is None and not asked.ticket:
            name, table = self._policy.split_name(name)
            asked = asked if table is None else _at_table(asked, table)
        if not name.strip() or len(name) > MAX_NAME:
            raise Refusal(f"A name has from 1 to {MAX_NAME} characters")
        if not 0 <= request.id <= MAX_ID:
            raise Refusal(f"An id is from 1 to {MAX_ID}, or 0 for any")
        client.version, newcomer.connected = request.version, True
        newcomer.asked = asked = evolve(asked, id=request.id, name=name, code=code)
        if not (asked.ticket or self._passwords.admits(asked.id)):
            raise Refusal("This server admits only certain ids")
        unproven = self._membership and asked.id >= access.FIRST_MEMBER_ID and not client.member
        if not asked.ticket and (unproven or self._passwords.needed_for(asked.id)):
            client.send(nt.AuthReqd("basic"))
        else:
            self.forget(client)
            self._join(now, client, asked)

    def _check_password(self, now: float, client: Client) -> None:
        newcomer = self._newcomers[client]
        if self._membership:  # it stays a newcomer meanwhile, so that few checks can be waiting
            self._verdicts[client] = math.inf
            check = self._membership.password_check(newcomer.asked.id, newcomer.password)
            self._services.check_password(
                lambda: not client.closing and check(),
                partial(self._checked, client, newcomer.asked),
            )
            return
        self.forget(client)
        try:
            if not self._passwords.check(client.origin, newcomer.asked.id, newcomer.password):
                raise Refusal("Wrong password")
            self._join(now, client, evolve(newcomer.asked, has_password=True))
        except Refusal as refusal:
            client.turn_away(str(refusal))

    def _checked(
        self, client: Client, asked: JoinRequest, now: float, right: bool | Refusal
    ) -> None:
        self.forget(client)
        if right is not True:
            client.turn_away("Wrong password")
        elif not client.closing:
            self._passwords.forgive(client.origin, asked.id)
            client.member = asked.id
            self._join_or_turn_away(now, client, asked)

    def _join_or_turn_away(self, now: float, client: Client, asked: JoinRequest) -> None:
        try:
            self._join(now, client, asked)
        except Refusal as refusal:
            client.turn_away(str(refusal))

    def _join(self, now: float, client: Client, asked: JoinRequest) -> None:
        """A member who names no table gets the seat that they have, or waits for one."""
        if self._membership:
            asked = access.as_member_or_guest(self._membership, client.member, asked)
            if asked.member and asked.table is None and asked.game is None:
                if (table := self._membership.seat_to_resume(asked.member)) is None:
                    for other in [c for c in self._seatless if c.member == client.member]:
                        self.turn_away(other, "You have connected again from elsewhere")
                    self._seatless[client] = asked
                    return
                asked = evolve(asked, game=table.game_id)
        self._join_table(now, client, asked)


def _at_table(asked: JoinRequest, address: str) -> JoinRequest:
    """A private table is named as `TABLE#INVITATION`."""
    table, _, invitation = address.partition("#")
    return evolve(asked, table=table, invitation=invitation)
