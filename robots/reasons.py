"""A move's forecast in words."""

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from protocol.tiles import BONUS, HIDDEN, NAMES
from robots.expert.forecast import Forecast, is_hopeless_call

_WORTH_A_WARNING = 0.03


def reason_for(move: Move, ahead: Forecast) -> str:
    if isinstance(move, mv.MahJong):
        return f"Wins the hand, scoring {ahead.score}."
    if is_hopeless_call(move, ahead.outlook):
        return "After Original Call this hand could never win: it waits for no live tile."
    sentences = [_first_step(move, ahead), _progress(ahead), _warning(ahead)]
    return bonus_reason(move) or " ".join(filter(None, sentences))


def bonus_reason(move: Move) -> str:
    """Empty unless the move is made with a flower or a season."""
    match move:
        case mv.DeclareBonus():
            return "A flower or season is of no use in the hand: declare it and draw again."
        case mv.Discard() if move.tile in BONUS:
            return "Throws away a tile that you could declare."
    return ""


def _first_step(move: Move, ahead: Forecast) -> str:
    if isinstance(move, mv.Discard):
        return "Original Call doubles a win, but the hand can never change." * move.calling
    if isinstance(move, mv.Kong | mv.ConcealedKong | mv.AddToPung):
        return "A kong scores four times a pung, and brings another tile."
    if isinstance(move, mv.Chow | mv.Pung) and ahead.thrown != HIDDEN:
        return f"Then discard {NAMES[ahead.thrown]}."
    return ""


def _progress(ahead: Forecast) -> str:
    missing, live = ahead.outlook.missing, ahead.outlook.live
    tiles = f"{live} live tile{'s' * (live != 1)}"
    distance = f"Waiting on {tiles}" if missing == 1 else f"{missing} from a win, helped by {tiles}"
    plan = f", with {ahead.plan} in reach" if ahead.plan else ""
    return (
        f"{distance}{plan}. Wins about {ahead.win_chance:.0%} of the time, for about {ahead.score}."
    )


def _warning(ahead: Forecast) -> str:
    if ahead.cannon:
        return "The discard is dangerous: you could have to pay for everybody."
    if ahead.danger >= _WORTH_A_WARNING:
        return f"Somebody goes out on the discard about {ahead.danger:.0%} of the time."
    return ""
