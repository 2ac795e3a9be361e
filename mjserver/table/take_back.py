"""Taking back a move, for training."""

from attrs import evolve

from mjserver.rules.hand import HandRecord
from mjserver.rules.legality import legal_moves
from mjserver.rules.moves import Seat
from mjserver.rules.position import Phase
from mjserver.table.refusal import Refusal


def before_last_choice(record: HandRecord, seat: Seat) -> HandRecord:
    """The hand as it stood at the last real choice that a seat made in it."""
    choices = [
        index
        for index, ((mover, _), (hand, _)) in enumerate(
            zip(record.steps(), record.replay(), strict=False)
        )
        if mover == seat
        and hand.position.phase in (Phase.TURN, Phase.CLAIMS)
        and len(legal_moves(hand.position, seat)) > 1
    ]
    if not choices:
        raise Refusal("You have made no move to take back in this hand")
    return evolve(record, moves=" ".join(record.moves.split()[: choices[-1]]))
