"""A table as others may look at it: all of it for storing, or a summary with no tile in it."""

from attrs import frozen

from mjserver.records.people import Person
from mjserver.records.session import GameSession, Tournament
from mjserver.records.standings import Challenge
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.store.rows import ChatLine, StoredTable
from mjserver.table.lifecycle import Status
from mjserver.table.refusal import Refusal
from mjserver.table.settings import TableSpec


@frozen
class TableSnapshot:
    """All that is needed to put a table back."""

    table: StoredTable
    session: GameSession
    """It shares the table's live game: read it at once, or take its own `snapshot`."""


@frozen
class PlayerSummary:
    person: Person
    place: int
    kind: str
    token_hash: str
    connected: bool
    stood_in_for: bool
    open_to_all: bool
    awaited_until: float | None
    """When a robot will stand in, if the table is waiting for this person against a clock."""
    waited: float
    """For how many seconds the table has been waiting for this player."""
    member: int = 0

    @property
    def present(self) -> bool:
        return self.connected or self.stood_in_for


@frozen
class TableSummary:
    name: str
    game_id: str
    status: Status
    spec: TableSpec
    players: tuple[PlayerSummary, ...]
    spectators: int
    manager: int
    options: Options
    held_options: dict[str, int]
    """The values that options will take when this hand ends."""
    standing: Standing
    dealt: bool
    training: bool
    challenge: Challenge | None
    tournament: Tournament | None
    """With its seed and its boards left out."""
    claim_seconds_left: float | None
    _chat: tuple[ChatLine, ...]

    @property
    def started(self) -> bool:
        return self.status is not Status.WAITING

    @property
    def has_people(self) -> bool:
        return any(player.connected and not player.person.robot for player in self.players)

    @property
    def is_bound(self) -> bool:
        """Whether the game has to be played to its end, since other people's results need it."""
        people = sum(not player.person.robot for player in self.players)
        return self.spec.binding and self.started and people > 1

    @property
    def only_robots(self) -> bool:
        return len(self.players) == 4 and all(player.person.robot for player in self.players)

    def player(self, player_id: int) -> PlayerSummary:
        for player in self.players:
            if player.person.id == player_id:
                return player
        raise Refusal(f"There is no player {player_id}")

    def chat_for(self, player_id: int) -> list[ChatLine]:
        """The kept lines that a player, or for 0 a spectator, may read."""
        return [
            line
            for line in self._chat
            if not line.addressee or player_id in (line.sender, line.addressee)
        ]
