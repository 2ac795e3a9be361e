"""Knowing a member by their browser's cookie."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast

import trio
from attrs import evolve
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response

from mjserver.club import labels
from mjserver.club.club import Club
from mjserver.club.membership import origin_of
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

    @property
    def present(self) -> set[int]:
        """The members who have a page open."""
        return {device.member for device in self._sockets.values()}

    def device_of(self, connection: HTTPConnection) -> Device | None:
        return self._club.members.device_with(connection.cookies.get(self._cookie, ""))

    def member_of(self, connection: HTTPConnection) -> Member | None:
        """None for one who is suspended, too."""
        device = self.device_of(connection)
        return self._club.members.active(device.member) if device else None

    def name_of(self, connection: HTTPConnection) -> str:
        member = self.member_of(connection)
        return origin_of(member.id) if member else super().name_of(connection)

    def signed(self, connection: HTTPConnection, asked: T) -> T:
        if (member := self.member_of(connection)) is None:
            if not _is_for_guests(asked):
                raise RequestError(SIGN_IN)
            return asked
        if isinstance(asked, ms.SeatLinkWanted | ms.SeatCode):
            raise RequestError("A member's seat is on every device that is signed in")
        if isinstance(asked, ms.Setup):
            access.check_free_to_sit(self._club.membership, member.id)
        own = _as_member(asked, member.id)
        return cast(T, _labelled(own) if isinstance(own, ms.Setup) else own)

    @contextmanager
    def attending(self, connection: HTTPConnection) -> Iterator[None]:
        with trio.CancelScope() as scope:
            if self.member_of(connection) and (device := self.device_of(connection)):
                self._sockets[scope] = device
            try:
                yield
            finally:
                self._sockets.pop(scope, None)

    def club_json(self, connection: HTTPConnection) -> Json:
        """A stranger is not told even its name."""
        member, settings = self.member_of(connection), self._club.records.settings
        if member is None:
            return {"member": None, "suspended": bool(self.device_of(connection))}
        return {
            "member": {"id": member.id, "name": member.name, "organiser": member.organiser},
            "name": settings.name,
            "rules": settings.rule_set,
            "options": settings.options,
        }

    def about(self, connection: HTTPConnection, about: Json) -> Response:
        club = self.club_json(connection)
        response = JSONResponse({**about, "club": club}, headers={"Vary": "Cookie"})
        if club["member"]:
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


def _is_for_guests(asked: object) -> bool:
    """Whether it is about one table, whose key it carries. `access` says what that opens."""
    source = getattr(asked, "source", asked)
    if isinstance(source, ms.Source):
        return source.document is None and not isinstance(asked, ms.Setup)
    return isinstance(asked, ms.Key | ms.Keys | ms.Hello | ms.SeatLinkWanted | ms.SeatCode)


def _as_member(value: Any, member: int) -> Any:
    """A request in which every key is the member's."""
    if isinstance(value, ms.Key):
        return evolve(value, token="", member=member)
    if isinstance(value, ms.Keys):
        return ms.Keys([_as_member(key, member) for key in value.keys])
    holding = (name for name in ("key", "source") if getattr(value, name, None))
    return evolve(value, **{name: _as_member(getattr(value, name), member) for name in holding})


def _labelled(setup: ms.Setup) -> ms.Setup:
    if not setup.rated:
        return evolve(setup, label=labels.FRIENDLY)
    if setup.source or setup.training:
        raise RequestError("A rated game cannot be for training, or from a file or a replay")
    if all(opponent.tier for opponent in setup.opponents or ()):
        raise RequestError("A rated game needs a seat for another member")
    return evolve(setup, label=labels.RATED, random_seats=True)
