"""What the arena writes about single hands: its log, and saved games."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from mjserver.records.disk import belongs_to_store
from mjserver.records.errors import RecordError, error_context
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from robots.arena.contest import Contest
from robots.arena.lineup import Fault, Played

LOG_VERSION = 1
_LOG_START = b'{"arena_log": '


class HandFiles:
    """Every method may raise `RecordError`."""

    def __init__(
        self,
        tables: Sequence[Sequence[str]],
        log: Path | None,
        folder: Path | None,
        file: Path | None,
        *,
        force: bool,
    ) -> None:
        """`tables` have the entrants' names in each contest. `file` is for a run of one hand."""
        self._tables, self._folder, self._file, self._force = tables, folder, file, force
        if folder:
            with error_context(f"cannot make the folder {folder}"):
                folder.mkdir(parents=True, exist_ok=True)
        self._log = _open_log(log, force) if log else None
        self._has_old_lines = bool(log and log.is_file())

    def add(self, index: int, contest: Contest, played: Played) -> None:
        saved = self.save(index, played)
        if not self._log:
            return
        seating = contest.seating(played.number)
        shares = [played.shares[who] for who in seating]
        line = {
            "arena_log": LOG_VERSION,
            "hand": played.number,
            "table": index + 1,
            "strategies": [self._tables[index][who] for who in seating],
            "first_seat": seating.index(0),
            "points": [share.gain for share in shares],
            "winners": [seat for seat, share in enumerate(shares) if share.won],
            "dealt_in": next((seat for seat, share in enumerate(shares) if share.dealt_in), None),
            "file": saved,
        }
        with error_context(f"cannot write {self._log.name}"):
            # Not sooner, or a run that only shows a fault again would wipe the log.
            if self._has_old_lines:
                self._log.truncate(0)
                self._has_old_lines = False
            self._log.write(f"{json.dumps(line)}\n".encode())

    def save(self, index: int, played: Played | Fault) -> str | None:
        """Returns the name of its file in the folder, if there is one."""
        if played.record is None:
            return None
        from mjserver.records.documents.write import position
        from mjserver.records.overwrite import write_output

        game = Game(played.record.options)
        game.resume(played.record)
        document = position(GameSession(game))
        table = f"-table-{index + 1}" * (len(self._tables) > 1)
        name = f"hand-{played.number:06}{table}.mjpf"
        for path in filter(None, (self._file, self._folder and self._folder / name)):
            write_output(path, document.json().encode(), document, force=self._force)
        return name if self._folder else None

    def close(self) -> None:
        if self._log:
            self._log.close()


def _open_log(path: Path, force: bool) -> BinaryIO:
    """Unbuffered, so that a run that is stopped leaves the line of every hand that it counted."""
    with error_context(f"cannot write {path}"):
        if belongs_to_store(path):
            raise RecordError("it belongs to a store of games")
        if path.is_file() and not force:
            with path.open("rb") as old:
                if old.read(len(_LOG_START)) not in (b"", _LOG_START):
                    raise RecordError(
                        "it is not an arena log: choose another name, or give --force"
                    )
        return path.open("ab", buffering=0)
