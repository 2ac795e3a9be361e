"""With no store, each game that has a person in it is kept in a file as it goes."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NoReturn

import structlog
import trio
from attrs import define

from mjserver.records import files
from mjserver.records.session import GameSession
from mjserver.serving import save_folder
from mjserver.serving.file_queue import FileQueue
from mjserver.serving.file_worker import attempt
from mjserver.serving.save_folder import AUTOSAVE, Copy
from mjserver.serving.saves import MIN_FREE_BYTES, copy_to_save
from mjserver.serving.settings import Settings
from mjserver.store.rows import GameStatus
from mjserver.table.directory import MAX_PARKED
from mjserver.table.lifecycle import Status
from mjserver.table.refusal import Refusal
from mjserver.table.registry import TableRegistry
from mjserver.table.services import Loaded
from mjserver.table.snapshot import TableSnapshot
from mjserver.table.table import Table

ROUND_SECONDS = 1.0
"""From one round of the changed tables to the next, if the disk keeps up."""

log = structlog.get_logger()


@define(eq=False)
class _Autosave:
    folder: Path
    name: str
    """Empty until it has been written."""


class AutoSaver:
    """The `Recorder` of a server with no store. It never holds a client's news back."""

    survives_restart = False

    def __init__(self, settings: Settings, queue: FileQueue) -> None:
        self._settings, self._queue = settings, queue
        self._changed: dict[Table, bool] = {}
        self._autosaves: dict[str, _Autosave] = {}
        self._parked: dict[str, _Autosave] = {}  # oldest first
        self._unwritten: dict[_Autosave, Copy] = {}  # parked games that their files do not have
        self._warned = False

    def close(self) -> None:
        """A last try, with all of the disk, for the parked games that could not be written."""
        for autosave, copy in self._unwritten.items():
            job = partial(save_folder.autosave, autosave.folder, autosave.name, copy, 0)
            if isinstance(outcome := attempt(job), Exception):
                log.error("cannot save a game", folder=str(autosave.folder), reason=str(outcome))

    def restore(self, registry: TableRegistry, now: float) -> None:
        """Another server may be using the folder's autosaves, so they are loaded only if asked."""

    def commit(self, changed: Mapping[Table, bool]) -> bool:
        self._changed.update(changed)
        return True

    def replace(self, snapshot: TableSnapshot) -> None:
        """A tournament's next match goes on in the same file."""

    def retire(self, snapshot: TableSnapshot, status: GameStatus) -> None:
        game_id = snapshot.table.game_id
        if status is GameStatus.OPEN:
            return
        autosave = self._autosave_of(snapshot)
        del self._autosaves[game_id]
        if status is GameStatus.PARKED:
            self._parked[game_id], self._unwritten[autosave] = autosave, copy_to_save(snapshot)
            if len(self._parked) > MAX_PARKED:
                self._unwritten.pop(self._parked.pop(next(iter(self._parked))), None)
            self._write(autosave, self._unwritten[autosave], lambda written: None)
        else:
            self._remove(autosave)

    def uses_file(self, table: str, file: str) -> bool:
        folder, kept = self._settings.folder_of(table), (self._autosaves, self._parked)
        return bool(file) and any(
            each.name == file and each.folder == folder for by_id in kept for each in by_id.values()
        )

    def fetch(self, game_id: str, answer: Loaded) -> None:
        autosave = self._parked[game_id]

        def prepare() -> Copy:
            path = autosave.folder / autosave.name
            return self._unwritten.get(autosave) or partial(files.load_file, path)

        def read(now: float, outcome: GameSession | Refusal) -> None:
            if isinstance(outcome, Refusal):  # once repaired, it can be had with LoadState
                self._parked.pop(game_id, None)
            answer(now, outcome)

        self._queue.submit(prepare, read)

    async def run(self, commit: Callable[[], None]) -> NoReturn:
        """Save the changed tables in turn, so that other work with files is not kept waiting."""
        while True:
            next_round = trio.current_time() + ROUND_SECONDS
            for table in list(self._changed):
                del self._changed[table]
                await self._save(table)
            while oldest := next(iter(self._unwritten), None):
                self._unwritten[oldest] = copy = self._unwritten.pop(oldest)  # the others go next
                if not await self._write_and_wait(oldest, copy):
                    break
            await trio.sleep_until(next_round)

    async def _save(self, table: Table) -> None:
        snapshot = table.snapshot()
        session = snapshot.session
        has_a_person = not all(person.robot for person in session.people)
        if table.status is Status.OVER:
            self._remove(self._autosave_of(snapshot))
        elif table.status is not Status.CLOSED and has_a_person and session.dealt:
            autosave = self._autosave_of(snapshot)
            if not await self._write_and_wait(autosave, copy_to_save(snapshot)):
                self._changed[table] = True
        await trio.lowlevel.checkpoint()

    def _autosave_of(self, snapshot: TableSnapshot) -> _Autosave:
        """A game that was resumed from an autosave goes on in that file."""
        table = snapshot.table
        if table.game_id not in self._autosaves:
            resumed = next((file for file in table.files if file.startswith(AUTOSAVE)), "")
            fresh = _Autosave(self._settings.folder_of(table.name), resumed)
            self._autosaves[table.game_id] = autosave = self._parked.pop(table.game_id, fresh)
            self._unwritten.pop(autosave, None)  # its table is back, and has the later game
        return self._autosaves[table.game_id]

    async def _write_and_wait(self, autosave: _Autosave, copy: Copy) -> bool:
        answer, answers = trio.open_memory_channel[bool](1)
        self._write(autosave, copy, answer.send_nowait)
        return await answers.receive()

    def _write(self, autosave: _Autosave, copy: Copy, then: Callable[[bool], None]) -> None:
        spare = MIN_FREE_BYTES if self._settings.tables.policy.many else 0

        def written(now: float, outcome: str | Refusal) -> None:
            if not isinstance(outcome, Refusal):
                autosave.name = outcome
                if self._unwritten.get(autosave) is copy:
                    del self._unwritten[autosave]
            elif not self._warned:
                self._warned = True
                folder, reason = str(autosave.folder), str(outcome)
                log.warning("games cannot be kept saved as they go", folder=folder, reason=reason)
            then(not isinstance(outcome, Refusal))

        self._queue.submit(
            lambda: partial(save_folder.autosave, autosave.folder, autosave.name, copy, spare),
            written,
        )

    def _remove(self, autosave: _Autosave) -> None:
        def prepare() -> Callable[[], None]:
            name, autosave.name = autosave.name, ""  # another game may have the name next
            return partial(save_folder.remove, autosave.folder, name)

        self._queue.submit(prepare, lambda now, outcome: None)
