"""What the tables ask of the world outside: files, robots, results and the log."""

from collections.abc import Callable
from pathlib import Path

import structlog

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.serving.file_queue import FileQueue
from mjserver.serving.recorder import Recorder
from mjserver.serving.saves import Saves
from mjserver.serving.settings import Settings
from mjserver.store.rows import GameStatus
from mjserver.table.effects import RobotWanted
from mjserver.table.lifecycle import Closing
from mjserver.table.refusal import Refusal
from mjserver.table.registry import STILL_IN_PLAY
from mjserver.table.services import Loaded
from mjserver.table.snapshot import TableSnapshot

log = structlog.get_logger()


class ServerServices:
    """The `TableServices` of a real server."""

    def __init__(
        self,
        settings: Settings,
        saves: Saves,
        recorder: Recorder,
        passwords: FileQueue,
        send_robot: Callable[[str, RobotWanted], None],
        on_close: Callable[[str], None],
    ) -> None:
        self.hands = 0
        self.faults = 0
        self.rescued: list[Path] = []
        """The unfinished games that were saved as the server ended."""
        self.failure = ""
        """Why the server is not to exit with status 0."""
        self._settings, self._saves, self._recorder = settings, saves, recorder
        self._passwords, self._send_robot, self._on_close = passwords, send_robot, on_close

    def save(
        self, snapshot: TableSnapshot, name: str, answer: Callable[[float, str | Refusal], None]
    ) -> None:
        def saved(now: float, outcome: str | Refusal) -> None:
            if not isinstance(outcome, Refusal):
                table = snapshot.table.name
                log.info("saved", table=table, file=str(self._settings.folder_of(table) / outcome))
            answer(now, outcome)

        self._saves.save(snapshot, name, saved)

    def load(self, snapshot: TableSnapshot, name: str, answer: Loaded) -> None:
        def loaded(now: float, outcome: GameSession | Refusal) -> None:
            table = snapshot.table.name
            if isinstance(outcome, GameSession) and self._recorder.uses_file(table, outcome.file):
                outcome = Refusal(STILL_IN_PLAY)
            answer(now, outcome)

        self._saves.load(snapshot, name, loaded)

    def fetch(self, game_id: str, answer: Loaded) -> None:
        self._recorder.fetch(game_id, answer)

    def check_password(
        self, check: Callable[[], bool], answer: Callable[[float, bool | Refusal], None]
    ) -> None:
        self._passwords.submit(lambda: check, answer)

    def send_robot(self, game_id: str, wanted: RobotWanted) -> None:
        self._send_robot(game_id, wanted)

    def hand_ended(self, snapshot: TableSnapshot, *, won: bool) -> None:
        self.hands += 1
        self._saves.write_hand(snapshot, won=won)

    def game_replaced(self, snapshot: TableSnapshot) -> None:
        self._recorder.replace(snapshot)

    def report(self, text: str) -> None:
        self._settings.report(text)

    def log(self, table: str, person: Person | None, event: str) -> None:
        log.info(
            event, table=table, **({"player": person.id, "name": person.name} if person else {})
        )

    def fault(self, table: str | None) -> None:
        self.faults += 1
        log.exception("fault", table=table)

    def closed(self, snapshot: TableSnapshot, why: Closing, *, parked: bool, detail: str) -> None:
        settings, session = self._settings, snapshot.session
        stopping, ends_server = why is Closing.STOPPED, not settings.tables.policy.many
        if not stopping:
            log.info("table closed", table=snapshot.table.name, why=why.value)
        if why in (Closing.FAULT, Closing.NO_WALL) and ends_server:
            self.failure = detail or "the game was ended by a fault in the server"
        wanted = {
            Closing.FAULT: True,
            Closing.PLAYER_LEFT: settings.save_on_exit,
            Closing.NO_WALL: session.dealt and not settings.store,
            Closing.STOPPED: not self._recorder.survives_restart,
        }
        if rescue := bool(wanted.get(why) and session.people and not session.game.over):
            self._rescue(snapshot, last=stopping or ends_server)
        # An autosave stays until the game has been rescued.
        stays = (stopping and not session.game.over) or (rescue and not settings.store)
        status = GameStatus.PARKED if parked else GameStatus.OPEN if stays else GameStatus.CLOSED
        self._recorder.retire(snapshot, status)
        self._on_close(snapshot.table.game_id)

    def _rescue(self, snapshot: TableSnapshot, *, last: bool) -> None:
        """Save an unfinished game. It is the `last` thing if the server is ending."""
        table = snapshot.table.name

        def rescued(outcome: Path | Refusal) -> None:
            if isinstance(outcome, Refusal):
                log.error("cannot save a game", table=table, reason=str(outcome))
                if last:
                    self.failure = f"the game could not be saved: {outcome}"
                return
            if last:
                self.rescued.append(outcome)
            else:
                log.info("saved", table=table, file=str(outcome))
            if not self._settings.store:
                self._recorder.retire(snapshot, GameStatus.CLOSED)

        self._saves.rescue(snapshot, rescued)
