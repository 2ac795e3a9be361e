"""The files that are asked for: by a client, by a flag, or to rescue a game."""

from collections.abc import Callable
from datetime import date
from functools import partial
from pathlib import Path

import structlog
from attrs import Factory, define, evolve

from mjserver.records import files
from mjserver.records.session import GameSession
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.serving import save_folder
from mjserver.serving.file_queue import FileQueue
from mjserver.serving.save_folder import AUTOSAVE, Copy, Writer
from mjserver.serving.settings import Settings
from mjserver.system import is_portable_name
from mjserver.table import access
from mjserver.table.refusal import Refusal
from mjserver.table.services import Loaded
from mjserver.table.snapshot import TableSnapshot

MAX_NAME_BYTES = 200
MAX_WAITING_A_TABLE = 8
MIN_FREE_BYTES = 64 * 2**20

log = structlog.get_logger()


def copy_to_save(snapshot: TableSnapshot) -> Copy:
    """The game as it is now, marked so that only its own players can have a server load it."""
    session = snapshot.session
    owners = access.owners_of(snapshot.table.players, session.owners)
    return evolve(session, owners=owners).snapshot()


def _file_name(asked: str) -> str:
    name = asked.replace("\\", "/").rpartition("/")[2].strip()
    if not name.isprintable() or name.startswith((".", "-")) or (asked.strip() and not name):
        raise Refusal("A file's name must be printable, and start with neither a dot nor a hyphen")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise Refusal(f"A file's name can have up to {MAX_NAME_BYTES} bytes")
    if name and not is_portable_name(name):
        raise Refusal("The server's system does not allow a file to have that name")
    return name


@define
class _Waiting:
    """One table's jobs that are still to be answered."""

    jobs: int = 0
    written: list[str] = Factory(list)
    """The files that earlier ones wrote, of which later ones had not heard when they were asked."""


class Saves:
    def __init__(self, settings: Settings, queue: FileQueue) -> None:
        self._settings, self._queue = settings, queue
        self._waiting: dict[str, _Waiting] = {}

    def save(
        self, snapshot: TableSnapshot, asked: str, answer: Callable[[float, str | Refusal], None]
    ) -> None:
        """For a client. With no name given, the last one is used again, or a new one is made."""
        name = _file_name(asked)
        if name.lower().startswith(AUTOSAVE):
            raise Refusal(f"Names that start with {AUTOSAVE} are the server's own")
        self._refuse_a_queue(snapshot)
        self._write(snapshot, name, MIN_FREE_BYTES, answer)

    def rescue(self, snapshot: TableSnapshot, answer: Callable[[Path | Refusal], None]) -> None:
        """For the server, when a game would otherwise be lost."""
        folder = self._settings.folder_of(snapshot.table.name)

        def written(now: float, outcome: str | Refusal) -> None:
            answer(outcome if isinstance(outcome, Refusal) else folder / outcome)

        self._write(snapshot, "", 0, written)

    def load(self, snapshot: TableSnapshot, asked: str, answer: Loaded) -> None:
        name, folder = _file_name(asked), self._settings.folder_of(snapshot.table.name)
        self._refuse_a_queue(snapshot)
        usual = Options(bonus_scores=snapshot.session.game.options.bonus_scores)
        self._start(snapshot.table.game_id)

        def loaded(now: float, outcome: GameSession | Refusal) -> None:
            self._end(snapshot.table.game_id)
            answer(now, outcome)

        self._queue.submit(lambda: partial(save_folder.load, folder, name, usual), loaded)

    def write_hand(self, snapshot: TableSnapshot, *, won: bool) -> None:
        """Write the hand that has just ended, in the forms that were asked for."""
        settings, table, session = self._settings, snapshot.table, snapshot.session
        stem = f"hand-{session.game.standing.hands:02}"
        if session.tournament:
            stem = f"match-{len(session.tournament.results) + 1}-{stem}"
        if settings.hand_history and won:
            folder = settings.folder_of(table.name)
            if rule_set(session.game.options.rules).known_to_xmj:
                self._write_hand(snapshot, files.save_hand_history, folder, stem, ".mjs")
            else:
                self._write_hand(snapshot, files.export_hand, folder, stem, ".mjpf")
        if settings.export_dir:
            stem = f"{date.today()}-{table.game_id[:8]}-{stem}"
            self._write_hand(snapshot, files.export_hand, settings.export_dir, stem, ".mjpf")

    def _write_hand(
        self, snapshot: TableSnapshot, write: Writer, folder: Path, stem: str, suffix: str
    ) -> None:
        job = partial(save_folder.write_hand, write, folder, stem, suffix, copy_to_save(snapshot))

        def written(now: float, outcome: str | Refusal) -> None:
            if isinstance(outcome, Refusal):
                table, file = snapshot.table.name, str(folder / f"{stem}{suffix}")
                log.error("cannot write a hand", table=table, file=file, reason=str(outcome))

        self._queue.submit(lambda: job, written)

    def _write(
        self,
        snapshot: TableSnapshot,
        name: str,
        spare: int,
        answer: Callable[[float, str | Refusal], None],
    ) -> None:
        table, copy = snapshot.table, copy_to_save(snapshot)
        folder, waiting = self._settings.folder_of(table.name), self._start(table.game_id)

        def prepare() -> Callable[[], str]:
            own = [*(f for f in table.files if f not in waiting.written), *waiting.written]
            return partial(save_folder.save, folder, own, name, copy, spare)

        def written(now: float, outcome: str | Refusal) -> None:
            if not isinstance(outcome, Refusal):
                waiting.written = [*(f for f in waiting.written if f != outcome), outcome]
            self._end(table.game_id)
            answer(now, outcome)

        self._queue.submit(prepare, written)

    def _refuse_a_queue(self, snapshot: TableSnapshot) -> None:
        waiting = self._waiting.get(snapshot.table.game_id)
        if waiting and waiting.jobs >= MAX_WAITING_A_TABLE:
            raise Refusal("This table's earlier files are still being written")

    def _start(self, game_id: str) -> _Waiting:
        waiting = self._waiting.setdefault(game_id, _Waiting())
        waiting.jobs += 1
        return waiting

    def _end(self, game_id: str) -> None:
        self._waiting[game_id].jobs -= 1
        if not self._waiting[game_id].jobs:
            del self._waiting[game_id]
