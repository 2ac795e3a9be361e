"""The general robot's opinions in words."""

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.score import counted
from mjserver.rules.view import View
from protocol.tiles import HIDDEN, NAMES
from robots.general.patterns import ANY_HAND
from robots.general.prospects import Prospect
from robots.general.robot import Outcome
from robots.general.waiting import Finish


def reason_to_play_on(view: View, move: Move, outcome: Outcome, ends: list[Finish]) -> str:
    """`ends` are those of the hand that the move leaves, if it is waiting."""
    sentences = [_first_step(view, move, outcome), aim(view, outcome.prospect, ends)]
    if outcome.risk:
        sentences.append(f"The discard could win for a player who has declared {view.rules.call}.")
    return " ".join(filter(None, sentences))


def _first_step(view: View, move: Move, outcome: Outcome) -> str:
    if isinstance(move, mv.Discard):
        name = view.rules.call[:1].upper() + view.rules.call[1:]
        return f"{name} adds to a win, but the hand can never change." * move.calling
    if isinstance(move, mv.Kong | mv.ConcealedKong | mv.AddToPung):
        return "A kong brings another tile."
    if isinstance(move, mv.Chow | mv.Pung) and outcome.thrown != HIDDEN:
        return f"Then discard {NAMES[outcome.thrown]}."
    return ""


def aim(view: View, prospect: Prospect, ends: list[Finish]) -> str:
    """What the hand is waiting on, or else which hand to go for."""
    unit = view.rules.unit
    if wins := [(end.unseen, end.on_discard) for end in ends if end.on_discard is not None]:
        scores = [score for _, score in wins]
        worth = f"{min(scores)} to " * (min(scores) < max(scores)) + counted(max(scores), unit)
        return f"Waiting on {_live(sum(unseen for unseen, _ in wins))}, for {worth}."
    if drawn := [end for end in ends if end.drawn is not None]:
        live = _live(sum(end.unseen for end in drawn))
        return f"Waiting on {live}, but you can win only by drawing one yourself."
    short = "The hand is waiting, but could not go out as it is. " * bool(ends)
    if not prospect.plan:
        return f"{short}No hand that could go out is in reach."
    goal = "a win" if prospect.plan == ANY_HAND else f"a win with {prospect.plan}"
    return (
        f"{short}{prospect.missing} tiles from {goal}, for about {counted(prospect.score, unit)}."
    )


def _live(tiles: int) -> str:
    return f"{tiles} live tile{'s' * (tiles != 1)}"
