"""Advice for a learner: a seat's moves ranked, with the figures behind them."""

from attrs import frozen

from mjserver.records.people import Tier
from mjserver.rules import moves as mv
from mjserver.rules.legality import why_not
from mjserver.rules.moves import Move, others
from mjserver.rules.position import Phase
from mjserver.rules.score import counted
from mjserver.rules.sets.classical.declaring import best_loss
from mjserver.rules.sets.classical.scoring import declared_hand
from mjserver.rules.view import View
from mjserver.rules.win import Source
from protocol.tiles import HIDDEN, PLAYING, Tile
from robots.expert.forecast import forecast
from robots.general.reasons import aim, reason_to_play_on
from robots.general.robot import Outcome, outcomes
from robots.general.waiting import Finish, finishes
from robots.outlook import (
    Kept,
    Outlook,
    has_spare_tile,
    kept_after,
    outlook,
    outlook_of,
    winning_score,
)
from robots.reasons import bonus_reason, reason_for
from robots.tiers import experts_know, robot_for


@frozen
class Advice:
    move: Move
    missing: int
    """Tiles from a complete hand after the move, whatever it scores: 1 is a waiting hand."""
    helpers: tuple[tuple[Tile, int], ...]
    """The kinds that would bring the win nearer, each with how many are unseen."""
    win_chance: float | None
    """This, `expected` and `danger` are None except in the game that the experts know."""
    likely_score: int
    """What the hand is likely to score if it wins, in the rule set's unit."""
    expected: float | None
    """The settlement to expect, in points."""
    danger: float | None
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
    why_not: str = ""
    """Why it cannot, if so. The score is then 0."""


@frozen
class Summary:
    missing: int
    helpers: tuple[tuple[Tile, int], ...]
    waits: tuple[Wait, ...]
    """Empty unless the hand is waiting, with no discard due."""
    unseen: tuple[int, ...]
    """By playing tile."""
    losing_score: int | None
    """What the hand scores if somebody else goes out now. None where only a winner scores."""
    likely_score: int
    win_chance: float | None
    aim: str = ""
    """Where there is no `win_chance`, a sentence on the hand to go for."""


def advise(view: View, tier: Tier = "wizard") -> list[Advice]:
    """The seat's legal moves, best first by that tier. Empty when it has none, or is declaring.

    The figures are the same for every tier.
    """
    moves = [] if view.phase is Phase.DECLARING else view.legal_moves()
    ranked = robot_for(tier).rank(view, moves)
    if not experts_know(view.options):
        return [_general_advice(view, move) for move in ranked]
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
    unseen = tuple(map(view.unseen, PLAYING))
    losing = None if view.rules.automatic else best_loss(declared_hand(view, view.seat))[1].total
    if not experts_know(view.options):
        return _general_summary(view, now, unseen, losing)
    waiting = now.missing == 1 and not has_spare_tile(view, kept)
    waits = tuple(
        Wait(tile, unseen, winning_score(view, kept, tile, Source.DISCARD))
        for tile, unseen in (now.helpers if waiting else ())
    )
    (ahead,) = forecast(view, [mv.MahJong() if now.missing == 0 else None])
    return Summary(now.missing, now.helpers, waits, unseen, losing, ahead.score, ahead.win_chance)


def _general_advice(view: View, move: Move) -> Advice:
    if isinstance(move, mv.MahJong):
        total = _score_now(view)
        reason = f"Wins the hand, scoring {counted(total, view.rules.unit)}."
        return Advice(move, 0, (), None, total, None, None, False, reason)
    (outcome,) = outcomes(view, [move])
    kept = _kept_after_discard(view, move, outcome.thrown)
    calling = isinstance(move, mv.Discard) and move.calling
    ahead, ends = outlook_of(view, kept), finishes(view, kept, outcome.thrown, calling)
    reason = bonus_reason(move) or reason_to_play_on(view, move, outcome, ends)
    cannon = outcome.thrown in PLAYING and any(
        view.threats(seat, outcome.thrown, discarding=True) for seat in others(view.seat)
    )
    score = _likely_score(outcome, ends)
    return Advice(move, ahead.missing, ahead.helpers, None, score, None, None, cannon, reason)


def _general_summary(
    view: View, now: Outlook, unseen: tuple[int, ...], losing: int | None
) -> Summary:
    if now.missing == 0 and not why_not(view, view.seat, mv.MahJong()):
        return Summary(0, (), (), unseen, losing, _score_now(view), None, "You can go out.")
    (outcome,) = outcomes(view, [None])
    ends = finishes(view, _kept_after_discard(view, None, outcome.thrown), outcome.thrown)
    waits = tuple(
        Wait(end.tile, end.unseen, end.on_discard or 0, end.why_not)
        for end in (ends if outcome.thrown == HIDDEN else ())
    )
    score, words = _likely_score(outcome, ends), aim(view, outcome.prospect, ends)
    if outcome.thrown != HIDDEN:
        words = f"After the best discard: {words[0].lower()}{words[1:]}"
    return Summary(now.missing, now.helpers, waits, unseen, losing, score, None, words)


def _kept_after_discard(view: View, move: Move | None, thrown: Tile) -> Kept:
    counts, melds = kept_after(view, move)
    if thrown != HIDDEN and not isinstance(move, mv.Discard):
        counts[thrown] -= 1
    return counts, melds


def _likely_score(outcome: Outcome, ends: list[Finish]) -> int:
    scores = (end.drawn if end.on_discard is None else end.on_discard for end in ends)
    return max((score for score in scores if score is not None), default=outcome.prospect.score)


def _score_now(view: View) -> int:
    score = view.rules.best_score(view, view.win_for(view.seat, view.mine.last_drawn))
    return score.total if score else 0
