"""Sending a page only what differs from what it has. `socket.js` puts the state together again."""

from itertools import takewhile

from webtable.messages import Json

_CLOCK_TOLERANCE = 0.1
_RESULTS_A_MESSAGE = 16
_ABSENT = object()


class SentState:
    """What a page has been sent. Each method returns what is to be added to its next message."""

    def __init__(self) -> None:
        self.owes_results = False
        self._parts: Json = {}
        self._results: list[Json] | None = None
        self._clock: tuple[float, float] | None = (0, 0)

    def changed_parts(self, parts: Json) -> Json:
        sent, changes = self._parts, _differing(self._parts, parts)
        if "moves" in changes:
            changes |= _added_moves(sent.get("moves", []), parts["moves"])
        if changes.get("board") and sent.get("board"):
            changes["board_changes"] = _board_changes(sent["board"], changes.pop("board"))
        sent |= parts
        return changes

    def changed_clock(self, clock: tuple[float, float] | None, now: float) -> Json:
        sent = self._clock
        if clock == sent or (clock and sent and abs(clock[1] - sent[1]) < _CLOCK_TOLERANCE):
            return {}
        self._clock = clock
        return {"clock": clock and {"total": clock[0], "left": clock[1] - now}}

    def changed_results(self, results: list[Json]) -> Json:
        """A long game has many results, so a page is sent only the new ones, a few at a time."""
        changes: Json = {}
        if results != self._results:
            pairs = zip(results, self._results or [], strict=False)
            kept = sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1], pairs))
            self._results = results[: kept + _RESULTS_A_MESSAGE]
            changes = {"results": self._results[kept:], "results_kept": kept}
        self.owes_results = len(self._results or ()) < len(results)
        return changes


def _differing(sent: Json, latest: Json) -> Json:
    return {name: value for name, value in latest.items() if sent.get(name, _ABSENT) != value}


def _board_changes(sent: Json, latest: Json) -> Json:
    """Every board has the same fields, and so has every seat."""
    seats = [*map(_differing, sent["seats"], latest["seats"])]
    return {**_differing(sent, latest), "seats": seats}


def _added_moves(sent: list[Json], latest: list[Json]) -> Json:
    """The list of moves loses its oldest as it grows, so a page keeps the end of what it has."""
    kept, last = len(latest), sent[-1]["n"] if sent else 0
    while kept and latest[kept - 1]["n"] > last:
        kept -= 1
    return {"moves": latest[kept:], "moves_kept": kept}
