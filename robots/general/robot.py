"""The general robot's choice of move."""

from collections.abc import Sequence

from attrs import evolve, frozen

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.taking import swaps
from mjserver.rules.view import View
from protocol.tiles import FIRST_WIND, HIDDEN, PLAYING, Tile
from robots.general.prospects import Appraiser, Prospect
from robots.general.waiting import finishes
from robots.general.worth import calls_when_ready
from robots.outlook import has_spare_tile, kept_after
from robots.robot import KONGS, Robot
from robots.style import Style

_POINTS = 200.0
"""What the best move's value is scaled to, so that personalities pull as they do elsewhere."""
_KONG = 1.15
"""For the replacement tile, and what a kong may score."""
_CLAIM = 0.9
"""For the draw that a claim gives up."""
_CALL_GAIN = 1.1
_RISKS = (0.025, 0.05, 0.07)
"""That a caller waits for an honour, for a 1, 2, 8 or 9, or for another tile."""
_CARELESS = Style(randomness=1.0)


@frozen
class Outcome:
    prospect: Prospect
    thrown: Tile
    """The discard that the move is, or that should follow it; HIDDEN for none."""
    risk: float
    """Roughly, the chance that it wins for somebody who has called."""
    value: float


def outcomes(view: View, moves: Sequence[Move | None]) -> list[Outcome]:
    """For legal moves that play on, or for None, which is the hand as it stands."""
    appraiser = Appraiser(view)

    def after(move: Move | None, discards: Sequence[Tile]) -> list[Outcome]:
        prospects = appraiser.prospects(kept_after(view, move), discards)
        risks = [_risk(view, tile) for tile in discards]
        loss = appraiser.usual_merit()
        return [
            Outcome(prospect, tile, risk, prospect.value - risk * loss)
            for prospect, tile, risk in zip(prospects, discards, risks, strict=True)
        ]

    tiles = [move.tile for move in moves if isinstance(move, mv.Discard)]
    discarding = dict(zip(tiles, after(None, tiles), strict=True)) if tiles else {}
    found = []
    for move in moves:
        if isinstance(move, mv.Discard):
            found.append(discarding[move.tile])
            continue
        best = max(after(move, _discards_due(view, move)), key=lambda outcome: outcome.value)
        factor = _KONG if isinstance(move, KONGS) else _CLAIM if isinstance(move, mv.Claim) else 1
        found.append(evolve(best, value=best.value * factor))
    return found


def _discards_due(view: View, move: Move | None) -> list[Tile]:
    counts, melds = kept = kept_after(view, move)
    if not has_spare_tile(view, kept):
        return [HIDDEN]
    banned: set[Tile] = set()
    if view.rules.swap_ban and view.offer is not None:
        banned = swaps(melds[-1], view.offer)
    return [tile for tile in PLAYING if counts[tile] and tile not in banned]


def _risk(view: View, tile: Tile) -> float:
    if tile not in PLAYING or not calls_when_ready(view.rules):
        return 0
    callers = sum(
        tile not in (*other.discards, *other.given, *view.offers[other.called_at :])
        for other in view.holdings
        if other.calling and other is not view.mine
    )
    return callers * _RISKS[0 if tile >= FIRST_WIND else 1 + (2 <= tile % 9 <= 6)]


class General(Robot):
    """Steers towards the hands that the rule set's scorer lets go out, and pays most for."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        found = outcomes(view, moves)
        scale = _POINTS / (max(outcome.prospect.value for outcome in found) or 1)
        # Where nothing is to be gained, it does not claim.
        return [
            scale * outcome.value - isinstance(move, mv.Claim)
            for move, outcome in zip(moves, found, strict=True)
        ]

    def worth_calling(self, view: View, call: mv.Discard) -> bool:
        """A call freezes the hand, so it must add to a wait that can win on a discard."""
        kept, appraiser = kept_after(view, call), Appraiser(view)
        silent, called = (finishes(view, kept, call.tile, calling) for calling in (False, True))
        live = sum(end.unseen for end in called if end.on_discard is not None)
        gains = appraiser.waiting(called).value > _CALL_GAIN * appraiser.waiting(silent).value
        return gains and live >= (2 if calls_when_ready(view.rules) else 4)


class Careless(General):
    """Has the same aims, but often misjudges which move serves them."""

    def weigh(self, view: View, moves: Sequence[Move]) -> list[float]:
        return _CARELESS.adjust(view, moves, super().weigh(view, moves), self.seed)
