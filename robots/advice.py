"""Advice for a learner: a seat's moves ranked, with the figures behind them."""

from attrs import frozen

from mjserver.records.people import Tier
from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.sets.classical.declaring import best_loss
from mjserver.rules.sets.classical.scoring import declared_hand
from mjserver.rules.view import View
from mjserver.rules.win import Source
from protocol.tiles import PLAYING, Tile
from robots.expert.forecast import forecast
from robots.outlook import has_spare_tile, kept_after, outlook, winning_score
from robots.reasons import reason_for
from robots.tiers import robot_for


@frozen
class Advice:
    move: Move
    missing: int
    """Tiles from a win after the move: 1 is a waiting hand, 0 a won one."""
    helpers: tuple[tuple[Tile, int], ...]
    """The kinds that would bring the win nearer, each with how many are unseen."""
    win_chance: float
    likely_score: int
    """What the hand is likely to score if it wins."""
    expected: float
    """The settlement to expect, in points."""
    danger: float
    """The chance that somebody goes out on the tile that the move gives up."""
    cannon: bool
    """Whether that tile is a dangerous discard by the rules, and could let off a cannon."""
    reason: str


@frozen
class Wait:
    tile: Tile
    unseen: int
    score: int
    """What the hand scores if it wins on a discard of this kind."""


@frozen
class Summary:
    missing: int
    helpers: tuple[tuple[Tile, int], ...]
    waits: tuple[Wait, ...]
    """Empty unless the hand is waiting, with no discard due."""
    unseen: tuple[int, ...]
    """By playing tile."""
    losing_score: int
    """What the hand scores if somebody else goes out now."""
    likely_score: int
    win_chance: float


def advise(view: View, tier: Tier = "wizard") -> list[Advice]:
    """The seat's legal moves, best first by that tier. Empty when it has none, or is declaring.

    The figures are the same for every tier.
    """
    moves = [] if view.phase is Phase.DECLARING else view.legal_moves()
    ranked = robot_for(tier).rank(view, moves)
    return [
        Advice(
            move,
            ahead.outlook.missing,
            ahead.outlook.helpers,
            ahead.win_chance,
            ahead.score,
            ahead.expected,
            ahead.danger,
            ahead.cannon,
            reason_for(move, ahead),
        )
        for move, ahead in zip(ranked, forecast(view, ranked), strict=True)
    ]


def summarise(view: View) -> Summary | None:
    """The seat's hand as it stands. None before the deal is done and after the mah-jong."""
    if view.phase in (Phase.DEALING, Phase.DECLARING, Phase.OVER):
        return None
    kept, now = kept_after(view, None), outlook(view)
    waiting = now.missing == 1 and not has_spare_tile(kept)
    waits = tuple(
        Wait(tile, unseen, winning_score(view, kept, tile, Source.DISCARD))
        for tile, unseen in (now.helpers if waiting else ())
    )
    _, losing = best_loss(declared_hand(view, view.seat))
    (ahead,) = forecast(view, [mv.MahJong() if now.missing == 0 else None])
    unseen = tuple(map(view.unseen, PLAYING))
    return Summary(
        now.missing, now.helpers, waits, unseen, losing.total, ahead.score, ahead.win_chance
    )
