"""Who may sit, who may watch, and who may read a game. Nothing else decides that."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Protocol, TypeVar

from attrs import evolve

from mjserver.records.people import MAX_NAME
from mjserver.records.session import GameSession
from mjserver.store.rows import StoredPlayer, StoredTable
from mjserver.table.credentials import address_of, digest, matches
from mjserver.table.lifecycle import Status
from mjserver.table.membership import Membership
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import JoinRequest
from mjserver.table.settings import TableSettings, TableSpec
from mjserver.table.snapshot import PlayerSummary, TableSummary
from protocol import requests as rq

MAX_SPECTATORS = 64
IDLE_SECONDS = 30.0
FIRST_MEMBER_ID = 1001
"""Lower ids are left to robots and guests."""
GUEST_MARK = " (guest)"
_MAX_OWNERS = 32

MEMBERS_ONLY = "This club is for its members: give your id and password, or a table's invitation"
BINDING = "This game counts, so its seats, rules and moves stay as they are"
SECRET = "The boards of a duplicate event cannot be seen until it has closed"


class _Seat(Protocol):
    @property
    def token_hash(self) -> str: ...
    @property
    def member(self) -> int: ...


class Proof(Protocol):
    """What somebody can show: a seat's token, or that they are a member."""

    @property
    def token(self) -> str: ...
    @property
    def member(self) -> int: ...


SeatT = TypeVar("SeatT", bound=_Seat)


class Right(Enum):
    """On what ground a client gets a seat."""

    FIRST = "nobody has sat there before"
    PROVEN = "it has shown the seat's token, return code or password"
    RECOGNISED = "it has the seat's id or name and its address, or its last connection"
    STRANGER = "the server gives vacant seats to anybody"


def holder_of(players: Iterable[SeatT], proof: Proof) -> SeatT | None:
    """The player that somebody has shown themselves to be."""
    if proof.member:
        return next((player for player in players if player.member == proof.member), None)
    return next((player for player in players if matches(proof.token, player.token_hash)), None)


def is_invited(invitation_hash: str, invitation: str) -> bool:
    """Whether this is the invitation of a private table."""
    return matches(invitation, invitation_hash)


def is_admitted(players: Sequence[Player], invitation_hash: str, asked: JoinRequest) -> bool:
    """A private table is for its own players, those who have its invitation, and members."""
    if not invitation_hash or asked.member or is_invited(invitation_hash, asked.invitation):
        return True
    return bool(proven_player(players, asked) or _reconnecting_player(players, asked))


def as_member_or_guest(membership: Membership, member: int, asked: JoinRequest) -> JoinRequest:
    """A member goes by the club's name for them, and a guest cannot pass for one."""
    if asked.ticket and asked.game:
        return asked
    if member:
        if (name := membership.name_of(member)) is None:
            raise Refusal(MEMBERS_ONLY)
        return evolve(asked, member=member, id=member, name=name, token=None, code="", ticket="")
    if not (asked.invitation or asked.token or asked.code or asked.reconnect_key):
        raise Refusal(MEMBERS_ONLY)
    name = asked.name.removesuffix(GUEST_MARK)[: MAX_NAME - len(GUEST_MARK)] + GUEST_MARK
    return evolve(asked, id=0, name=name, ticket="")


def current_seat(tables: Sequence[TableSummary], member: int) -> TableSummary | None:
    """Of the unfinished games in which a member has a seat, the one that keeps them from others."""
    here = (t for t in tables for p in t.players if p.member == member and p.connected)
    return next((table for table in tables if table.is_bound), None) or next(here, None)


def check_free_to_sit(membership: Membership, member: int, game_id: str = "") -> None:
    """A member has one seat at a time."""
    if (table := membership.seat_of(member)) and table.game_id != game_id:
        raise Refusal(f"You already have a seat, at table {table.name}")


def check_entry(
    membership: Membership,
    game_id: str,
    spec: TableSpec,
    players: Sequence[Player],
    asked: JoinRequest,
) -> None:
    """What a club asks of those who sit or watch, besides what any server does."""
    if not asked.member:
        guest = asked if membership.may_invite(spec.opened_from) else evolve(asked, invitation="")
        if spec.binding or not is_admitted(players, spec.invitation_hash, guest):
            raise Refusal(MEMBERS_ONLY)
    if not asked.watch:
        check_free_to_sit(membership, asked.member, game_id)
    elif proven_player(players, asked):
        raise Refusal("You cannot watch a table at which you sit")
    elif membership.is_secret(spec.label):
        raise Refusal(SECRET)


def as_permitted(membership: Membership, player: Player, request: rq.Request) -> rq.Request:
    """A request from a seat in a club. Raises `Refusal`."""
    if isinstance(request, rq.SaveState | rq.LoadState):
        raise Refusal("A club keeps every game, and has no files to save or load")
    if player.member and membership.is_muted(player.member):
        if isinstance(request, rq.SendMessage):
            raise Refusal("An organiser has muted you")
        if isinstance(request, rq.RequestPause):
            return rq.RequestPause("")
    return request


def check_watching(spectators: int, settings: TableSettings) -> None:
    if settings.passwords:
        raise Refusal("A server with passwords has no spectators")
    if spectators >= MAX_SPECTATORS:
        raise Refusal(f"A table has room for {MAX_SPECTATORS} spectators")


def proven_player(players: Sequence[Player], asked: JoinRequest) -> Player | None:
    """The player that a client has proved itself to be, from whatever address."""
    if asked.member:
        return next((player for player in players if player.member == asked.member), None)
    for player in players:
        if matches(asked.token, player.token_hash) or matches(asked.code, player.code_hash):
            return player
    for player in players:
        if player.id == asked.id and asked.has_password and player.vacant:
            return player
    return None


def _reconnecting_player(players: Sequence[Player], asked: JoinRequest) -> Player | None:
    key = asked.reconnect_key
    return next((player for player in players if key and key == player.reconnect_key), None)


def is_expected(players: Sequence[Player], origin: str, asked: JoinRequest) -> bool:
    """Whether a client is one of these players come back, and not just a newcomer."""
    proven = proven_player(players, asked)
    # A password is for an id, which the same person may have at many tables.
    if proven and (proven.name == asked.name or not asked.has_password or asked.token):
        return True
    return any(
        player.vacant
        and player.name == asked.name
        and asked.id in (0, player.id)
        and _sat_from(player, origin)
        for player in players
    )


def find_seat(
    players: Sequence[Player],
    origin: str,
    asked: JoinRequest,
    *,
    any_seat: bool,
    private: bool,
    human: int | None,
) -> tuple[Player, Right]:
    """The seat that a client gets among four that are fixed. Raises `Refusal`."""
    if proven := proven_player(players, asked):
        return proven, Right.PROVEN
    if reconnecting := _reconnecting_player(players, asked):
        return reconnecting, Right.RECOGNISED
    known = [p for p in players if (p.id == asked.id if asked.id else p.name == asked.name)]
    if private and asked.kind == rq.PAGE:  # it has a token if it has sat, and may share a proxy
        known = [player for player in known if player.origin is None]
    own = [player for player in known if not player.robot and _sat_from(player, origin)]
    if len(own) > 1:
        raise Refusal("More than one player has that name: give your id as well")
    if own and own[0].vacant:
        return own[0], Right.FIRST if own[0].origin is None else Right.RECOGNISED
    free = [p for p in players if p.vacant and (any_seat or p.open_to_all or not p.name)]
    if free and not any(player.client for player in own):
        player = min(free, key=lambda player: (player not in known, player.place != human))
        return player, Right.FIRST if player.origin is None else Right.STRANGER
    raise Refusal(_why_no_seat(players, (own or known)[:1]))


def _sat_from(player: Player, origin: str) -> bool:
    return player.origin is None or address_of(player.origin) == address_of(origin)


def _why_no_seat(players: Sequence[Player], named: Sequence[Player]) -> str:
    for player in named:
        if player.client or player.robot:
            return "That player is already here"
        if player.token_hash:
            return "That seat is kept for its token"
        return "That player sat down from another address: give NAME#CODE, with the return code"
    if any(player.vacant for player in players):
        return "You are not one of this game's players: give your id, or your exact name"
    return "The table is full"


def owners_of(players: Iterable[StoredPlayer], earlier: Iterable[str]) -> tuple[str, ...]:
    """What a save keeps in order to know its players again. No secret can be had from it."""
    owners = list(earlier)
    for player in players:
        if player.origin is not None and not player.person.robot:
            person, hashes = player.person, (player.token_hash, player.code_hash)
            owners += _marks(person.name, player.origin, person.id, *hashes)
    return tuple(dict.fromkeys(reversed(owners)))[:_MAX_OWNERS][::-1]


def check_loading(session: GameSession, origin: str, asked: JoinRequest) -> None:
    """Whoever loads a game can take any of its seats, so only one of its players may."""
    names = [person.name for person in session.people if not person.robot]
    if session.owners:
        hashes = (secret and digest(secret) for secret in (asked.token or "", asked.code))
        shown = _marks(asked.name, origin, asked.id if asked.has_password else 0, *hashes)
        theirs = not set(shown).isdisjoint(session.owners)
    else:
        theirs = asked.name in names or not any(names)
    if not theirs:
        raise Refusal("That game is not yours: only one of its players can load it")


def _marks(name: str, origin: str, player_id: int, *hashes: str) -> list[str]:
    marks = [f"address {address_of(origin)} {name}", *(f"secret {h}" for h in hashes if h)]
    if player_id:
        marks.append(f"password {player_id} {name}")
    return [digest(mark)[:32] for mark in marks]


def may_read_whole(table: StoredTable, proof: Proof) -> bool:
    """Whether a game in play can be shown with its hidden tiles: only if nobody else plays it."""
    holder = holder_of(table.players, proof)
    return not table.binding and all(p.person.robot or p is holder for p in table.players)


def may_look(
    table: StoredTable, invitation: str, proof: Proof, membership: Membership | None
) -> bool:
    """Whether somebody may know of a private table's game, and of how it stands."""
    if holder_of(table.players, proof):
        return True
    if proof.member and membership:
        return not membership.is_secret(table.label)
    if membership and not membership.may_invite(table.opened_from):
        return False
    return not table.binding and is_invited(table.invitation_hash, invitation)


def check_reading(table: StoredTable, membership: Membership | None) -> None:
    """Before somebody who may look is shown its finished hands. They could pass them on."""
    if membership and membership.is_secret(table.label):
        raise Refusal(SECRET)


def is_free(player: StoredPlayer) -> bool:
    """Whether anybody who is admitted to the table may take this seat."""
    return player.open_to_all or not player.person.name


def may_close(table: TableSummary, proof: Proof) -> bool:
    """A table is closed by its manager, or by the last person who has a seat at it."""
    holder = holder_of(table.players, proof)
    if (table.spec.binding and table.started) or (proof.member and holder is None):
        return False
    others = [p for p in table.players if not (p is holder or p.person.robot or p.open_to_all)]
    return not others or (holder is not None and holder.person.id == table.manager)


def is_idle(player: PlayerSummary) -> bool:
    """Whether a player has kept the table waiting for so long that their seat may be filled."""
    return player.waited >= IDLE_SECONDS and not player.person.robot


def why_not_manage_seat(
    table: TableSummary, asker: PlayerSummary, player: PlayerSummary, *, for_good: bool
) -> str | None:
    """Why `asker` may not take a player's seat away, or else call or dismiss its stand-in."""
    if player.person.robot or table.status is Status.OVER or (for_good and player is asker):
        return "That cannot be done with this seat"
    if for_good and table.spec.binding and table.started:
        return BINDING
    if player is not asker:
        # Or a manager who had dozed off could hold the table up for ever.
        for_idle_manager = not for_good and player.person.id == table.manager
        if table.manager != asker.person.id and not (for_idle_manager and is_idle(player)):
            return "Only the table's manager may do that"
        playing = player.connected and not (player.stood_in_for or is_idle(player))
        if playing and table.started:
            return f"{player.person.name} is here, and playing"
    others = (p for p in table.players if not (p is player or p.person.robot or p.stood_in_for))
    coming_back = player is asker and player.stood_in_for
    if table.started and not coming_back and not any(other.connected for other in others):
        return "There would be nobody else playing"
    return None
