"""Positions set up in a line or two, and played in a rule book's words.

    table = stage("West discards 5B", south="[RD RD RD] (9999C) [1F] 55B", live=3, NoLimit=1)
    table.play("South claims pung; the rest pass")

Square brackets hold an exposed set or declared bonus tiles, and round ones a concealed kong.
``[8888D+]`` is an annexed kong. Hands are filled up with odd tiles of kinds not mentioned.
Capitalised keywords are game options.
"""

import io
import pickle
import re
from collections import Counter
from functools import partial

import pytest
from attrs import evolve

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.hand import Hand
from mjserver.rules.legality import legal_moves
from mjserver.rules.melds import Meld, Shape
from mjserver.rules.options import Options
from mjserver.rules.position import Position
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.sets.classical.scoring import declared_hand, score_hand
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.shapes import count_tiles
from mjserver.rules.standing import Standing
from mjserver.rules.wall import BY_FOURS, Schedule, Wall
from mjserver.rules.words import describe
from mjserver.wire.versions import at_protocol
from protocol.tiles import BONUS, FIRST_WIND, PLAYING, TILE_BY_CODE, WIND_NAMES, Place, parse_tiles

EAST, SOUTH, WEST, NORTH = range(4)

_PHRASES = {
    "discards": mv.Discard,
    "calls with": lambda tile: mv.Discard(tile, calling=True),
    "declares": mv.DeclareBonus,
    "kongs": mv.ConcealedKong,
    "adds": mv.AddToPung,
    "finishes": mv.FinishOpening,
    "passes": mv.Pass,
    "times out": lambda: mv.Pass(timed_out=True),
    "goes out": mv.MahJong,
    "claims mah-jong": mv.MahJong,
    "claims kong": mv.Kong,
    "claims pung": mv.Pung,
    "claims chow": mv.Chow,
    "takes pung": mv.Pung,
    "takes chow": mv.Chow,
    "takes pair": mv.Pair,
    "takes wonders": mv.Wonders,
    "forms chow": mv.FormChow,
    "forms pung": mv.FormPung,
    "forms pair": mv.FormPair,
    "forms wonders": mv.FormWonders,
    "shows": mv.ShowTiles,
    "swaps": mv.SwapTile,
    "sets": mv.SetOption,
    "leaves": mv.Abandon,
}
_WORDS = TILE_BY_CODE | {place.value: place for place in Place}
_OPTIONS = {}
_GROUP = re.compile(r"([\[(])(.*?)(\+?)[\])]")


def read(sentence):
    """The seat and move of, say, "South claims chow Lower"."""
    name, rest = sentence.strip().split(" ", 1)
    phrase = next(phrase for phrase in _PHRASES if rest.startswith(phrase))
    words = rest.removeprefix(phrase).split()
    values = [int(word) if word.lstrip("-").isdigit() else _WORDS.get(word, word) for word in words]
    return WIND_NAMES.index(name), _PHRASES[phrase](*values)


def snapshot(game):
    """Everything that a move could change."""
    state = [game.options, game.standing, game.over, len(game.history)]
    if game.hand:
        state += [game.hand.moves, *(getattr(game.hand.position, s) for s in Position.__slots__)]
    return repr(state)


class _HandPickler(pickle.Pickler):
    """Leaves out the options, which never change and are slow to copy."""

    def reducer_override(self, value):
        if not isinstance(value, Options):
            return NotImplemented
        _OPTIONS[id(value)] = value
        return _options_with_id, (id(value),)


def _options_with_id(key):
    return _OPTIONS[key]


def copier(hand):
    """A function that makes copies of the hand as it is now."""
    _HandPickler(data := io.BytesIO()).dump(hand)
    return partial(pickle.loads, data.getvalue())


class Table:
    def __init__(self, game):
        self.game, self.position, self.events = game, game.hand.position, []

    def play(self, sentences):
        """Make the moves. Returns what follows from the last sentence, in words."""
        for sentence in sentences.split(";"):
            if sentence.strip() in ("all pass", "the rest pass"):
                moves = [(seat, mv.Pass()) for seat in self.position.awaited()]
            elif sentence.strip() == "all finish":
                moves = [(seat, mv.FinishOpening()) for seat in range(self.position.turn, 4)]
            else:
                moves = [read(sentence)]
            events = [event for move in moves for event in self.game.play(*move)]
            self.events += events
            if len(moves) > 1 or sentence.endswith("pass"):
                events = events[len(moves) :]
        return [describe(event, self.position.rules.call) for event in events]

    def refuses(self, sentence, reason):
        before = snapshot(self.game)
        with pytest.raises(mv.IllegalMove, match=reason):
            self.game.play(*read(sentence))
        assert snapshot(self.game) == before, "a refused move changed the game"

    def offers(self, sentences):
        """Whether these are exactly the legal moves of the seat that they name."""
        moves = [read(sentence) for sentence in sentences.split(";")]
        return Counter(legal_moves(self.position, moves[0][0])) == Counter(m for _, m in moves)

    def declare(self):
        """Everybody declares as well as they can, the winner first. Returns the settlement."""
        winner = self.position.win.seat
        for seat in (*range(winner, 4), *range(winner)):
            for move in best_declaration(self.position, seat):
                self.events += self.game.play(seat, move)
        return self.position.changes

    def score(self, seat):
        return score_hand(declared_hand(self.position, seat))

    def items(self, seat):
        return [award.name for award in self.score(seat).awards]

    def tiles(self, seat):
        return self.position.holdings[seat].tiles


def _read_hand(text):
    melds, bonus = [], []
    for bracket, inside, plus in _GROUP.findall(text):
        tiles = parse_tiles(inside)
        if tiles[0] in BONUS:
            bonus += tiles
        else:
            alike = Shape.KONG if len(tiles) == 4 else Shape.PUNG
            shape = alike if tiles[0] == tiles[1] else Shape.CHOW
            melds.append(Meld(shape, tiles[0], exposed=bracket == "[", annexed=bool(plus)))
    return list(parse_tiles(_GROUP.sub("", text))), melds, bonus


def _spare_tiles(named, options):
    """The rest of the set, a copy of each kind at a time, with the kinds not named first."""
    used = Counter(named)
    assert max(used.values(), default=0) <= 4, "the position has five of a kind"
    playing = PLAYING if rule_set(options.rules).honours else range(FIRST_WIND)
    kinds = sorted(playing, key=lambda tile: tile * 5 % len(PLAYING))
    spare = [tile for copy in range(4) for tile in kinds if copy + used[tile] < 4]
    bonus = [tile for tile in BONUS if options.flowers and not used[tile]]
    return sorted(spare, key=used.__contains__), bonus


def _fill(tiles, size, spare):
    while len(tiles) < size:
        tiles.append(spare.pop(next((i for i, t in enumerate(spare) if t not in tiles), 0)))


def _start(options, standing, wall):
    game = Game(options, Schedule(wall=Wall.from_tiles(wall)), standing)
    game.deal()
    return Table(game)


def dealt(east="", south="", west="", north="", *, then="", loose="", protocol=1111, **options):
    """A hand at its opening. `then` is the front of the live wall, and `loose` the back."""
    options = at_protocol(Options(), protocol).changed(options)
    hands = [list(parse_tiles(text)) for text in (east, south, west, north)]
    then, loose = parse_tiles(then), parse_tiles(loose)
    spare, bonus = _spare_tiles([*(t for hand in hands for t in hand), *then, *loose], options)
    for seat, hand in enumerate(hands):
        _fill(hand, BY_FOURS.count(seat), spare)
    deal = [hands[seat].pop(0) for seat in BY_FOURS]
    return _start(options, Standing(), [*deal, *then, *spare[4:], *bonus, *spare[:4], *loose[::-1]])


def stage(
    latest,
    *,
    east="",
    south="",
    west="",
    north="",
    then="",
    loose="",
    discarded="",
    live=40,
    standing=None,
    rules="classical",
    protocol=1111,
    bonus_scores=True,
    **options,
):
    """A hand in play, just after "West draws 5B", "West draws loose 5B" or "West discards 5B".

    `live` tiles are left, of which `then` are the first. `discarded` lie on the table.
    """
    options = at_protocol(
        evolve(rule_set(rules).options, bonus_scores=bonus_scores), protocol
    ).changed(options)
    standing, size = standing or Standing(), rule_set(rules).hand_size
    name, *verb, code = latest.split()
    drew = ev.Drew(WIND_NAMES.index(name), TILE_BY_CODE[code], "loose" in verb)
    hands = [_read_hand(text) for text in (east, south, west, north)]
    then, loose, discarded = (list(parse_tiles(text)) for text in (then, loose, discarded))
    (loose if drew.loose else then).insert(0, drew.tile)
    face_up = [t for _, melds, bonus in hands for m in melds for t in m.tiles] + discarded
    face_up += [tile for _, _, bonus in hands for tile in bonus]
    named = [*face_up, *then, *loose, *(tile for held, _, _ in hands for tile in held)]
    spare, unused_bonus = _spare_tiles(named, options)
    for held, melds, _ in hands:
        _fill(held, size - 3 * len(melds), spare)
        assert len(held) + 3 * len(melds) == size, "a hand has too many tiles"

    # Spare tiles stand for whatever has left the wall and plays no part.
    gone = [*face_up, *unused_bonus, *(tile for held, _, _ in hands for tile in held)]
    drawn = Position(options, standing).live_tiles - live - (not drew.loose)
    assert len(gone) <= drawn, "too many tiles are out for so long a live wall"
    while len(gone) < drawn:
        gone.append(spare.pop())
    wall = Wall.from_tiles([*gone, *then, *spare, *loose[::-1]])
    table = Table(Game(options, Schedule(wall=wall), standing, hand=Hand(options, standing, wall)))
    position = table.position
    for tile in gone:
        position.apply(ev.Drew(EAST, tile))
    for seat in range(4):
        position.apply(ev.OpeningFinished(seat))
    for holding, (held, melds, bonus) in zip(position.holdings, hands, strict=True):
        holding.counts, holding.melds, holding.bonus = count_tiles(held), melds, bonus
        holding.has_discarded = True
    position.seen, position.discarded = count_tiles(face_up), count_tiles(discarded)
    position.discard_count = position.serial = 20
    position.apply(drew)
    if verb == ["discards"]:
        table.play(latest)
    return table


def won(hand, how, **setting):
    """The table once South has won and all have declared.

    `how` is "draws 5B", "draws loose 5B", "claims 5B" (from West) or "robs 5B" (likewise).
    """
    verb, code = how.rsplit(" ", 1)
    if verb == "claims":
        table = stage(f"West discards {code}", south=hand, **setting)
    elif verb == "robs":
        table = stage(f"West draws {code}", south=hand, west=f"[{code} {code} {code}]", **setting)
        table.play(f"West adds {code}")
    else:
        table = stage(f"South {how}", south=hand, **setting)
    table.play("South goes out" if "draws" in how else "South claims mah-jong; the rest pass")
    if not table.position.rules.automatic:
        table.declare()
    return table


READY = "[123B] 456B 789C 23D 55C"
"""Waits for 1D or 4D, and is worth 40 on a discard: going out, doubled as a No score hand."""
CLOSED = "123B 456B 789C 23D 55C"
MAJORS_ONCE = "19B 19C 19D EW SW WW NW RD GD WD"
SIX_PAIRS = "1133B 2244C 66D WW WW 8D"
