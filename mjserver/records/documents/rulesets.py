"""MJPF's five rule sets: their tiles, and the hands that a seed deals in each."""

from itertools import product
from typing import get_args

from attrs import frozen

from mjserver.records.documents.fields import (
    BONUS_TILES,
    CLASSICAL,
    OUR_PARTS,
    RULES,
    Envelope,
    Ruleset,
)
from mjserver.records.errors import RecordError
from mjserver.rules.dead_wall import MJPF_WALL
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.seeds import shuffled
from mjserver.rules.sets.registry import DEFAULT_RULES, UnknownRules, rule_set
from mjserver.rules.wall import kind_of, tile_ids
from protocol.tiles import BONUS, Tile

DEAD_WALL = MJPF_WALL.size


@frozen
class TileSet:
    honours: bool
    bonus: bool
    hand_size: int = 13
    seats: int = 4

    @property
    def ids(self) -> list[int]:
        return tile_ids(self.honours, self.bonus)

    def suits(self, rules: RuleSet) -> bool:
        return (self.honours, self.hand_size) == (rules.honours, rules.hand_size)


_SETS = {
    name: TileSet(rules.honours, rules.options.flowers, rules.hand_size)
    for name in get_args(Ruleset)
    if (rules := rule_set(name))
}
_BY_SIZE = {len(tile_ids(*kinds)): kinds for kinds in product((False, True), repeat=2)}
SIZES = tuple(_BY_SIZE)


def is_known(ruleset: str) -> bool:
    return ruleset in _SETS


def capability(rules: RuleSet) -> str:
    """The one that announces our part of a document under these rules."""
    return RULES if is_known(rules.id) else CLASSICAL


def our_key(options: Options) -> str:
    """The name of our part of a document with these options."""
    return OUR_PARTS[capability(rule_set(options.rules))]


def usual_ruleset(options: Options) -> str:
    """MJPF has no id for Chinese Classical, so for that we name a set with the same tiles."""
    if is_known(options.rules):
        return options.rules
    return "hongkong" if options.flowers else "riichi-lite"


def ruleset_tiles(ruleset: str) -> TileSet:
    if ruleset not in _SETS:
        raise RecordError(f"the rule set must be one of {', '.join(_SETS)}")
    return _SETS[ruleset]


def rules_of_deal(name: str | None, ruleset: str | None) -> RuleSet:
    """Those with this id. With none, Classical, unless the tiles of `ruleset` do not suit it."""
    if name is None:
        suits = ruleset is None or ruleset_tiles(ruleset).suits(DEFAULT_RULES)
        return DEFAULT_RULES if suits else rule_set(str(ruleset))
    try:
        rules = rule_set(name)
    except UnknownRules as error:
        raise RecordError(str(error)) from None
    if ruleset and rules not in (rules_of_deal(None, ruleset), rule_set(ruleset)):
        raise RecordError(f"the rules {rules.id} are not played with the tiles of {ruleset}")
    return rules


def tile_set(envelope: Envelope, size: int | None = None) -> TileSet:
    """The tiles that a document is taken to have, unless the user knows their number."""
    usual = _SETS.get(envelope.game.ruleset, TileSet(honours=True, bonus=False))
    bonus = usual.bonus or BONUS_TILES in envelope.capabilities
    honours, bonus = _BY_SIZE[size] if size else (usual.honours, bonus)
    tiles = TileSet(honours, bonus, usual.hand_size, envelope.game.seats)
    if tiles.seats * tiles.hand_size >= len(tiles.ids) - DEAD_WALL:
        raise RecordError(f"game.seats: {len(tiles.ids)} tiles are too few for {tiles.seats} seats")
    return tiles


@frozen
class Opening:
    """A wall and its deal, as the specification makes them."""

    ids: list[int]
    dealt: list[list[Tile]]
    replaced: list[list[Tile]]
    """Sorted, once each seat has replaced its bonus tiles."""
    first_draw: Tile
    """What seat 0 then draws, itself replaced if need be."""


def opening(seed: int, tiles: TileSet) -> Opening:
    ids = shuffled(tiles.ids, seed)
    wall = [kind_of(tile_id) for tile_id in ids]
    count = tiles.seats * tiles.hand_size
    dealt = [wall[seat : count : tiles.seats] for seat in range(tiles.seats)]
    live, dead = wall[count:-DEAD_WALL], wall[-DEAD_WALL:]

    def replaced(tile: Tile) -> Tile:
        return replaced(dead.pop()) if tile in BONUS else tile

    hands = [sorted(map(replaced, hand)) for hand in dealt]
    return Opening(ids, dealt, hands, replaced(live[0]))
