"""Which claim to a tile beats which."""

from mjserver.rules import moves as mv
from mjserver.rules.moves import Move
from mjserver.rules.position import Position

CLAIM_RANKS: dict[type, int] = {mv.MahJong: 0, mv.Kong: 1, mv.Pung: 1, mv.Chow: 2}
"""The lowest wins. Of equals, the nearest after the discarder does."""


def is_outranked(position: Position, move: Move) -> bool:
    """Whether this is a claim, and one already made is of a better kind."""
    rank = CLAIM_RANKS.get(move.__class__, 0)
    return any(CLAIM_RANKS.get(answer.__class__, rank) < rank for answer in position.answers)
