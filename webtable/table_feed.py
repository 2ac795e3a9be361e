"""What a seat session learns of a table on our own server besides what the protocol tells it."""

from collections.abc import Collection, Sequence

from mjserver.rules import events as ev
from mjserver.rules.hand import HandRecord
from mjserver.rules.view import View
from mjserver.serving.handle import ServerHandle
from mjserver.table.snapshot import TableSummary
from webtable import board_json
from webtable.messages import Json
from webtable.workers import WorkerPool


class TableFeed:
    """It gives out no tile but those that one place saw. A spectator's place is None."""

    def __init__(self, server: ServerHandle, game_id: str, workers: WorkerPool) -> None:
        self._server, self._game_id, self._workers = server, game_id, workers
        self._summary: TableSummary | None = None
        self._summarised_at: float | None = None

    def summary(self, now: float | None = None) -> TableSummary | None:
        """None once the table has closed. Jobs that the scheduler gives one `now` share one."""
        if now is None or now != self._summarised_at:
            self._summary, self._summarised_at = self._server.summary(self._game_id), now
        return self._summary

    def final_view(self, hand: int, place: int | None) -> View | None:
        return next((_final_view(record, place) for record in self._finished([hand])), None)

    async def results(
        self, hands: Collection[int], place: int | None, names: Sequence[str]
    ) -> list[Json]:
        """`names` are by place. The hands are played through again, so a worker does it."""
        return await self._workers.run(_results, self._finished(hands), place, names)

    def _finished(self, hands: Collection[int]) -> list[HandRecord]:
        snapshot = self._server.snapshot(self._game_id)
        history = snapshot.session.game.history if snapshot else []
        first = history[0].standing.hands if history else 0
        return [history[hand - first] for hand in hands if 0 <= hand - first < len(history)]


def _final_view(record: HandRecord, place: int | None) -> View:
    seat = None if place is None else record.standing.seat_of(place)
    view = View(record.options, record.standing, seat or 0)
    for event in record.events():
        if seen := ev.visible_to(seat, event):
            view.apply(seen)
    return view


def _results(records: list[HandRecord], place: int | None, names: Sequence[str]) -> list[Json]:
    views = (_final_view(record, place) for record in records)
    return [board_json.result(view, view.standing.by_seat(names)) for view in views]
