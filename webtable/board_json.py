"""A position as the page draws it. It shows what the position holds, so give it a seat's view."""

from collections.abc import Sequence

from mjserver.rules.holding import Holding
from mjserver.rules.melds import Meld
from mjserver.rules.moves import Seat
from mjserver.rules.position import Phase, Position
from mjserver.rules.score import Score
from mjserver.rules.sets.classical.scoring import declared_hand, score_hand
from mjserver.rules.sets.classical.settlement import settlement_of
from mjserver.rules.wall import wall_size
from mjserver.rules.win import Source
from protocol.tiles import CODES, HIDDEN, NAMES
from webtable.messages import Json
from webtable.wording import codes

_HOW_WON = {
    Source.WALL: "{winner} draws {tile} from the wall",
    Source.LOOSE: "{winner} draws {tile} as a loose tile",
    Source.DISCARD: "{winner} claims {tile} from {supplier}",
    Source.ROBBED: "{winner} robs the kong of {tile} from {supplier}",
}


def board(position: Position, names: Sequence[str], thinking: Sequence[Seat] = ()) -> Json:
    """`names` are by seat."""
    standing, phase = position.standing, position.phase
    totals = standing.by_seat(position.standing_after().totals)
    return {
        "seats": [
            {
                **_holding(holding),
                "name": names[seat],
                "total": totals[seat],
                "discards": codes(holding.discards),
                "drawn": _just_drawn(position, seat),
                "calling": holding.calling,
                "thinking": seat in thinking,
            }
            for seat, holding in enumerate(position.holdings)
        ],
        "phase": phase.value,
        "turn": position.turn,
        "offer": None if position.offer is None else CODES[position.offer],
        "last_discarder": _last_discarder(position),
        "wind": standing.wind,
        "hand": standing.hands,
        "wall": {
            "size": wall_size(position.options),
            "front": position.undrawn.start,
            "live": position.live_tiles,
            "dead": position.dead_tiles,
        },
    }


def result(position: Position, names: Sequence[str], told: Sequence[str] = ("",) * 5) -> Json:
    """How a hand ended.

    `told` is the server's own account of each score and of the settlement. It is shown where its
    figures are not ours, as the reference's sometimes are not.
    """
    win, standing = position.win, position.standing
    totals = standing.by_seat(position.standing_after().totals)
    hands = []
    for seat, holding in enumerate(position.holdings):
        hand = {
            **_holding(holding),
            "name": names[seat],
            "score": holding.score if win else None,
            "change": position.changes[seat],
            "total": totals[seat],
        }
        if win:
            score = score_hand(declared_hand(position, seat))
            hand |= itemised(score) if score.total == holding.score else {"told": told[seat]}
        hands.append(hand)
    ending: Json = {
        "hand": standing.hands,
        "wind": standing.wind,
        "dealer": standing.dealer,
        "hands": hands,
        "winner": None,
        "how": "Nobody went out, and nobody pays",
    }
    if win:
        supplier = "" if win.supplier is None else names[win.supplier]
        tile = "the last tile" if win.tile == HIDDEN else NAMES[win.tile]
        how = _HOW_WON[win.source].format(winner=names[win.seat], tile=tile, supplier=supplier)
        ending |= {"winner": win.seat, "how": how}
        settlement = settlement_of(position)
        if settlement.changes == tuple(position.changes):
            ending["cannon"] = settlement.cannon
            ending["payments"] = [[p.payer, p.payee, p.amount] for p in settlement.payments]
        else:
            ending["told"] = told[4]
    return ending


def itemised(score: Score) -> Json:
    awards = [
        {"name": award.name, "tiles": codes(award.tiles), "worth": award.worth}
        for award in score.awards
    ]
    return {"awards": awards, "summary": score.summary}


def _holding(holding: Holding) -> Json:
    return {
        "tiles": codes(holding.tiles),
        "melds": [_meld(meld) for meld in holding.melds],
        "bonus": codes(holding.bonus),
    }


def _meld(meld: Meld) -> Json:
    return {"shape": meld.shape.value, "tiles": codes(meld.tiles), "exposed": meld.exposed}


def _last_discarder(position: Position) -> Seat | None:
    """Whose discard is on offer, or has just been let go."""
    on_offer = position.offer is not None and position.source is Source.DISCARD
    let_go = position.phase is Phase.TURN and position.source is Source.WALL
    next_in_turn = position.turn == (position.supplier + 1) % 4
    return position.supplier if on_offer or (let_go and next_in_turn) else None


def _just_drawn(position: Position, seat: Seat) -> str | None:
    holding = position.holdings[seat]
    drew = position.phase is Phase.TURN and position.source in (Source.WALL, Source.LOOSE)
    held = drew and seat == position.turn and holding.counts[holding.last_drawn]
    return CODES[holding.last_drawn] if held else None
