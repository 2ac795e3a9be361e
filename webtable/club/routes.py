"""The club's requests: who may make each, and what it does."""

import inspect
import time
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import trio
from attrs import frozen
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from mjserver.club.club import Club, options_of
from mjserver.club.members import DEVICE_LINK_SECONDS
from mjserver.club.passwords import hash_password
from mjserver.records import qr
from mjserver.store.club_rows import Member, MemberStatus
from mjserver.table.credentials import digest, network_of, new_return_code
from mjserver.table.passwords import Passwords
from webtable import parsing
from webtable.club import messages as cm
from webtable.club.download import ExportResponse
from webtable.club.exports import EXPORTS
from webtable.club.live_tally import LiveTally
from webtable.club.lobby import Lobby
from webtable.club.results import Results, real_game_json
from webtable.club.tables import ClubTables
from webtable.club.visitors import SIGN_IN, ClubVisitors
from webtable.errors import RequestError
from webtable.http_requests import (
    MAX_BODY_BYTES,
    MAX_REQUESTS_A_VISITOR,
    REFUSALS,
    read_body,
    refused,
)
from webtable.messages import Json
from webtable.quota import Quota
from webtable.rules_json import rules_in_force
from webtable.workers import WorkerPool

GUESS_SECONDS = 10.0
"""The longest that a link's check is put off. Past that it is refused."""
EXPORT_SECONDS = 1800.0

Role = Literal["member", "organiser"]


@frozen
class Asker:
    member: Member
    request: Request


Handler = Callable[[Any, Asker], Any]
"""Returns JSON, or something to await for it."""


class ClubRoutes:
    def __init__(
        self,
        club: Club,
        tables: ClubTables,
        visitors: ClubVisitors,
        lobby: Lobby,
        tally: LiveTally,
        store: Path,
        nursery: trio.Nursery,
    ) -> None:
        self._club, self._tables, self._visitors = club, tables, visitors
        self._lobby, self._tally, self._store = lobby, tally, store
        self._results = Results(club, store, tally, WorkerPool(nursery))
        self._workers = WorkerPool(nursery, EXPORT_SECONDS)
        self._requests = Quota(MAX_REQUESTS_A_VISITOR)
        self._guesses = Passwords({})
        self._hashing = trio.CapacityLimiter(1)

    def routes(self) -> list[BaseRoute]:
        return [
            *(self._route(name, "member", *how) for name, how in self._for_members().items()),
            *(self._route(name, "organiser", *how) for name, how in self._for_organisers().items()),
            Route("/api/club/invitation", self._open_link, methods=["POST"]),
            Route("/api/club/sign-in", self._open_link, methods=["POST"]),
            Route("/api/club/export/{what}.{form}", self._export),
        ]

    def _for_members(self) -> dict[str, tuple[type, Handler]]:
        lobby, results, tables = self._lobby, self._results, self._tables
        return {
            "lobby": (cm.Nothing, lambda _, by: lobby.view(by.member)),
            "say": (cm.Say, lambda asked, by: lobby.say(by.member, asked.text)),
            "house-rules": (cm.Nothing, lambda _, by: rules_in_force(self._club.house_rules)),
            "members": (cm.Nothing, self._members),
            "member": (cm.Id, lambda asked, _: results.member(asked.id)),
            "games": (cm.GameSearch, lambda asked, _: results.games(asked)),
            "ratings": (cm.RatingsWanted, lambda asked, _: results.ratings(asked)),
            "competitions": (cm.Nothing, lambda _, by: results.competitions(by.member)),
            "season": (cm.StandingsWanted, lambda asked, _: results.season(asked)),
            "event": (cm.Id, lambda asked, by: results.event(asked.id, by.member.id)),
            "board": (cm.BoardWanted, lambda asked, _: results.board(asked)),
            "play-alone": (cm.Id, lambda asked, by: tables.play_alone(asked.id, by.member.id)),
            "offer-game": (cm.RealGameOffer, self._offer_game),
            "confirm-game": (cm.Switch, self._confirm_game),
            "account": (cm.Nothing, self._account),
            "device-link": (cm.Nothing, self._device_link),
            "sign-out": (cm.SignOut, self._sign_out),
            "password": (cm.Nothing, self._new_password),
        }

    def _for_organisers(self) -> dict[str, tuple[type, Handler]]:
        members, leagues, tables = self._club.members, self._club.leagues, self._tables
        return {
            "add-member": (cm.NewMember, self._add_member),
            "member-link": (cm.Id, self._member_link),
            "mute": (cm.Switch, lambda asked, _: members.set_muted(asked.id, asked.on)),
            "organiser": (cm.Switch, lambda asked, _: members.set_organiser(asked.id, asked.on)),
            "suspend": (cm.Switch, self._suspend),
            "remove": (cm.Id, lambda asked, _: self._set_status(asked.id, "removed")),
            "set-up": (cm.ClubSetup, self._set_up),
            "close-table": (cm.Game, lambda asked, _: tables.close_table(asked.game)),
            "void": (cm.Switch, lambda a, by: self._tally.set_void(a.id, by.member.id, a.on)),
            "void-real-game": (cm.Switch, lambda asked, _: leagues.set_void(asked.id, asked.on)),
            "add-season": (cm.NewSeason, self._add_season),
            "close-season": (cm.Id, self._close_season),
            "start-round": (cm.NewRound, lambda asked, _: tables.start_round(asked)),
            "end-round": (cm.Id, self._end_round),
            "add-event": (cm.NewEvent, self._add_event),
            "seat-event": (cm.EventSeating, lambda a, _: tables.seat_event(a.event, a.members)),
            "close-event": (cm.Id, self._close_event),
        }

    def _why_not(self, request: Request, role: Role) -> Response | None:
        member = self._visitors.member_of(request)
        if member is None:
            return PlainTextResponse(SIGN_IN, 403)
        if role == "organiser" and not member.organiser:
            return PlainTextResponse("Only an organiser may do that", 403)
        return None

    def _route(self, name: str, role: Role, kind: type, handler: Handler) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                with self._requests.taken_by(self._visitors.name_of(request)):
                    body = await read_body(request, MAX_BODY_BYTES)
                    # Only now, since they may have been removed while the body was coming.
                    if denial := self._why_not(request, role):
                        return denial
                    member = self._visitors.member_of(request)
                    assert member is not None
                    answer = handler(parsing.read(body, kind), Asker(member, request))
                    return JSONResponse(await answer if inspect.isawaitable(answer) else answer)
            except REFUSALS as error:
                return refused(error)

        return Route(f"/api/club/{name}", endpoint, methods=["POST"])

    async def _open_link(self, request: Request) -> Response:
        """Say whose a link is, or use it. A preview of the link in a chat app does neither."""
        members, visitor = self._club.members, self._visitors.name_of(request)
        guesser = network_of(visitor) or visitor
        try:
            with self._requests.taken_by(visitor):
                asked = parsing.read(await read_body(request, MAX_BODY_BYTES), cm.SignIn)
                latest = (now := trio.current_time()) + GUESS_SECONDS
                if (turn := self._guesses.book(now, guesser, 0, latest)) > latest:
                    raise RequestError("Too many wrong links have been tried: wait a minute")
                await trio.sleep_until(turn)
                member = members.invited_by(_now(), asked.secret)
                self._guesses.forgive(guesser, 0)
                name = self._club.records.settings.name
                response = JSONResponse({"club": name, "name": member and member.name})
                if request.url.path.endswith("sign-in"):
                    secret = members.sign_in(_now(), asked.secret, asked.device, asked.name)
                    if replaced := self._visitors.device_of(request):
                        self._visitors.sign_out(replaced)
                    self._visitors.remember(response, secret)
                return response
        except REFUSALS as error:
            return refused(error)

    async def _export(self, request: Request) -> Response:
        what, form = request.path_params["what"], request.path_params["form"]
        if denial := self._why_not(request, "organiser"):
            return denial
        if what not in EXPORTS or form not in ("csv", "json"):
            return PlainTextResponse("There is no such export", 404)
        return ExportResponse(self._workers, self._store, what, form)

    # A member's own

    def _members(self, _: cm.Nothing, by: Asker) -> list[Json]:
        here, lines = self._lobby.here, []
        for member in sorted(self._club.members.current, key=lambda each: each.name.casefold()):
            line = {"member": member.id, "name": member.name, "organiser": member.organiser}
            line["here"] = member.id in here
            if by.member.organiser:
                line |= {"muted": member.muted, "suspended": member.status == "suspended"}
            lines.append(line)
        return lines

    def _account(self, _: cm.Nothing, by: Asker) -> Json:
        own = self._visitors.device_of(by.request)
        devices = [
            {"id": digest(each.secret_hash), "name": each.name, "added": each.added}
            | {"own": each == own}
            for each in self._club.members.devices_of(by.member.id)
        ]
        return {"devices": devices, "has_password": bool(by.member.password_hash)}

    async def _device_link(self, _: cm.Nothing, by: Asker) -> Json:
        return await self._link(
            self._club.members.new_link(_now(), by.member.id, DEVICE_LINK_SECONDS)
        )

    def _sign_out(self, asked: cm.SignOut, by: Asker) -> None:
        for device in self._club.members.devices_of(by.member.id):
            if digest(device.secret_hash) == asked.device:
                self._visitors.sign_out(device)

    async def _new_password(self, _: cm.Nothing, by: Asker) -> Json:
        password = new_return_code()
        hashed = await trio.to_thread.run_sync(hash_password, password, limiter=self._hashing)
        self._club.members.set_password(by.member.id, hashed)
        return {"id": by.member.id, "password": password}

    def _offer_game(self, asked: cm.RealGameOffer, by: Asker) -> Json:
        totals = {self._club.members.with_id(seat.member).id: seat.total for seat in asked.seats}
        options = options_of(asked.rules, asked.options)
        game = self._club.leagues.offer(_now(), by.member.id, asked.season, options, totals)
        return real_game_json(self._club, game)

    def _confirm_game(self, asked: cm.Switch, by: Asker) -> None:
        self._club.leagues.answer(by.member.id, asked.id, agreed=asked.on)

    # An organiser's

    async def _link(self, secret: str) -> Json:
        link = self._club.link(secret)
        picture = await trio.to_thread.run_sync(qr.draw, link, "png")
        return {"link": link, "qr": b64encode(picture).decode()}

    async def _add_member(self, asked: cm.NewMember, _: Asker) -> Json:
        member, secret = self._club.members.add(_now(), asked.name)
        return {"member": member.id, "name": member.name, **await self._link(secret)}

    async def _member_link(self, asked: cm.Id, _: Asker) -> Json:
        member = self._club.members.with_id(asked.id)
        link = await self._link(self._club.members.new_link(_now(), member.id))
        return {"name": member.name, **link}

    def _suspend(self, asked: cm.Switch, _: Asker) -> None:
        self._set_status(asked.id, "suspended" if asked.on else "active")

    def _set_status(self, member: int, status: MemberStatus) -> None:
        self._club.members.set_status(member, status)
        if status != "active":
            self._visitors.send_away(member)

    def _set_up(self, asked: cm.ClubSetup, _: Asker) -> None:
        self._club.set_up(asked.name, options_of(asked.rules, asked.options))

    async def _close_season(self, asked: cm.Id, _: Asker) -> None:
        self._club.leagues.close_season(_now(), asked.id)
        await self._tables.end_what_is_due()

    def _add_season(self, asked: cm.NewSeason, _: Asker) -> int:
        options = options_of(asked.rules, asked.options)
        return self._club.leagues.add_season(asked.name, options, asked.scoring).id

    async def _end_round(self, asked: cm.Id, _: Asker) -> None:
        self._club.leagues.end_round(_now(), asked.id)
        await self._tables.end_what_is_due()

    def _add_event(self, asked: cm.NewEvent, _: Asker) -> int:
        options = options_of(asked.rules, asked.options)
        closes = _now() + 60 * asked.minutes if asked.minutes else None
        return self._club.events.add(
            asked.name, options, asked.tier, asked.boards, asked.alone, closes
        ).id

    async def _close_event(self, asked: cm.Id, _: Asker) -> None:
        self._club.events.end(_now(), asked.id)
        await self._tables.end_what_is_due()


def _now() -> int:
    return int(time.time())
