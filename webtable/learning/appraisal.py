"""The strongest robot's value for each move, and what a move does for a hand in plain words."""

import math
from collections.abc import Iterable

from attrs import frozen

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.score import counted
from mjserver.rules.view import View
from protocol.tiles import BONUS, CODES, NAMES, format_tiles
from robots.advice import Advice, advise
from robots.tiers import robot_for
from webtable.wording import spelled, tiles_of

_WORTH_A_WARNING = 0.03
_VERBS: dict[type, str] = {
    mv.DeclareBonus: "declare",
    mv.ConcealedKong: "make the [[kong]]",
    mv.AddToPung: "make the [[kong]]",
    mv.Kong: "claim the [[kong]]",
    mv.Pung: "claim the [[pung]]",
    mv.Chow: "claim the [[chow]]",
    mv.MahJong: "[[mah-jong|go out]]",
    mv.Pass: "pass",
    mv.FinishOpening: "play on",
}


@frozen
class Appraisal:
    advice: Advice
    value: float
    """The points to expect where `advice.expected` is known. Elsewhere it only ranks moves."""

    @property
    def move(self) -> Move:
        return self.advice.move


def appraise(view: View) -> list[Appraisal]:
    """The seat's moves, best first. A call such as riichi is taken as the discard that it is."""
    ranked = [a for a in advise(view) if not (isinstance(a.move, mv.Discard) and a.move.calling)]
    values: dict[Move, float] = {a.move: a.expected for a in ranked if a.expected is not None}
    if not values:
        playing_on = [a.move for a in ranked if a.move != mv.MahJong() and not is_bonus(a.move)]
        weights = robot_for("wizard").weigh(view, playing_on) if playing_on else []
        values = {mv.MahJong(): math.inf, **dict(zip(playing_on, weights, strict=True))}
    return [Appraisal(advice, values[advice.move]) for advice in ranked if advice.move in values]


def appraisal_of(move: Move, ranked: Iterable[Appraisal]) -> Appraisal | None:
    """A call with a discard makes no difference to it, nor does a pass that the clock made."""
    if isinstance(move, mv.Discard):
        move = mv.Discard(move.tile)
    elif isinstance(move, mv.Pass):
        move = mv.Pass()
    return next((each for each in ranked if each.move == move), None)


def is_bonus(move: Move) -> bool:
    return isinstance(move, mv.DeclareBonus | mv.Discard) and move.tile in BONUS


def in_words(move: Move, view: View) -> str:
    """Such as "to discard the 5 bamboos {5B}"."""
    if isinstance(move, mv.Discard):
        return f"to discard the {NAMES[move.tile]} {{{CODES[move.tile]}}}"
    tiles = tiles_of(move, view)
    return f"to {_VERBS[type(move)]}" + (f" {{{format_tiles(tiles)}}}" if tiles else "")


def outcome(advice: Advice, view: View) -> str:
    """Sentences about the hand after a move."""
    if advice.move == mv.MahJong():
        return f"That scores {counted(advice.likely_score, view.rules.unit)}."
    if advice.win_chance is None:
        return spelled(advice.reason)
    unseen = sum(count for _, count in advice.helpers)
    tiles = f"{unseen} [[unseen]] tile{'s' * (unseen != 1)}"
    if advice.missing == 1:
        text = f"That leaves you [[waiting]], with {tiles} to win on."
    else:
        text = f"That leaves you {advice.missing} tiles from a win, and {tiles} would help."
    text += f" You would win about {advice.win_chance:.0%} of the time"
    text += f", scoring about {advice.likely_score}."
    if advice.cannon:
        text += " The discard is [[dangerous]]: you could have to pay for everybody."
    elif (advice.danger or 0) >= _WORTH_A_WARNING:
        text += f" Somebody wins with that discard about {advice.danger:.0%} of the time."
    return text


def comparison(made: Appraisal, best: Appraisal, view: View) -> str:
    """Two paragraphs: what was done, and what is better."""
    chosen, better, gain = outcome(made.advice, view), outcome(best.advice, view), ""
    if better == chosen:
        better = "The aim is the same, but the robot thinks that it is more likely to succeed."
    if best.advice.expected is not None:
        points = counted(round(best.value - made.value), "point")
        gain = f" On average, you end up {points} better off."
    return (
        f"You chose {in_words(made.move, view)}. {chosen}\n"
        f"It is better {in_words(best.move, view)}. {better}{gain}"
    )
