"""Checking a log of events by playing it through the rules."""

from collections import deque
from collections.abc import Iterable

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.melds import Shape
from mjserver.rules.moves import IllegalMove, Move, Ruling, Seat
from mjserver.rules.result import Figures
from mjserver.rules.taking import FORMING, TAKEN_SHAPES
from mjserver.rules.wall import Wall
from mjserver.rules.words import describe
from protocol.tiles import HIDDEN, Place

_TAKE = {shape: take for take, shape in TAKEN_SHAPES.items()}

# What a log may leave out, since the reference's files often do.
_OPTIONAL = (ev.ClaimDenied, ev.ChowGranted, ev.DangerAnnounced)


class BadEvent(Exception):
    """An event that could not have happened. `index` is its place in the log, from 0."""

    def __init__(self, index: int, reason: str) -> None:
        super().__init__(reason)
        self.index = index


def cause_of(event: ev.Event) -> tuple[Seat, Move | Ruling] | None:
    """The move that brings an event about, or None for one that only ever follows another."""
    move: Move | Ruling
    match event:
        case ev.OptionSet():
            return 0, mv.SetOption(event.name, event.value)
        case ev.WashedOut():
            return (0, mv.Abandon()) if event.abandoned else None
        case ev.Passed():
            move = mv.Pass(event.timed_out)
        case ev.Discarded():
            move = mv.Discard(event.tile, event.calling)
        case ev.Claimed():
            move = event.claim
        case ev.BonusDeclared():
            move = mv.DeclareBonus(event.tile)
        case ev.OpeningFinished():
            move = mv.FinishOpening()
        case ev.KongDeclared():
            move = (mv.AddToPung if event.annexed else mv.ConcealedKong)(event.tile)
        case ev.ChowGranted():
            move = mv.Chow(Place.ANY)
        case ev.Took(place=Place() as place):
            move = mv.Chow(place)
        case ev.Took(shape=Shape.PUNG | Shape.KONG | Shape.PAIR):
            move = _TAKE[event.shape]()
        case ev.WentOut():
            move = mv.MahJong()
        case ev.Formed() if event.shape in FORMING:
            move = FORMING[event.shape](event.tile)
        case ev.WondersShown():
            move = mv.FormWonders() if event.claimed == HIDDEN else mv.Wonders()
        case ev.TilesShown():
            move = mv.ShowTiles()
        case ev.TileSwapped():
            move = mv.SwapTile(event.old, event.new)
        case _:
            return None
    return event.seat, move


def replay(game: Game, wall: Wall, log: Iterable[ev.Event], figures: Figures | None = None) -> None:
    """Deal the game's next hand from `wall` and play the log, which begins with the deal.

    The log may stop anywhere; what must follow its last move still happens. Without
    `figures`, its scores must be those of today's rules. Raises `BadEvent`.
    """
    due = deque(game.deal(wall, figures))
    for index, event in enumerate(log):
        while due and due[0] != event and isinstance(due[0], _OPTIONAL):
            due.popleft()
        if not due:
            due.extend(_bring_about(game, event, index))
        if (expected := due.popleft()) != event:
            raise BadEvent(index, f"by the rules, {describe(expected)} here")
    game.go_live()


def _bring_about(game: Game, event: ev.Event, index: int) -> list[ev.Event]:
    try:
        if (cause := cause_of(event)) and (events := game.play(*cause)):
            return events
    except IllegalMove as error:
        raise BadEvent(index, f"{describe(event)}, which is illegal ({error})") from None
    raise BadEvent(index, f"{describe(event)}, which cannot happen here")
