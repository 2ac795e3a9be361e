"""MJPF's five rule sets: their tiles, and the hands that a seed deals in each."""

from attrs import frozen

from mjserver.records.documents.fields import BONUS_TILES, Envelope, Ruleset
from mjserver.records.errors import RecordError
from mjserver.rules.options import Options
from mjserver.rules.seeds import shuffled
from mjserver.rules.wall import FULL_SIZE, PLAIN_SIZE, kind_of
from protocol.tiles import BONUS, Tile

DEAD_WALL = 14
_SUIT_TILES = 108


@frozen
class TileSet:
    honours: bool
    bonus: bool
    hand_size: int = 13
    seats: int = 4

    @property
    def ids(self) -> list[int]:
        playing = range(PLAIN_SIZE if self.honours else _SUIT_TILES)
        return [*playing, *(range(PLAIN_SIZE, FULL_SIZE) if self.bonus else ())]

    def why_not_classical(self) -> str | None:
        if not self.honours:
            return "is taken to have no winds or dragons"
        if self.hand_size != 13:
            return f"has hands of {self.hand_size} tiles"
        return None if self.seats == 4 else f"has {self.seats} seats"


_SETS: dict[str, TileSet] = {
    "simplified": TileSet(honours=False, bonus=False),
    "hongkong": TileSet(honours=True, bonus=True),
    "riichi-lite": TileSet(honours=True, bonus=False),
    "mcr": TileSet(honours=True, bonus=True),
    "taiwanese16": TileSet(honours=True, bonus=True, hand_size=16),
}
_BY_SIZE = {
    _SUIT_TILES: (False, False),
    _SUIT_TILES + len(BONUS): (False, True),
    PLAIN_SIZE: (True, False),
    FULL_SIZE: (True, True),
}
SIZES = tuple(_BY_SIZE)


def is_known(ruleset: str) -> bool:
    return ruleset in _SETS


def usual_ruleset(options: Options) -> Ruleset:
    """MJPF has no id for Chinese Classical, so we name a set with the same tiles."""
    return "hongkong" if options.flowers else "riichi-lite"


def ruleset_tiles(ruleset: str) -> TileSet:
    if ruleset not in _SETS:
        raise RecordError(f"the rule set must be one of {', '.join(_SETS)}")
    return _SETS[ruleset]


def tile_set(envelope: Envelope, size: int | None = None) -> TileSet:
    """The tiles that a document is taken to have, unless the user knows their number."""
    usual = _SETS.get(envelope.game.ruleset, TileSet(honours=True, bonus=False))
    bonus = usual.bonus or BONUS_TILES in (*envelope.requires, *envelope.uses)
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
