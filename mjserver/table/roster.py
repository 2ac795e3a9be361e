"""Who holds the four places at a table, and which of them manages it."""

import hashlib
import hmac
import math
import secrets
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, islice

from attrs import evolve

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.seeds import shuffled
from mjserver.table import credentials, xmj
from mjserver.table.access import Right
from mjserver.table.client import Client
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import JoinRequest
from mjserver.table.settings import Seating, TableSettings
from protocol.requests import ROBOT

MANAGER_GRACE_SECONDS = 30.0
"""How long the first to return to an empty table waits for its manager."""

_ROBOT_NAMES = ("Robot Plum", "Robot Orchid", "Robot Lotus", "Robot Bamboo")


def usual_robots(session: GameSession, settings: TableSettings) -> dict[int, Person]:
    """The server's robots, by the place that each takes. They leave people's places for last."""
    people = session.people or session.opponents

    def wanted_by_a_person(place: int) -> tuple[bool, bool, int]:
        return place == session.human, bool(people and not people[place].robot), -place

    ids = list(islice((n for n in count(1) if n not in settings.passwords), 4))
    robots = {}
    for place in sorted(range(4), key=wanted_by_a_person)[: settings.robots]:
        was = people[place] if people else Person(0, "")
        if not session.people:
            was = evolve(was, id=ids[place])
        tier = settings.tier or was.robot or settings.tier_for(session)
        robots[place] = evolve(
            was, name=(was.robot and was.name) or _ROBOT_NAMES[place], robot=tier
        )
    return robots


def _seating_seed(session: GameSession) -> int:
    """A number that the game's seed fixes, and from which that seed cannot be worked out."""
    digest = hashlib.sha256(f"seats:{session.game.schedule.seed}".encode()).digest()
    return int.from_bytes(digest[:8])


class Roster:
    """The players, in player order once their seats are fixed."""

    __slots__ = ("_players", "leavers", "manager")

    def __init__(self) -> None:
        self._players: list[Player] = []
        self.manager = 0
        """An id; 0 lets everybody set options, and -1 nobody."""
        self.leavers: tuple[Player, ...] = ()
        """Those whose going ends the game."""

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players)

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(self._players)

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(player.id for player in self._players)

    @property
    def all_here(self) -> bool:
        return len(self._players) == 4 and all(player.client for player in self._players)

    def replace(self, players: Iterable[Player], manager: int) -> None:
        self._players = list(players)
        self.manager = manager if manager < 0 or manager in self.ids else 0

    def with_id(self, player_id: int) -> Player:
        for player in self._players:
            if player.id == player_id:
                return player
        raise Refusal(f"There is no player {player_id}")

    def with_ticket(self, ticket: str) -> Player:
        for player in self._players:
            if hmac.compare_digest(player.ticket.encode(), ticket.encode()):
                return player
        raise Refusal("That seat no longer needs a robot")

    def newcomer(self, asked: JoinRequest, human: int | None) -> Player:
        """The player that a client would be, before the seats are fixed."""
        free = sorted(set(range(4)) - {player.place for player in self._players})
        if not free:
            raise Refusal("The table is full")
        if asked.id in self.ids:
            raise Refusal(f"Id {asked.id} is in use")
        place = human if human is not None and human in free else free[0]
        return Player(Person(asked.id or self._free_id(), asked.name), place)

    def add_robots(self, robots: Mapping[int, Person]) -> list[Player]:
        """Give robots these places for good, where nobody is sitting. Returns those seated."""
        seated = []
        for place, robot in robots.items():
            holder = next((player for player in self._players if player.place == place), None)
            if holder is None:
                free = robot.id and robot.id not in self.ids
                holder = Player(evolve(robot, id=robot.id if free else self._free_id()), place)
                self._players.append(holder)
            if not holder.present:
                self.release(holder)
                holder.person, holder.open_to_all = evolve(robot, id=holder.id), False
                seated.append(holder)
        return seated

    def sit(
        self, now: float, client: Client, player: Player, asked: JoinRequest, right: Right
    ) -> tuple[str, str]:
        """Returns the seat's new token and its new return code, each empty if there is none."""
        if player not in self._players:
            self._players.append(player)
        player.client, player.request, player.kind = client, asked, asked.kind
        player.left_at = None
        self.stop_expecting(player)
        if player.robot:
            player.ticket = ""
            return "", ""
        player.person, player.came_at = evolve(player.person, name=asked.name), now
        player.open_to_all = player.stand_in_wanted = False
        if asked.member:
            player.member, player.origin = asked.member, client.origin
            return "", ""
        if right not in (Right.FIRST, Right.PROVEN):
            return "", ""
        player.origin = client.origin
        if player.token_hash:
            return "", ""
        if asked.token is not None:
            token = credentials.new_token()
            player.token_hash, player.code_hash = credentials.digest(token), ""
            return token, ""
        if player.code_hash or asked.has_password or not client.origin:
            return "", ""
        code = credentials.new_return_code()
        player.code_hash = credentials.digest(code)
        return "", code

    def rename_namesakes(self) -> list[Player]:
        """Give another name to each robot that has a person's. Returns those robots."""
        people = {player.name.casefold() for player in self._players if not player.robot}
        robots = [p for p in self._players if p.robot and p.name.casefold() in people]
        for robot in robots:
            taken = {player.name.casefold() for player in self._players}
            spare = next(name for name in _ROBOT_NAMES if name.casefold() not in taken)
            robot.person = evolve(robot.person, name=spare)
        return robots

    def sit_stand_in(self, client: Client, player: Player) -> None:
        player.stand_in, player.ticket = client, ""

    def unseat(self, now: float, client: Client, player: Player) -> None:
        if player.stand_in is client:
            player.stand_in = None
        else:
            player.client, player.left_at, player.returning = None, now, False

    def remove(self, player: Player) -> None:
        """Free a place before the seats are fixed."""
        self._players.remove(player)
        if self.manager == player.id:
            self.manager = 0
            self.appoint_manager()

    def release(self, player: Player) -> None:
        """Forget who held a seat, so that whoever comes next may have it."""
        player.token_hash = player.code_hash = player.kind = ""
        player.origin, player.open_to_all, player.member = None, True, 0
        self.stop_expecting(player)
        if player.robot:
            player.person = Person(player.id, player.name)

    def send_for_robot(self, now: float, player: Player) -> str:
        """Returns the ticket that the robot is to show."""
        player.ticket, player.sent_for_at = secrets.token_hex(16), now
        return player.ticket

    def want_stand_in(self, player: Player) -> None:
        player.stand_in_wanted = True

    def cancel_stand_in(self, player: Player) -> None:
        player.ticket, player.stand_in_wanted, player.returning = "", False, False

    def await_hand_back(self, player: Player) -> None:
        player.returning = True

    def expect(self, player: Player, by: float) -> str:
        """Returns the key with which the player's connection can have the seat again."""
        player.expected_by, player.reconnect_key = by, secrets.token_hex(16)
        return player.reconnect_key

    def stop_expecting(self, player: Player) -> None:
        player.expected_by, player.reconnect_key = math.inf, ""

    def penalise(self, player: Player, penalty: int) -> None:
        player.penalty, self.leavers = penalty, (*self.leavers, player)

    def fix_seats(self, session: GameSession, seating: Seating) -> None:
        players = self._players
        # A score to beat was made in one seat, and against the robots of the others.
        challenge = session.to_beat is not None
        fixed = [p for p in players if challenge and (p.place == session.human or p.robot)]
        players.sort(key=lambda p: p.place if seating is Seating.ARRIVAL else p.id)
        if seating is Seating.RANDOM:
            seeded = session.game.schedule.seed is not None
            seed = _seating_seed(session) if seeded else secrets.randbits(64)
            players[:] = shuffled(players, seed)
        players[:] = [player for player in players if player not in fixed]
        for player in sorted(fixed, key=lambda player: player.place):
            players.insert(player.place, player)
        for place, player in enumerate(players):
            player.place = place

    def appoint_manager(self) -> None:
        """If the table has none yet, the first person to have come is its manager."""
        if not self.manager:
            self.manager = next((p.id for p in self._players if not _is_robot(p)), 0)

    def require_manager(self, player: Player) -> None:
        if self.manager < 0:
            raise Refusal("Nobody may change this table's options")
        if self.manager not in (0, player.id):
            raise Refusal("Only the manager may do that")

    def change_manager(self, player_id: int) -> None:
        self.manager = player_id and self.with_id(player_id).id

    def next_manager(self) -> tuple[float, Player | None]:
        """When an absent manager's role should pass on, and to whom."""
        manager = next((player for player in self._players if player.id == self.manager), None)
        here = [
            (p.came_at, p)
            for p in self._players
            if p.client and p.came_at is not None and not (p.robot or p.stand_in)
        ]
        if manager is None or not here or any(player is manager for _, player in here):
            return math.inf, None
        came_at, heir = min(here, key=lambda arrival: arrival[0])
        if manager.stand_in:
            return came_at, heir
        if manager.left_at is not None and came_at <= manager.left_at:
            return manager.left_at, heir
        return came_at + MANAGER_GRACE_SECONDS, heir

    def _free_id(self) -> int:
        return min(set(range(1, 6)) - set(self.ids))


def _is_robot(player: Player) -> bool:
    if player.robot or player.kind:
        return bool(player.robot) or player.kind == ROBOT
    return xmj.is_named_as_robot(player.name)
