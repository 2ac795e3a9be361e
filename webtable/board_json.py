"""A position as the page draws it. It shows what the position holds, so give it a seat's view."""

from collections.abc import Sequence
from functools import lru_cache

from mjserver.rules.holding import Holding
from mjserver.rules.melds import Meld
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.position import Phase, Position
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.score import Score
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import list_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.wall import wall_size
from mjserver.rules.win import Source, Win
from protocol.tiles import BONUS, CODES, HIDDEN, NAMES
from webtable.messages import Json
from webtable.wording import codes, sentence

_HOW_WON = {
    Source.WALL: "{winner} draws {tile} from the wall",
    Source.LOOSE: "{winner} draws {tile} as a loose tile",
    Source.DISCARD: "{winner} claims {tile} from {supplier}",
    Source.ROBBED: "{winner} robs the kong of {tile} from {supplier}",
}


def board(position: Position, names: Sequence[str], thinking: Sequence[Seat] = ()) -> Json:
    """`names` are by seat."""
    standing, phase = position.standing, position.phase
    rules, totals = position.rules, _totals(position)
    return {
        "seats": [
            {
                **_holding(holding),
                "name": names[seat],
                "total": totals[seat],
                "discards": codes(holding.discards),
                "drawn": _just_drawn(position, seat),
                "calling": holding.calling,
                "sideways": holding.called_discard if _has_staked(holding, rules) else None,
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
        "hand_size": rules.hand_size,
        "call": {"name": sentence(rules.call), "deposit": rules.call_deposit},
        "indicators": codes(position.indicators),
        "stakes": stakes(standing, rules),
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
    standing, rules = position.standing, position.rules
    totals, winners = _totals(position), [win.seat for win in position.wins]
    hands = []
    for seat, holding in enumerate(position.holdings):
        ready = rules.automatic and not winners and holding.shown
        hand = {
            **_holding(holding),
            "name": names[seat],
            "score": holding.score if winners else None,
            "change": position.changes[seat],
            "total": totals[seat],
            "tags": [sentence(rules.call)] * _has_staked(holding, rules) + ["Ready"] * ready,
        }
        if winners and (score := rules.score_of(position, seat)):
            ours = score.total == holding.score
            hand |= itemised(score, position.options) if ours else {"told": told[seat]}
            # Where nobody declares, the scorer's reading puts the winning hand into sets.
            if rules.automatic and sum(len(meld.tiles) for meld in score.melds) > rules.hand_size:
                hand |= {"melds": [meld_json(meld) for meld in score.melds], "tiles": []}
        hands.append(hand)
    ending: Json = {
        "hand": standing.hands,
        "wind": standing.wind,
        "dealer": standing.dealer,
        "hands": hands,
        "winner": winners[0] if winners else None,
        "winners": winners,
        "how": _how(position, names),
        "unit": "points",
        "indicators": codes(position.indicators),
        "stakes": stakes(standing, rules),
    }
    settlement = rules.settle(position)
    if settlement.changes != tuple(position.changes):
        ending["told"] = told[4]
    elif winners or settlement.payments:
        ending["cannon"], ending["liability"] = settlement.cannon, rules.liability
        ending["payments"] = [[p.payer, p.payee, p.amount] for p in settlement.payments]
    return ending


def itemised(score: Score, options: Options) -> Json:
    meanings = {row.name: row.meaning for row in rule_set(options.rules).scoring_table(options)}
    awards = [
        {"name": a.name, "tiles": codes(a.tiles), "worth": a.worth, "meaning": meanings[a.name]}
        for a in score.awards
    ]
    return {"awards": awards, "summary": score.summary}


def _has_staked(holding: Holding, rules: RuleSet) -> bool:
    """Whether it has made a call that costs a deposit, as riichi does."""
    return holding.calling and bool(rules.call_deposit)


def _totals(position: Position) -> list[int]:
    """By seat, as the players would count them."""
    start, before = position.rules.start_points, position.standing.by_seat(position.standing.totals)
    return [start + total + change for total, change in zip(before, position.changes, strict=True)]


def stakes(standing: Standing, rules: RuleSet) -> list[str]:
    """What earlier hands have left for this one's winner."""
    sticks = standing.deposits // rules.call_deposit if rules.call_deposit else 0
    counts = ((standing.counters, rules.counter), (sticks, f"{rules.call} stick"))
    return [f"{count} {name}{'s' * (count > 1)}" for count, name in counts if count]


def _how(position: Position, names: Sequence[str]) -> str:
    if position.wins:
        return ". ".join(_how_won(position, win, names) for win in position.wins)
    if any(position.changes):
        return "Nobody went out"
    return "Nobody went out, and nobody pays"


def _how_won(position: Position, win: Win, names: Sequence[str]) -> str:
    rules, winner = position.rules, names[win.seat]
    supplier = "" if win.supplier is None else names[win.supplier]
    tile = "the last tile" if win.tile == HIDDEN else NAMES[win.tile]
    if win.source is Source.ROBBED and win.tile in BONUS:
        return f"{winner} robs {tile} from {supplier}, and wins with flowers and seasons"
    if (bonus := rules.bonus_win(position, win)) and bonus == rules.score_of(position, win.seat):
        return f"{winner} wins with flowers and seasons"
    return _HOW_WON[win.source].format(winner=winner, tile=tile, supplier=supplier)


def _holding(holding: Holding) -> Json:
    return {
        "tiles": [*_in_hand(tuple(holding.counts))],
        "melds": [meld_json(meld) for meld in holding.melds],
        "bonus": codes(holding.bonus),
    }


@lru_cache(maxsize=2048)  # most hands are hidden, and a move changes at most one
def _in_hand(counts: tuple[int, ...]) -> list[str]:
    return codes(list_tiles([*counts]))


def meld_json(meld: Meld) -> Json:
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
