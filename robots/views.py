"""The four seats' views of a hand that is played or replayed in this process."""

from collections.abc import Iterable

from mjserver.rules.events import Event, Passed, visible_to
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.position import apply_to_all
from mjserver.rules.standing import Standing
from mjserver.rules.view import View


class SeatViews:
    def __init__(self, options: Options, standing: Standing) -> None:
        self.by_seat = [View(options, standing, seat) for seat in range(4)]
        self._others = [[view for view in self.by_seat if view is not own] for own in self.by_seat]

    def show(self, events: Iterable[Event]) -> None:
        """Give each view what it may see, except passes: they are many, and no seat needs them."""
        for event in events:
            if type(event) is Passed:
                continue
            public = visible_to(None, event)
            if public is event:
                apply_to_all(self.by_seat, event)
                continue
            # Only an event's own seat can see more of it than a spectator.
            seat: Seat = getattr(event, "seat")  # noqa: B009
            self.by_seat[seat].observe(event)
            if public:
                apply_to_all(self._others[seat], public)
