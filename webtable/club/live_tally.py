"""Keeping a running club's tally up to date with its store."""

import time
from pathlib import Path
from typing import NoReturn

import structlog
import trio

from mjserver.club.club import Club
from mjserver.club.tally import Tally
from mjserver.records.errors import RecordError
from mjserver.store import club_results
from mjserver.table.refusal import Refusal
from webtable.club import standings
from webtable.errors import RequestError
from webtable.workers import WorkerPool

POLL_SECONDS = 0.5

log = structlog.get_logger()


class LiveTally:
    def __init__(self, club: Club, store: Path, workers: WorkerPool) -> None:
        self._club, self._store, self._workers = club, store, workers
        self._tally, self._recomputed, self._stale = Tally(), 0, True
        self._tallying = trio.Lock()

    @property
    def version(self) -> str:
        """It is different after any result or any of the club's records has changed."""
        return f"{self._club.records.changes}.{self._tally.sequence}.{self._recomputed}"

    async def run(self) -> NoReturn:
        """Notice each game that finishes, so that pages are told."""
        while True:
            try:
                await self.current()
            except (RecordError, RequestError) as error:
                log.warning("results cannot be brought up to date", reason=str(error))
                await trio.sleep(20 * POLL_SECONDS)
            await trio.sleep(POLL_SECONDS)

    async def set_void(self, game: int, organiser: int, void: bool) -> None:
        if not await trio.to_thread.run_sync(club_results.is_finished, self._store, game):
            raise Refusal("There is no such finished game")
        self._club.set_void(int(time.time()), game, organiser, void)
        self._stale = True

    async def current(self) -> Tally:
        async with self._tallying:
            while self._stale:
                self._stale = False
                try:
                    self._tally = await self._workers.run(standings.whole_tally, self._store)
                except BaseException:
                    self._stale = True
                    raise
                self._recomputed += 1
            games = club_results.game_totals(self._store, self._tally.sequence)
            self._tally.add(await trio.to_thread.run_sync(list, games))
            return self._tally
