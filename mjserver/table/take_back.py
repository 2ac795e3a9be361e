"""Taking back a move, for training."""

from attrs import evolve

from mjserver.rules.claims import is_outranked
from mjserver.rules.hand import HandRecord
from mjserver.rules.legality import legal_moves
from mjserver.rules.moves import DeclareBonus, Move, Ruling, Seat
from mjserver.rules.position import Phase, Position
from mjserver.table.refusal import Refusal


def before_last_choice(record: HandRecord, seat: Seat) -> HandRecord:
    """The hand as it stood at the last real choice that a seat made in it."""
    choices = [
        index
        for index, ((mover, move), (hand, _)) in enumerate(
            zip(record.steps(), record.replay(), strict=False)
        )
        if mover == seat and _is_decision(hand.position, seat, move)
    ]
    if not choices:
        raise Refusal("You have made no move to take back in this hand")
    return evolve(record, moves=" ".join(record.moves.split()[: choices[-1]]))


def _is_decision(position: Position, seat: Seat, move: Move | Ruling) -> bool:
    """Declaring a bonus tile is none, nor is passing when every claim would lose."""
    if position.phase not in (Phase.TURN, Phase.CLAIMS) or isinstance(move, DeclareBonus | Ruling):
        return False
    return sum(not is_outranked(position, each) for each in legal_moves(position, seat)) > 1
