"""Moving for an original client that a house rule has stopped.

xmj's robot knows no house rules. When one refuses its chow or its mah-jong, it never moves again.
"""

import math

from attrs import frozen

from mjserver.rules import moves as mv
from mjserver.rules.hand import Hand
from mjserver.rules.legality import can_go_out, legal_moves
from mjserver.rules.melds import Shape
from mjserver.rules.moves import Move, Seat
from mjserver.rules.position import Phase, Position
from protocol.tiles import HIDDEN

PROGRAM_SECONDS = 0.5
"""A move that comes quicker than this is taken for a program's, which is given as long again."""
PERSON_SECONDS = 30.0


@frozen
class _Stall:
    due: float
    hand: Hand
    moment: tuple[int, int]


class Stalls:
    """The seats whose last try a house rule refused, and when to stop waiting for another."""

    __slots__ = ("_stalls", "due")

    def __init__(self) -> None:
        self._stalls: dict[Seat, _Stall] = {}
        self.due = math.inf

    def refused(self, now: float, hand: Hand, seat: Seat, move: Move, waited: float) -> None:
        """The rules have refused a move, for which the table had `waited` so long."""
        if seat in hand.position.awaited() and _breaks_house_rule(hand.position, seat, move):
            patience = PROGRAM_SECONDS if waited < PROGRAM_SECONDS else PERSON_SECONDS
            self._stalls[seat] = _Stall(now + patience, hand, _moment(hand))
            self.due = min(stall.due for stall in self._stalls.values())

    def next_move(self, now: float, hand: Hand | None) -> tuple[Seat, Move] | None:
        """A move to make for a seat whose time is up, and which has not moved since."""
        while self.due <= now:
            seat = min(self._stalls, key=lambda seat: self._stalls[seat].due)
            stall = self._stalls.pop(seat)
            self.due = min((other.due for other in self._stalls.values()), default=math.inf)
            if (
                hand is stall.hand
                and stall.moment == _moment(hand)
                and seat in hand.position.awaited()
            ):
                return seat, _least_move(hand.position, seat)
        return None


def _moment(hand: Hand) -> tuple[int, int]:
    """What stays the same until the question changes. Others may answer a discard meanwhile."""
    return hand.position.serial, 0 if hand.position.phase is Phase.CLAIMS else len(hand.moves)


def _breaks_house_rule(position: Position, seat: Seat, move: Move) -> bool:
    if isinstance(move, mv.Chow) and position.phase is Phase.CLAIMS:
        return position.rules.why_not_take(position, seat, Shape.CHOW) is not None
    in_play = position.phase in (Phase.TURN, Phase.CLAIMS)
    tile = HIDDEN if position.offer is None else position.offer
    limited = position.options.own and isinstance(move, mv.MahJong)
    return bool(limited and in_play and can_go_out(position, seat, tile))


def _least_move(position: Position, seat: Seat) -> Move:
    """A pass, or else the discard of the tile just drawn, if there is one."""
    if position.phase is Phase.CLAIMS:
        return mv.Pass()
    discards = [
        m for m in legal_moves(position, seat) if isinstance(m, mv.Discard) and not m.calling
    ]
    drawn = mv.Discard(position.holdings[seat].last_drawn)
    return drawn if drawn in discards else discards[0]
