"""What four people would enter on the pad for a hand that the referee has played."""

import random

from mjserver.rules.melds import Shape
from mjserver.rules.position import Phase
from mjserver.rules.ruleset import waiting_tiles
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.win import Source
from protocol.tiles import BONUS, CODES
from tests.support.games import choose_move, new_game

NAMES = ["Ann", "Ben", "Cy", "Di"]


def played_round(seed, rules, **options):
    """Every hand is declared for its best score, as the pad takes it to be."""
    game, rng = new_game(seed, rules, NumRounds=1, **options), random.Random(seed)
    while not game.over:
        if not game.hand:
            game.deal()
            continue
        position = game.hand.position
        seat = position.awaited()[0]
        best = best_declaration(position, seat) if position.phase is Phase.DECLARING else []
        game.play(seat, best[0] if best else choose_move(position, seat, rng, whim=0))
    return game


def entry_for(record, *, by_tiles=True):
    """With `by_tiles` off, only the scores are given."""
    at_win, gone = None, []
    for hand, _ in record.replay():
        if hand.position.wins and not at_win:
            at_win = [_tiles_at_win(hand.position, seat) for seat in range(4)]
            gone = ["gone"] * _other_waits_are_gone(hand.position)
    end = hand.position
    standing, win = end.standing, end.win
    settlement = end.rules.settle(end)
    by_seat = []
    for seat, holding in enumerate(end.holdings):
        own = next((each for each in end.wins if each.seat == seat), None)
        marks = [*_marks(own, holding), *gone] if own else []
        marks += ["riichi"] * any(p.payer == seat and p.payee is None for p in settlement.payments)
        marks += ["ready"] * (not win and holding.shown)
        marks += ["liable"] * (settlement.cannon == seat)
        player = {"marks": " ".join(marks)}
        if win and by_tiles:
            player |= {"tiles": at_win[seat], "winning": CODES[own.tile] if own else ""}
        elif win:
            player["score"] = holding.score
        by_seat.append(player)
    entry = {"players": [by_seat[standing.seat_of(player)] for player in range(4)], "winner": None}
    if win:
        giver = win.seat if win.supplier is None else win.supplier
        entry["winner"], entry["supplier"] = map(standing.player_at, (win.seat, giver))
        entry["all_won"] = len(end.wins) > 1
    return entry


def _tiles_at_win(position, seat):
    holding = position.holdings[seat]
    win = next((each for each in position.wins if each.seat == seat), None)
    if not win and position.rules.automatic:
        return ""
    words = [f"{_kind(meld)}:{CODES[meld.tile]}" for meld in holding.melds]
    # A loser scores no bonus tile that is still in hand.
    tiles = [*holding.bonus, *(tile for tile in holding.tiles if tile not in BONUS)]
    if win and len(holding.tiles) + 3 * len(holding.melds) == position.rules.hand_size:
        tiles.append(win.tile)
    words += [f"tile:{CODES[tile]}" for tile in tiles]
    return " ".join(words + [f"indicator:{CODES[tile]}" for tile in position.indicators])


def _other_waits_are_gone(position):
    win, holding = position.win, position.holdings[position.win.seat]
    waits = position.rules.waits(waiting_tiles(holding, win), holding.melds, position.options)
    others = set(waits) - {win.tile}
    return bool(others) and others <= win.exhausted


def _kind(meld):
    if meld.annexed:
        return "added-kong"
    return "claimed-" * meld.exposed + meld.shape.value


def _marks(win, holding):
    loose = win.source is Source.LOOSE
    kong = any(meld.shape is Shape.KONG for meld in holding.melds)
    true = {
        "loose": loose,
        "after_flower": loose and kong and not win.kong_run,
        "kong_on_kong": win.kong_run == 2,
        "robbed": win.source is Source.ROBBED,
        "last_tile": win.wall_empty,
        "fourth": win.fourth,
        "first_turn": win.first_turn,
        "first_discard": win.source is Source.DISCARD and win.discards == 1,
        "original_call": win.called,
        "double_riichi": win.called and holding.called_first_turn,
    }
    return [name for name in true if true[name]]
