"""The files that tables write and read, one at a time in a thread, and only in their own folder."""

import math
import os
import shutil
from collections.abc import Callable
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path

import structlog
import trio

from mjserver.records import files
from mjserver.records.disk import is_read_only
from mjserver.records.errors import RecordError
from mjserver.records.session import GameSession
from mjserver.rules.options import Options
from mjserver.serving.settings import Settings
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table

MAX_NAME_BYTES = 200
MAX_FILES_A_TABLE = 100
MAX_WAITING_A_TABLE = 8
MIN_FREE_BYTES = 64 * 2**20

log = structlog.get_logger()

Answer = Callable[[Path | Refusal], None]


def _file_name(asked: str) -> str:
    name = asked.replace("\\", "/").rpartition("/")[2].strip()
    if not name.isprintable() or name.startswith((".", "-")) or (asked.strip() and not name):
        raise Refusal("A file's name must be printable, and start with neither a dot nor a hyphen")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise Refusal(f"A file's name can have up to {MAX_NAME_BYTES} bytes")
    return name


class Saves:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._post, self._jobs = trio.open_memory_channel[
            tuple[Table, Callable[[], object], Callable[..., None]]
        ](math.inf)
        self._waiting: dict[Table, int] = {}

    def folder(self, table: Table) -> Path:
        settings = self._settings
        return settings.save_dir / table.name if settings.rules.tables else settings.save_dir

    def save(self, table: Table, asked: str, answer: Answer) -> None:
        """For a client. With no name given, the last one is used again, or a new one is made."""
        name = _file_name(asked)
        self._refuse_a_queue(table)
        self._ask_to_write(table, name, MIN_FREE_BYTES, answer)

    def rescue(self, table: Table, answer: Answer) -> None:
        """For the server, when a game would otherwise be lost."""
        spare = MIN_FREE_BYTES if table.closed and self._settings.rules.tables else 0
        self._ask_to_write(table, "", spare, answer)

    def load(
        self, table: Table, asked: str, answer: Callable[[GameSession | Refusal], None]
    ) -> None:
        name = _file_name(asked)
        self._refuse_a_queue(table)
        self._ask(table, lambda: self._read(table, name), answer)

    def record_hand(self, table: Table, *, won: bool) -> None:
        """Write the hand that has just ended, in the forms that were asked for."""
        settings, tournament = self._settings, table.session.tournament
        stem = f"hand-{table.game.standing.hands:02}"
        if tournament:
            stem = f"match-{len(tournament.results) + 1}-{stem}"
        if settings.hand_history and won:
            self._record(table, files.save_hand_history, self.folder(table) / f"{stem}.mjs")
        if settings.export_dir:
            name = f"{date.today()}-{table.game_id[:8]}-{stem}.mjpf"
            self._record(table, files.export_hand, settings.export_dir / name)

    async def run(self, attend: Callable[[Table, Callable[[], None]], None]) -> None:
        """Do the jobs in order, and return when they are done after `close`."""
        async for table, job, answer in self._jobs:
            try:
                outcome = await trio.to_thread.run_sync(job)
            except Refusal as refusal:
                outcome = refusal
            except (RecordError, OSError, UnicodeError) as error:
                # A client is not told where the server keeps its files.
                reason = getattr(error, "strerror", None) or str(error)
                outcome = Refusal(reason.replace(f"{self.folder(table)}/", ""))
            except Exception:
                log.exception("fault in a file", table=table.name)
                outcome = Refusal("A fault in the server")
            if left := self._waiting.pop(table) - 1:
                self._waiting[table] = left
            attend(table, partial(answer, outcome))

    def close(self) -> None:
        self._post.close()

    def _refuse_a_queue(self, table: Table) -> None:
        if self._waiting.get(table, 0) >= MAX_WAITING_A_TABLE:
            raise Refusal("This table's earlier files are still being written")

    def _ask(self, table: Table, job: Callable[[], object], answer: Callable[..., None]) -> None:
        self._waiting[table] = self._waiting.get(table, 0) + 1
        self._post.send_nowait((table, job, answer))

    def _ask_to_write(self, table: Table, name: str, spare: int, answer: Answer) -> None:
        # By the time of writing, the table may have loaded another game, with files of its own.
        rebuild, folder, own = table.session.snapshot(), self.folder(table), table.files
        self._ask(table, lambda: self._write(folder, own, name, rebuild(), spare), answer)

    def _record(self, table: Table, write: Callable[[GameSession, Path], None], path: Path) -> None:
        rebuild = table.session.snapshot()

        def job() -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            write(rebuild(), path)

        def answer(outcome: Refusal | None) -> None:
            if outcome:
                log.error(
                    "cannot write a hand", table=table.name, file=str(path), reason=str(outcome)
                )

        self._ask(table, job, answer)

    def _write(
        self, folder: Path, own: list[str], name: str, session: GameSession, spare: int
    ) -> Path:
        suffix = ".mjs" if session.from_mjs else ".mjpf"
        folder.mkdir(parents=True, exist_ok=True)
        if not name:
            fresh = (f"game-{date.today()}-{n}{suffix}" for n in count())
            unused = (name for name in fresh if not os.path.lexists(folder / name))
            name = own[-1] if own and not is_read_only(folder / own[-1]) else next(unused)
        if not name.lower().endswith(files.SAVE_SUFFIXES):
            name += suffix
        if name not in own:
            if os.path.lexists(folder / name):
                raise Refusal(f"{name} is not this game's file: choose another name")
            if len(own) >= MAX_FILES_A_TABLE:
                raise Refusal(f"A game can be saved under {MAX_FILES_A_TABLE} names at most")
        if shutil.disk_usage(folder).free < spare:
            raise Refusal("The server's disk is nearly full")
        files.save_game(session, folder / name)
        own[:] = [*(other for other in own if other != name), name]
        return folder / name

    def _read(self, table: Table, name: str) -> GameSession:
        folder = self.folder(table)
        for path in (folder / f"{name}{suffix}" for suffix in (*files.SAVE_SUFFIXES, "")):
            # Errors quote the file, so only what is named as a game may be opened.
            named = path.suffix.lower() in (*files.SAVE_SUFFIXES, ".mjqr")
            if named and path.is_file() and not path.is_symlink():
                usual = Options(bonus_scores=table.game.options.bonus_scores)
                session = files.load_file(path, usual)
                session.file = files.name_to_save_over(session, path)
                return session
        raise Refusal(f"There is no saved game called {name}")
