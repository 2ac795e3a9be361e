"""What each move is likely to lead to, in figures for people."""

from collections.abc import Sequence

from attrs import evolve, frozen

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.sets.classical.declaring import best_win
from mjserver.rules.sets.classical.scoring import declared_hand
from mjserver.rules.view import View
from protocol.tiles import HIDDEN, Tile
from robots.expert import layout as at
from robots.expert import plans
from robots.expert.cannons import dangerous
from robots.expert.evaluator import Evaluator
from robots.expert.network import Floats
from robots.expert.prospects import WIN, WIN_SCORE, without_wins
from robots.outlook import Outlook, outlook_of

# The best first. A plan is named when it is hardly further off than any win.
_PLANS = {
    plans.ONE_SUIT: "one suit only",
    plans.SUIT_AND_HONOURS: "one suit with honours",
    plans.ALL_PUNGS: "all pungs",
    plans.PAIRS: "seven pairs",
    plans.ALL_CHOWS: "four chows",
}


@frozen
class Forecast:
    outlook: Outlook
    win_chance: float
    score: int
    expected: float
    thrown: Tile = HIDDEN
    """The discard that the move is, or that should follow it."""
    danger: float = 0.0
    cannon: bool = False
    plan: str = ""


def forecast(view: View, moves: Sequence[Move | None]) -> list[Forecast]:
    """For legal moves, or for None, which is the hand as it stands."""
    evaluator = Evaluator(view)
    playing_on = [move for move in moves if move != mv.MahJong()]
    found = (
        dict(zip(playing_on, _playing_on(evaluator, playing_on), strict=True)) if playing_on else {}
    )
    return [found.get(move) or _going_out(evaluator) for move in moves]


def is_hopeless_call(move: Move | None, after: Outlook) -> bool:
    """The rules allow Original Call on any hand, though that hand can then never change."""
    return isinstance(move, mv.Discard) and move.calling and (after.missing > 1 or not after.live)


def _going_out(evaluator: Evaluator) -> Forecast:
    view = evaluator.view
    win = view.win_for(view.seat, view.mine.last_drawn)
    best = best_win(evolve(declared_hand(view, view.seat), win=win), view.offer)
    score = best[1].total if best else 0
    return Forecast(Outlook(0, ()), 1.0, score, float(score * evaluator.worth[WIN_SCORE]))


def _playing_on(evaluator: Evaluator, moves: Sequence[Move | None]) -> list[Forecast]:
    view, choices = evaluator.view, evaluator.choices(moves)
    by_sets, fresh = dangerous(view)
    forecasts = []
    for move, place in zip(moves, choices.best_of_each(), strict=True):
        ahead, tile = choices.prospects[:, place], int(choices.thrown[place])
        outlook, expected = outlook_of(view, choices.kept(view, place)), choices.values[place]
        if is_hopeless_call(move, outlook):
            hopeless = without_wins(ahead)
            ahead, expected = hopeless, expected + evaluator.worth @ (hopeless - ahead)
        score = float(ahead[WIN_SCORE] / max(ahead[WIN], 1e-9))
        if not view.options.no_limit:
            score = min(score, view.options.score_limit)
        plan = _plan(choices.seen.missing[:, place], outlook.missing)
        found = Forecast(outlook, float(ahead[WIN]), round(score), float(expected), tile, plan=plan)
        if tile != HIDDEN:
            danger = float(evaluator.setting[at.DANGER][tile, 0])
            found = evolve(found, danger=danger, cannon=bool(by_sets[tile].any() or fresh[tile]))
        forecasts.append(found)
    return forecasts


def _plan(missing: Floats, least: int) -> str:
    slack = {plans.ALL_CHOWS: 0, plans.PAIRS: 0}
    near = (name for plan, name in _PLANS.items() if missing[plan] <= least + slack.get(plan, 1))
    return next(near, "")
