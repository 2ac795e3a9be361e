"""Who may sit, who may watch, and who may read a game. Nothing else decides that."""

from collections.abc import Iterable, Sequence
from enum import Enum
from typing import Protocol, TypeVar

from mjserver.records.session import GameSession
from mjserver.store.rows import StoredPlayer, StoredTable
from mjserver.table.credentials import address_of, digest, matches
from mjserver.table.lifecycle import Status
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import JoinRequest
from mjserver.table.settings import TableSettings
from mjserver.table.snapshot import PlayerSummary, TableSummary
from protocol.requests import PAGE

MAX_SPECTATORS = 64
IDLE_SECONDS = 30.0
_MAX_OWNERS = 32


class _Seat(Protocol):
    @property
    def token_hash(self) -> str: ...


SeatT = TypeVar("SeatT", bound=_Seat)


class Right(Enum):
    """On what ground a client gets a seat."""

    FIRST = "nobody has sat there before"
    PROVEN = "it has shown the seat's token, return code or password"
    RECOGNISED = "it has the seat's id or name and its address, or its last connection"
    STRANGER = "the server gives vacant seats to anybody"


def holder_of(players: Iterable[SeatT], token: str | None) -> SeatT | None:
    """The player whose token this is."""
    return next((player for player in players if matches(token, player.token_hash)), None)


def is_invited(invitation_hash: str, invitation: str) -> bool:
    """Whether this is the invitation of a private table."""
    return matches(invitation, invitation_hash)


def is_admitted(players: Sequence[Player], invitation_hash: str, asked: JoinRequest) -> bool:
    """A private table is for its own players and for those who have its invitation."""
    if not invitation_hash or is_invited(invitation_hash, asked.invitation):
        return True
    return bool(proven_player(players, asked) or _reconnecting_player(players, asked))


def check_watching(spectators: int, settings: TableSettings) -> None:
    if settings.passwords:
        raise Refusal("A server with passwords has no spectators")
    if spectators >= MAX_SPECTATORS:
        raise Refusal(f"A table has room for {MAX_SPECTATORS} spectators")


def proven_player(players: Sequence[Player], asked: JoinRequest) -> Player | None:
    """The player that a client has proved itself to be, from whatever address."""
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
    if private and asked.kind == PAGE:  # it has a token if it has sat, and may share a proxy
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


def may_read_whole(players: Sequence[StoredPlayer], token: str) -> bool:
    """Whether a game in play can be shown with its hidden tiles: only if nobody else plays it."""
    holder = holder_of(players, token)
    return all(player.person.robot or player is holder for player in players)


def may_look(table: StoredTable, invitation: str, token: str) -> bool:
    """Whether somebody may know of a private table's game, and read its finished hands."""
    return is_invited(table.invitation_hash, invitation) or bool(holder_of(table.players, token))


def is_free(player: StoredPlayer) -> bool:
    """Whether anybody who is admitted to the table may take this seat."""
    return player.open_to_all or not player.person.name


def may_close(table: TableSummary, token: str) -> bool:
    """A table is closed by its manager, or by the last person who has a seat at it."""
    holder = holder_of(table.players, token)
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
