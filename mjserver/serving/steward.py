"""What the tables ask of the world outside: files, robots, results and the log."""

from collections.abc import Callable
from pathlib import Path

import structlog

from mjserver.records.session import GameSession
from mjserver.rules.position import Position
from mjserver.serving.robot_pool import RobotPool
from mjserver.serving.saves import Saves
from mjserver.serving.settings import Settings
from mjserver.table.house import Closing, RobotOrder
from mjserver.table.peer import Peer
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table
from protocol import notices as nt

log = structlog.get_logger()


class Steward:
    """The `House` of a real server."""

    def __init__(self, settings: Settings, robots: RobotPool, on_close: Callable[[], None]) -> None:
        self.saves = Saves(settings)
        self.hands = 0
        self.faults = 0
        self.rescued: list[Path] = []
        """The unfinished games that were saved as the server ended."""
        self.failure = ""
        """Why the server is not to exit with status 0."""
        self._settings, self._robots, self._on_close = settings, robots, on_close

    def save(self, table: Table, asker: Peer, name: str) -> None:
        seqno, player = asker.seqno, asker.player
        assert player is not None

        def answer(outcome: Path | Refusal) -> None:
            if isinstance(outcome, Refusal):
                asker.send(nt.Error(seqno, f"Not saved: {outcome}"))
            else:
                table.voice.say(nt.StateSaved(player.id, outcome.name))
                table.changed()
                self.note(table, player, "saved", file=str(outcome))

        self.saves.save(table, name, answer)

    def load(
        self, table: Table, asker: Peer, name: str, lay: Callable[[GameSession], None]
    ) -> None:
        seqno = asker.seqno

        def answer(outcome: GameSession | Refusal) -> None:
            try:
                if isinstance(outcome, Refusal):
                    raise outcome
                lay(outcome)
            except Refusal as refusal:
                asker.send(nt.Error(seqno, f"Not loaded: {refusal}"))

        self.saves.load(table, name, answer)

    def send_robot(self, order: RobotOrder) -> None:
        self._robots.send(order)

    def hand_ended(self, table: Table, position: Position) -> None:
        self.hands += 1
        self.saves.record_hand(table, won=position.win is not None)

    def report(self, table: Table, text: str) -> None:
        if table.rules.tables:
            text = "\n".join(f"[{table.name}] {line}" for line in text.splitlines())
        self._settings.report(text)

    def note(self, table: Table, player: Player | None, event: str, **details: str) -> None:
        who = {"player": player.id, "name": player.name} if player else {}
        log.info(event, table=table.name, **who, **details)

    def closed(self, table: Table, why: Closing) -> None:
        settings = self._settings
        self.note(table, None, "table closed", why=why.value)
        if why in (Closing.FAULT, Closing.NO_WALL) and not table.rules.tables:
            self.failure = table.trouble or "the game was ended by a fault in the server"
        played = table.session.dealt
        if (
            why is Closing.FAULT
            or (why is Closing.PLAYER_LEFT and settings.save_on_exit)
            or (why in (Closing.ABANDONED, Closing.NO_WALL) and played and not settings.store)
        ):
            self.rescue(table, last=not table.rules.tables)
        self._on_close()

    def rescue(self, table: Table, *, last: bool) -> None:
        """Save an unfinished game. It is the `last` thing if the server is ending."""

        def answer(outcome: Path | Refusal) -> None:
            if isinstance(outcome, Refusal):
                log.error("cannot save a game", table=table.name, reason=str(outcome))
                if last:
                    self.failure = f"the game could not be saved: {outcome}"
            elif last:
                self.rescued.append(outcome)
            else:
                self.note(table, None, "saved", file=str(outcome))

        if table.started and not table.game.over:
            self.saves.rescue(table, answer)
