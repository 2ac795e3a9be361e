"""Knowing a member by their browser's cookie."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import trio
from attrs import evolve
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute

from mjserver.club import labels
from mjserver.club.club import Club
from mjserver.store.club_rows import Device, Member
from mjserver.table import access
from webtable import messages as ms
from webtable.club.tables import ClubTables
from webtable.errors import RequestError
from webtable.messages import Json
from webtable.visitors import Visitors

COOKIE_SECONDS = 400 * 24 * 3600
"""The longest that browsers keep one. Each visit starts it again."""
SIGN_IN = "This is for the club's members. To sign in, open a link from an organiser."

T = TypeVar("T")


class ClubVisitors(Visitors):
    def __init__(self, club: Club, tables: ClubTables, *, secure: bool) -> None:
        self._club, self._tables, self._secure = club, tables, secure
        self._cookie = f"mj-club-{club.records.settings.key}"
        self._sockets: dict[trio.CancelScope, Device] = {}
        self._routes: list[BaseRoute] = []

    @property
    def present(self) -> set[int]:
        """The members who have a page open."""
        return {device.member for device in self._sockets.values()}

    def add_routes(self, routes: list[BaseRoute]) -> None:
        self._routes += routes

    def routes(self) -> list[BaseRoute]:
        return self._routes

    def device_of(self, connection: HTTPConnection) -> Device | None:
        return self._club.members.device_with(connection.cookies.get(self._cookie, ""))

    def member_of(self, connection: HTTPConnection) -> Member | None:
        """None for one who is suspended, too."""
        device = self.device_of(connection)
        return self._club.members.active(device.member) if device else None

    def name_of(self, connection: HTTPConnection) -> str:
        """At a club night all may share an address, so each member has limits of their own."""
        member = self.member_of(connection)
        return f"member {member.id}" if member else super().name_of(connection)

    def signed(self, connection: HTTPConnection, asked: T) -> T:
        member = self.member_of(connection)
        return cast(T, self._signed(asked, member.id if member else 0))

    @contextmanager
    def attending(self, connection: HTTPConnection) -> Iterator[None]:
        with trio.CancelScope() as scope:
            if self.member_of(connection) and (device := self.device_of(connection)):
                self._sockets[scope] = device
            try:
                yield
            finally:
                self._sockets.pop(scope, None)

    def about(self, connection: HTTPConnection, about: Json) -> Response:
        member, settings = self.member_of(connection), self._club.records.settings
        club: Json = {"member": None, "suspended": bool(self.device_of(connection) and not member)}
        if member:
            club["member"] = {"id": member.id, "name": member.name, "organiser": member.organiser}
            club |= {"name": settings.name, "rules": settings.rule_set, "options": settings.options}
        response = JSONResponse({**about, "club": club}, headers={"Vary": "Cookie"})
        if member:
            self.remember(response, connection.cookies[self._cookie])
        return response

    def remember(self, response: Response, secret: str) -> None:
        response.set_cookie(
            self._cookie,
            secret,
            COOKIE_SECONDS,
            secure=self._secure,
            httponly=True,
            samesite="strict",
        )

    def sign_out(self, device: Device) -> None:
        self._club.members.sign_out(device)
        for scope, other in self._sockets.items():
            if other == device:
                scope.cancel()

    def send_away(self, member: int) -> None:
        """End all the connections of one who has been suspended or removed."""
        for scope, device in self._sockets.items():
            if device.member == member:
                scope.cancel()
        self._tables.send_away(member)

    def _signed(self, asked: Any, member: int) -> object:
        """Without a `member`, only a key can open anything, and `access` says what."""
        match asked:
            case ms.Key():
                return evolve(asked, token="", member=member) if member else asked
            case ms.Keys():
                return ms.Keys([cast(ms.Key, self._signed(key, member)) for key in asked.keys])
            case ms.Source() if member or asked.document is None:
                return evolve(asked, key=cast(ms.Key, self._signed(asked.key, member)))
            case ms.Hello():
                return evolve(asked, key=cast(ms.Key, self._signed(asked.key, member)))
            case ms.Share():
                return evolve(asked, source=cast(ms.Source, self._signed(asked.source, member)))
            case ms.SeatLinkWanted() | ms.SeatCode():
                if member:
                    raise RequestError("A member's seat is on every device that is signed in")
                return asked
            case ms.Setup() if member:
                access.check_free_to_sit(self._club.membership, member)
                source = cast(ms.Source | None, asked.source and self._signed(asked.source, member))
                return _labelled(evolve(asked, source=source))
            case _ if member:
                return asked
        raise RequestError(SIGN_IN)


def _labelled(setup: ms.Setup) -> ms.Setup:
    if not setup.rated:
        return evolve(setup, label=labels.FRIENDLY)
    if setup.source or setup.training:
        raise RequestError("A rated game cannot be for training, or from a file or a replay")
    if all(opponent.tier for opponent in setup.opponents or ()):
        raise RequestError("A rated game needs a seat for another member")
    return evolve(setup, label=labels.RATED, random_seats=True)
