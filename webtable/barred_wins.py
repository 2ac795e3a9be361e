"""Telling a player why a complete hand cannot go out, which no missing button can."""

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.legality import can_go_out, why_not
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from protocol.tiles import HIDDEN, NAMES
from webtable.wording import spelled


class BarredWins:
    """It remembers the latest, since a tile that cannot be claimed goes by without a pause."""

    def __init__(self) -> None:
        self._latest = ""

    def hear(self, event: ev.Event, view: View) -> str:
        """Call it once the view has the event. Returns why it brings no win, if it seems to."""
        own = getattr(event, "seat", None) == view.seat
        if view.phase is Phase.DEALING or (own and isinstance(event, ev.Discarded)):
            self._latest = ""
        if own and isinstance(event, ev.Drew) and view.phase is Phase.TURN:
            tile = HIDDEN
        elif (
            not own and isinstance(event, ev.Discarded | ev.KongDeclared) and view.offer is not None
        ):
            tile = view.offer
        else:
            return ""
        if not can_go_out(view, view.seat, tile):
            return ""
        reason = why_not(view, view.seat, mv.MahJong())
        on_what = "" if tile == HIDDEN else f"No win on {NAMES[tile]}. "
        self._latest = f"{on_what}{spelled(reason)}." if reason else ""
        return self._latest

    def note(self, view: View) -> str:
        """What to show beside the prompt."""
        if view.phase not in (Phase.TURN, Phase.CLAIMS):
            return ""
        warning = view.rules.warning(view, view.seat)
        return f"{spelled(warning)}." if warning else self._latest
