"""Our `riichi-lite` referee against majiang-core 1.4.1, over whole games.

Both get the same walls and moves. The legal moves must agree at every decision, and the totals,
counters, deposits and dealer after every hand. It needs Node.js, and npm to fetch the package.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import zip_longest
from pathlib import Path

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.legality import can_go_out, legal_moves, why_not
from mjserver.rules.melds import Shape, claimed_meld
from mjserver.rules.moves import others
from mjserver.rules.position import Phase
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import without
from mjserver.rules.wall import Wall
from protocol.tiles import FIRST_WIND, HIDDEN, PLAYING

PACKAGE, VERSION = "@kobalab/majiang-core", "1.4.1"
RULES = rule_set("riichi-lite")
OPTIONS = RULES.options.changed({"DeadWall": 14})
NAMES = [f"{suit}{n}" for suit in "mps" for n in range(1, 10)] + [f"z{n}" for n in "1234765"]
DEALT = 4 * RULES.hand_size

REFUSALS = {
    "you have discarded": "furiten by a discard",
    "since your last discard": "furiten by a passed tile",
    "since riichi": "furiten after riichi",
    "needs a yaku": "win refused for no yaku",
    "leave your waits": "kong refused after riichi",
    "only four kongs": "fifth kong refused",
    "straight after that claim": "discard refused by the swap ban",
    "Riichi needs 4": "riichi refused near the wall's end",
}
"""Words of our reason for refusing a move, and what we count it as."""


def random_wall(rng):
    """Three walls in four have like tiles close together, which makes for kongs and big hands."""
    clumping = rng.choice((0, 0.5, 2, 6))
    width = rng.choice((1, 3, 9))
    offsets = [rng.random() * clumping for _ in PLAYING]
    tiles = sorted([*PLAYING] * 4, key=lambda tile: rng.random() + offsets[tile // width])
    return Wall.from_tiles(tiles)


def their_order(wall):
    """majiang-core deals each seat all its tiles at once."""
    tiles = wall.tiles
    dealt = [tile for seat in range(4) for tile in tiles[seat:DEALT:4]]
    return [NAMES[tile] for tile in (*dealt, *tiles[DEALT:])]


def name_of(move, offer):
    match move:
        case mv.Discard():
            return f"{'riichi' if move.calling else 'discard'} {NAMES[move.tile]}"
        case mv.ConcealedKong() | mv.AddToPung():
            return f"kong {NAMES[move.tile]}"
        case mv.Kong() | mv.Pung():
            return f"{type(move).__name__.lower()} {NAMES[offer]}"
        case mv.Chow():
            return f"chow {NAMES[claimed_meld(Shape.CHOW, offer, move.place).tile]}"
    return {mv.MahJong: "win", mv.Pass: "pass"}[type(move)]


def usefulness(counts, tile):
    near = [t for t in range(tile - 2, tile + 3) if tile < FIRST_WIND and t // 9 == tile // 9]
    return 3 * counts[tile] + sum(3 - abs(t - tile) for t in near if t != tile and counts[t])


def waits_without(holding, tile):
    return RULES.waits(without(holding.counts, [tile]), holding.melds, OPTIONS)


def fourth_tiles(holding):
    """Those that the seat could add to its pungs."""
    return {m.tile for m in holding.melds if m.shape is Shape.PUNG and holding.counts[m.tile]}


def choose(position, seat, moves, rng, claims):
    """A player who sees all hands, and uses that to bring about rare turns, not to win.

    It lets some wins pass, saves a fourth tile until it can be robbed, and waits for the fourth
    tiles of others. `claims` is the chance that it takes a pung or a chow.
    """
    holding = position.holdings[seat]

    def chance(move):
        match move:
            case mv.MahJong():
                return 0.5
            case mv.AddToPung():
                robbers = (can_go_out(position, other, move.tile) for other in others(seat))
                return 1 if any(robbers) else 0.1
            case mv.Pung() if holding.counts[position.offer] == 3:
                return 0.7
            case mv.Kong() | mv.ConcealedKong():
                return 0.4
            case mv.Pung() | mv.Chow():
                return claims
            case mv.Discard(calling=True):
                return 0.4
        return 0

    if wanted := [move for move in moves if rng.random() < chance(move)]:
        return wanted[0]
    if position.phase is Phase.CLAIMS:
        return mv.Pass()
    saved = {tile for other in others(seat) for tile in fourth_tiles(position.holdings[other])}
    hoped = [count + 2 * (tile in saved) for tile, count in enumerate(holding.counts)]

    def loss(move):
        waits = waits_without(holding, move.tile)
        kept = move.tile in fourth_tiles(holding)
        return kept, saved.isdisjoint(waits), not waits, usefulness(hoped, move.tile), rng.random()

    return min((m for m in moves if isinstance(m, mv.Discard) and not m.calling), key=loss)


def refusals(position, seat):
    """The rare bans that are in force at this decision."""
    holding, tried = position.holdings[seat], [mv.MahJong(), mv.Kong()]
    if position.phase is Phase.TURN:
        tried += [mv.ConcealedKong(tile) for tile in holding.tiles if holding.counts[tile] == 4]
        tried += map(mv.Discard, set(holding.tiles))
        if position.live_tiles < 4:
            tiles = [tile for tile in set(holding.tiles) if waits_without(holding, tile)]
            tried += [mv.Discard(tile, calling=True) for tile in tiles]
    reasons = " ".join(why_not(position, seat, move) or "" for move in tried)
    return [name for words, name in REFUSALS.items() if words in reasons]


def happenings(position, events):
    """What a finished hand had that is worth counting."""
    for event in events:
        match event:
            case ev.Discarded(calling=True):
                yield "riichi"
            case ev.KongDeclared():
                yield "added kong" if event.annexed else "concealed kong"
                yield from ["kong after riichi"] * position.holdings[event.seat].calling
            case ev.Took(shape=Shape.KONG):
                yield "claimed kong"
            case ev.WentOut():
                yield "robbed kong" if event.robbed else "ron" if event.tile == HIDDEN else "tsumo"
    if win := position.win:
        yield from ["win with counters"] * bool(position.standing.counters)
        yield from ["win with earlier deposits"] * bool(position.standing.deposits)
        yield from ["win claimed by several"] * (
            win.supplier is not None and position.answers.count(mv.MahJong()) > 1
        )
        yield from ["yakuman"] * (RULES.score_of(position, win.seat).awards[0].unit == "yakuman")
    else:
        yield f"exhaustive draw, {sum(h.shown for h in position.holdings)} ready"
        yield from ["last deposits to the leader"] * (sum(position.changes) > 0)


def play_hand(game, rng, seen):
    """Returns what majiang-core is to play, and what it should report."""
    wall, made, report = random_wall(rng), [], []
    events, position = [*game.deal(wall)], game.hand.position
    claims = [rng.choice((0, 0, 0.3, 0.9)) for _ in range(4)]
    while game.hand:
        seat, offer = position.awaited()[0], position.offer
        moves = legal_moves(position, seat)
        report.append({"seat": seat, "legal": sorted(name_of(move, offer) for move in moves)})
        seen.update(refusals(position, seat))
        move = choose(position, seat, moves, rng, claims[seat])
        made.append(name_of(move, offer))
        events += game.play(seat, move)
    seen.update(happenings(position, events))
    after = game.standing
    figures = {name: getattr(after, name) for name in ("counters", "deposits", "dealer")}
    report.append({"totals": list(after.totals), **figures})
    return {"wall": their_order(wall), "moves": made}, report


def ask_majiang_core(games):
    npm, node = shutil.which("npm"), shutil.which("node")
    if not npm or not node:
        sys.exit("This benchmark needs Node.js and npm.")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--silent", "--prefix", folder]
        subprocess.run([npm, "install", *flags, f"{PACKAGE}@{VERSION}"], check=True)
        lines = subprocess.check_output(
            [node, Path(__file__).with_suffix(".js"), Path(folder, "node_modules", PACKAGE)],
            input="\n".join(map(json.dumps, games)),
            encoding="utf-8",
        )
    return map(json.loads, lines.splitlines())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=1000, help="the last game is played out")
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    rng, seen, games, reports = random.Random(flags.seed), Counter(), [], []
    while sum(map(len, games)) < flags.hands:
        game, hands = Game(OPTIONS), []
        while not game.over:
            hands.append(play_hand(game, rng, seen))
        games.append([script for script, _ in hands])
        reports.append([report for _, report in hands])
    agreed = decisions = 0
    for number, (ours, theirs) in enumerate(zip(reports, ask_majiang_core(games), strict=True)):
        for hand, (our, their) in enumerate(zip_longest(ours, theirs, fillvalue=[])):
            if our != their:
                steps = enumerate(zip_longest(our, their))
                step, (one, other) = next((n, pair) for n, pair in steps if pair[0] != pair[1])
                print(f"Game {number}, hand {hand}, step {step}:\n ours   {one}\n theirs {other}")
                break
            agreed, decisions = agreed + 1, decisions + len(our) - 1
    played = sum(map(len, games))
    print(f"{agreed:,} of {played:,} hands agree, in {len(games)} games: {decisions:,} decisions")
    print(*(f"{count:6,} {name}" for name, count in sorted(seen.items())), sep="\n")
    sys.exit(agreed != played)


if __name__ == "__main__":
    main()
