"""Which moves a seat may make, and why not the others. It needs only that seat's view."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import compress

from mjserver.rules import moves as mv
from mjserver.rules.holding import Holding
from mjserver.rules.melds import PLACES, Meld, Shape, claimed_meld, starts_chow
from mjserver.rules.moves import Move, Seat
from mjserver.rules.position import CLAIMS, DECLARING, OPENING, PLACING, TURN, Position
from mjserver.rules.shapes import is_thirteen_wonders, list_tiles, with_tile, without
from mjserver.rules.taking import FORMED_SHAPES, TAKEN_SHAPES, swaps, take_with
from mjserver.rules.win import DISCARD, ROBBED
from protocol.tiles import BONUS, CODES, FIRST_FLOWER, HIDDEN, Place, Tile

_LEAST_BONUS_WIN = 7
"""No rule set gives a win for fewer bonus tiles, so most hands need not ask."""

_BONUS_FIRST = "You must declare your bonus tile"
_NO_WONDERS = "You have not won with Thirteen Unique Wonders"
_WITH_A_TILE = (mv.Discard, mv.DeclareBonus, mv.ConcealedKong, mv.AddToPung)
_DISCARDS = [mv.Discard(tile) for tile in range(HIDDEN)]
_CALLS = [mv.Discard(tile, calling=True) for tile in range(HIDDEN)]
_CHOWS = [mv.Chow(place) for place in PLACES]
_CHOWS_ON = [
    [
        (chow, [other for other in meld.tiles if other != tile])
        for chow in _CHOWS
        if (meld := claimed_meld(Shape.CHOW, tile, chow.place))
    ]
    for tile in range(HIDDEN + 1)
]
"""By the tile on offer: each chow, with the two tiles that it needs from the hand."""
_PASS, _PUNG, _KONG, _MAH_JONG = mv.Pass(), mv.Pung(), mv.Kong(), mv.MahJong()


def why_not(position: Position, seat: Seat, move: Move) -> str | None:
    """Why the rules refuse the move, or None if they allow it."""
    phase = position.phase
    if phase is CLAIMS:
        return _why_not_answer(position, seat, move)
    if phase is TURN or phase is OPENING:
        return _why_not_in_turn(position, seat, move)
    if phase is DECLARING:
        return _why_not_declare(position, seat, move)
    if phase is PLACING:
        if seat != position.turn or not isinstance(move, mv.Chow):
            return "The player who won the chow has yet to place the tile"
        return _why_not_take(position, seat, move)
    return "No hand is being played"


def may_pass(position: Position, seat: Seat) -> bool:
    return position.phase is CLAIMS and position.answers[seat] is None and seat != position.supplier


def legal_moves(position: Position, seat: Seat) -> list[Move]:
    """The moves open to a seat that the hand is waiting for. Each chow names its place."""
    phase = position.phase
    if phase is CLAIMS:
        return _legal_answers(position, seat) if may_pass(position, seat) else []
    if seat not in position.awaited():
        return []
    if phase is TURN or phase is OPENING:
        return _legal_in_turn(position, seat)
    moves = _CHOWS if phase is PLACING else _declarations(position.holdings[seat])
    return _allowed(position, seat, moves)


def can_go_out(position: Position, seat: Seat, tile: Tile) -> bool:
    """Whether `tile` would complete the seat's hand; for HIDDEN, whether it is complete now."""
    holding = position.holdings[seat]
    counts = holding.counts.copy()
    counts[tile] += tile != HIDDEN
    return position.rules.is_complete(counts, holding.melds, position.options)


def shortfall(position: Position, seat: Seat) -> str | None:
    """What a seat's hand lacks, if it is complete now or with the tile on offer, but scores too
    little to go out."""
    rules, options = position.rules, position.options
    if not rules.minimum(options) or not can_go_out(position, seat, _winning_offer(position)):
        return None
    win = position.win_for(seat, position.holdings[seat].last_drawn)
    score = rules.best_score(position, win)
    return rules.lacks(score, options) if score and not rules.bonus_win(position, win) else None


def _winning_offer(position: Position) -> Tile:
    return HIDDEN if position.offer is None else position.offer


def _legal_answers(position: Position, seat: Seat) -> list[Move]:
    holding, tile = position.holdings[seat], position.offer
    assert tile is not None
    counts = holding.counts
    may_win = len(holding.bonus) >= _LEAST_BONUS_WIN or can_go_out(position, seat, tile)
    claims: list[Move] = [_MAH_JONG] if may_win else []
    if counts[tile] >= 2:
        claims += _KONG, _PUNG
    if seat == (position.supplier + 1) % 4:
        for chow, (one, other) in _CHOWS_ON[tile]:
            if counts[one] and counts[other]:
                claims.append(chow)
    return [*_allowed(position, seat, claims), _PASS] if claims else [_PASS]


def _legal_in_turn(position: Position, seat: Seat) -> list[Move]:
    holding, rules = position.holdings[seat], position.rules
    counts = holding.counts
    held = list(compress(range(HIDDEN), counts))
    bonus = held[bisect_left(held, FIRST_FLOWER) :]
    may_win = len(holding.bonus) >= _LEAST_BONUS_WIN or can_go_out(position, seat, HIDDEN)
    moves: list[Move] = [_MAH_JONG] if may_win else []
    if bonus:
        moves += map(mv.DeclareBonus, bonus)
    if 4 in counts:
        moves += [mv.ConcealedKong(tile) for tile in held if counts[tile] == 4]
    for meld in holding.melds:
        if counts[meld.tile] and meld.shape is Shape.PUNG:
            moves.append(mv.AddToPung(meld.tile))
    if position.phase is OPENING:
        return _allowed(position, seat, [*moves, mv.FinishOpening()])
    moves = moves and _allowed(position, seat, moves)
    discards: list[Move] = [_DISCARDS[tile] for tile in held]
    # These are the only bans on a plain discard, so most turns need not ask about each tile.
    restricted = holding.calling or bonus or (rules.swap_ban and position.source is DISCARD)
    moves += _allowed(position, seat, discards) if restricted else discards
    if rules.call and (rules.automatic or not holding.has_discarded):
        moves += _allowed(position, seat, [_CALLS[tile] for tile in held])
    return moves


def _declarations(holding: Holding) -> list[Move]:
    held = list(compress(range(HIDDEN), holding.counts))
    formed = [form(tile) for form in FORMED_SHAPES for tile in held]
    return [*_CHOWS, _PUNG, mv.Pair(), mv.Wonders(), mv.FormWonders(), *formed, mv.ShowTiles()]


def _allowed(position: Position, seat: Seat, moves: Sequence[Move]) -> list[Move]:
    return [move for move in moves if why_not(position, seat, move) is None]


def _why_not_in_turn(position: Position, seat: Seat, move: Move) -> str | None:
    if seat != position.turn:
        return "It is not your turn"
    if position.phase is OPENING:
        if isinstance(move, mv.FinishOpening):
            return None
        if not isinstance(move, mv.DeclareBonus | mv.ConcealedKong):
            return "Only bonus tiles and concealed kongs can be declared before play starts"
    if not isinstance(move, _WITH_A_TILE):
        if isinstance(move, mv.MahJong):
            return _why_not_win(position, seat)
        return "It is your turn to discard"
    holding, rules = position.holdings[seat], position.rules
    if move.tile == HIDDEN or not holding.counts[move.tile]:
        return f"You hold no {CODES[move.tile]}"
    if holding.calling and move.tile != holding.last_drawn:
        return f"After {rules.call} you can only play the tile that you have just drawn"
    if rules.must_declare_bonus and move.tile not in BONUS and any(holding.counts[FIRST_FLOWER:]):
        return _BONUS_FIRST
    if not isinstance(move, mv.Discard):
        return _why_not_replace(position, seat, move)
    if rules.must_declare_bonus and move.tile in BONUS:
        return _BONUS_FIRST
    if (
        rules.swap_ban
        and position.source is DISCARD
        and move.tile in swaps(holding.melds[-1], position.taken)
    ):
        return f"You cannot discard {CODES[move.tile]} straight after that claim"
    return rules.why_not_call(position, seat, move.tile) if move.calling else None


def _why_not_replace(
    position: Position, seat: Seat, move: mv.DeclareBonus | mv.ConcealedKong | mv.AddToPung
) -> str | None:
    """The moves that bring a replacement tile."""
    holding, options = position.holdings[seat], position.options
    if position.source is DISCARD and not options.declare_after_claim:
        to_claimed_pung = isinstance(move, mv.AddToPung) and move.tile == holding.melds[-1].tile
        if not (to_claimed_pung and options.add_to_claimed_pung):
            return "After claiming a tile you must discard before you declare anything else"
    code = CODES[move.tile]
    if isinstance(move, mv.DeclareBonus):
        if move.tile not in BONUS:
            return f"{code} is not a flower or a season"
        return position.rules.why_not_bonus(position)
    if isinstance(move, mv.ConcealedKong):
        if holding.counts[move.tile] != 4:
            return f"You do not hold four of {code}"
    elif Meld(Shape.PUNG, move.tile, exposed=True) not in holding.melds:
        return f"You have no exposed pung of {code}"
    return position.rules.why_not_kong(position, seat, move.tile)


def _why_not_answer(position: Position, seat: Seat, move: Move) -> str | None:
    if seat == position.supplier:
        return "The others have yet to answer your tile"
    if isinstance(move, mv.Pass):
        return None if may_pass(position, seat) else "You have already answered"
    if not isinstance(move, mv.Claim):
        return "Claim the tile or pass"
    if isinstance(position.answers[seat], mv.Claim):
        return "You have already claimed, and a claim is final"
    assert position.offer is not None
    if isinstance(move, mv.MahJong):
        return _why_not_win(position, seat)
    if position.source is ROBBED:
        return "A kong can be robbed only for mah-jong"
    if position.holdings[seat].calling:
        return f"After {position.rules.call} you can claim only mah-jong"
    if isinstance(move, mv.Chow) and seat != (position.supplier + 1) % 4:
        return "Only the next player can claim a chow"
    return _why_not_take(position, seat, move)


def _why_not_win(position: Position, seat: Seat) -> str | None:
    holding, rules, tile = position.holdings[seat], position.rules, _winning_offer(position)
    complete = can_go_out(position, seat, tile)
    if complete or len(holding.bonus) >= _LEAST_BONUS_WIN:
        win = position.win_for(seat, holding.last_drawn)
        if rules.bonus_win(position, win):
            return None
    if not complete:
        if tile == HIDDEN:
            return "Your hand is not complete"
        return f"{CODES[tile]} does not complete your hand"
    kong = Meld(Shape.KONG, tile)
    if (
        position.robbing
        and kong in position.holdings[position.supplier].melds
        and not is_thirteen_wonders(with_tile(holding.counts, tile))
    ):
        return "A concealed kong can be robbed only for Thirteen Unique Wonders"
    return rules.why_not_win(position, win) or shortfall(position, seat)


def _why_not_take(position: Position, seat: Seat, move: Move) -> str | None:
    """Putting the offered tile into a meld; for a winner, one that leaves a complete hand."""
    assert position.offer is not None
    holding, code = position.holdings[seat], CODES[position.offer]
    any_place = isinstance(move, mv.Chow) and move.place is Place.ANY
    ways = [take_with(holding.counts, position.offer, m) for m in (_CHOWS if any_place else [move])]
    if not any(ways):
        return (
            f"You do not hold the tiles for that {TAKEN_SHAPES[move.__class__].value} with {code}"
        )
    rules, possible = position.rules, list(filter(None, ways))
    if position.phase is DECLARING:
        if any(
            rules.is_complete(rest, [*holding.melds, meld], position.options)
            for meld, rest in possible
        ):
            return None
        return "The rest of your hand would not be complete"
    shape = possible[0][0].shape
    if (
        rules.swap_ban
        and shape is not Shape.KONG
        and all(set(list_tiles(rest)) <= swaps(meld, position.offer) for meld, rest in possible)
    ):
        return "That claim would leave you no tile that you may discard"
    return rules.why_not_take(position, seat, shape)


def _why_not_declare(position: Position, seat: Seat, move: Move) -> str | None:
    if position.rules.automatic:
        return "The hand is over"
    holding, is_winner = position.holdings[seat], seat == position.turn
    if is_winner and position.offer is not None:
        if isinstance(move, mv.Chow | mv.Pung | mv.Pair):
            return _why_not_take(position, seat, move)
        if not isinstance(move, mv.Wonders):
            return "First say how you use the winning tile"
        wonders = is_thirteen_wonders(with_tile(holding.counts, position.offer))
        return None if wonders else _NO_WONDERS
    if isinstance(move, mv.ShowTiles):
        if is_winner:
            return "The winner declares every tile in a set or a pair"
        return "You have already shown your tiles" if holding.shown else None
    if isinstance(move, mv.FormWonders):
        return None if is_winner and is_thirteen_wonders(holding.counts) else _NO_WONDERS
    if not isinstance(move, mv.FormChow | mv.FormPung | mv.FormPair):
        return "The hand is over: declare your concealed sets"
    meld = Meld(FORMED_SHAPES[move.__class__], move.tile)
    possible = starts_chow(move.tile) if meld.shape is Shape.CHOW else move.tile != HIDDEN
    if not possible or (rest := without(holding.counts, meld.tiles)) is None:
        return f"You do not hold that {meld.shape.value}"
    if is_winner and not position.rules.is_complete(rest, [*holding.melds, meld], position.options):
        return "The rest of your hand would not be complete"
    return None
