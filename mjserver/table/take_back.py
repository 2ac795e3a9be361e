"""Taking back a move, for training."""

from attrs import evolve

from mjserver.rules.legality import legal_moves
from mjserver.rules.position import Phase
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table


def take_back(table: Table, player: Player) -> None:
    """Return the hand to the last real choice that this player made in it."""
    game = table.game
    if game.hand is None or table.ending:
        raise Refusal("A move can be taken back only while its hand is being played")
    record, seat = game.hand.record(), table.seat_of(player)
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
    kept = game.hand.moves[: choices[-1]]
    game.hand = None
    game.resume(evolve(record, moves=" ".join(kept)))
    table.suspend(f"{player.label} takes back a move")
    table.changed()
    table.begin()
    table.resume(pause=False)
