"""Sending for robots, for their own seats or to stand in for people, and sending them away."""

import math

from attrs import evolve

from mjserver.table.attendance import Attendance
from mjserver.table.broadcast import Broadcaster
from mjserver.table.client import Client
from mjserver.table.effects import Effect, Logged, RobotWanted
from mjserver.table.play import Play
from mjserver.table.player import Player
from mjserver.table.roster import Roster
from mjserver.table.settings import TableSettings, TableSpec
from protocol import notices as nt

RETRY_SECONDS = 1.0
ARRIVAL_SECONDS = 30.0
"""How long a robot has to turn up before another is sent for."""


class StandIns:
    def __init__(
        self,
        roster: Roster,
        play: Play,
        attendance: Attendance,
        broadcaster: Broadcaster,
        settings: TableSettings,
        spec: TableSpec,
        effects: list[Effect],
    ) -> None:
        self.played: tuple[tuple[int, int], ...] = ()
        """The hand and the place of each seat that a stand-in has lately moved for."""
        self._roster, self._play, self._attendance = roster, play, attendance
        self._broadcaster, self._settings, self._spec = broadcaster, settings, spec
        self._effects = effects
        self.timed = bool(spec.turn_clock or settings.stand_in)
        """Whether anybody is ever stood in for unasked."""

    def recall(self, played: tuple[tuple[int, int], ...]) -> None:
        self.played = played

    def send_for_robots(self, now: float) -> float:
        """Send for those that are due, and return when to look again."""
        awaited, due = self._play.awaited(), math.inf
        for player in self._roster:
            if self._robot_due(player, awaited) <= now:
                self._send_for(now, player)
            due = min(due, self._robot_due(player, awaited))
            if self._play.active and (patience := self._patience(player)):
                due = min(due, now + patience)  # moves change who is awaited, without coming here
        return due

    def awaited_until(self, player: Player) -> float | None:
        """When a robot will stand in, for a player that the table is waiting for."""
        if player.robot or player.stand_in or not (patience := self._patience(player)):
            return None
        return self._play.waits.runs_out(player, patience)

    def is_overdue(self, now: float, player: Player) -> bool:
        """Whether the table has waited as long as it will for this player's move."""
        play, patience = self._play, self._patience(player)
        waited = patience is not None and now >= play.waits.runs_out(player, patience)
        return waited and (player in play.awaited() or player in play.movers())

    def seat(self, now: float, client: Client, player: Player) -> None:
        self._roster.sit_stand_in(client, player)
        self._attendance.welcome(client, player, "stand-in came")
        self._play.send_catch_up(client, player)
        self._broadcaster.send_all(nt.StandIn(player.id, True))
        self._broadcaster.send_chat(f"A robot is playing for {player.label}")
        self._play.resume(now, pause=False)

    def heard_from(self, now: float, player: Player) -> None:
        """A sign of life sends a stand-in away, though not before the move that it came for."""
        if not self.is_overdue(now, player):
            self.hand_back(now, player)

    def moved(self, now: float, client: Client, player: Player, hand: int) -> None:
        """The player has moved in this hand, or else their stand-in has."""
        if player.stand_in is client and (hand, player.place) not in self.played:
            recent = (entry for entry in self.played if entry[0] >= hand - 1)
            self.played = (*recent, (hand, player.place))
            self._effects.append(Logged("stand-in played", player.person))
        if player.client is client or player.returning:
            self.hand_back(now, player)

    def hand_back(self, now: float, player: Player) -> None:
        if self.dismiss(now, player):
            self._broadcaster.send_chat(f"{player.label} is back")

    def dismiss(self, now: float, player: Player) -> bool:
        """Have no robot act for a player, and say whether one did."""
        self._roster.cancel_stand_in(player)
        if player.stand_in is None:
            return False
        self._attendance.dismiss(now, player.stand_in)
        self._broadcaster.send_all(nt.StandIn(player.id, False))
        return True

    def _patience(self, player: Player) -> float | None:
        """How long the table waits for a person. A turn clock runs only for one who is there."""
        pause = self._play.clock.pause
        timed = self._spec.turn_clock and player.client and not (pause and pause.requester)
        # With no other person playing, robots would finish the game by themselves.
        others = (p for p in self._roster if not (p is player or p.robot or p.stand_in or p.ticket))
        if any(other.client for other in others):
            return self._spec.turn_clock if timed else self._settings.stand_in
        bound = self._spec.binding and sum(not p.robot for p in self._roster) > 1
        return self._settings.stand_in if bound or not self._spec.invitation_hash else None

    def _robot_due(self, player: Player, awaited: list[Player]) -> float:
        if player.stand_in or (player.robot and player.client):
            return math.inf
        if player.ticket:
            return player.sent_for_at + ARRIVAL_SECONDS
        wanted = math.inf
        if player.robot or player.stand_in_wanted:
            wanted = -math.inf
        elif patience := self._patience(player):
            if player in awaited:
                wanted = self._play.waits.runs_out(player, patience)
            if player.left_at is not None:
                wanted = min(wanted, player.left_at + patience)
        return max(wanted, player.sent_for_at + RETRY_SECONDS)

    def _send_for(self, now: float, player: Player) -> None:
        session = self._play.session
        tier = player.robot or self._settings.tier_for(session)
        robot = evolve(player.person, name=player.label, robot=tier)
        ticket = self._roster.send_for_robot(now, player)
        self._effects.append(RobotWanted(ticket, robot))
