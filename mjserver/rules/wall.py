"""Walls: the order of the tiles, and which wall each hand of a game gets."""

from collections import Counter
from collections.abc import Sequence
from typing import Self

from attrs import evolve, frozen

from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.seeds import hand_seed, shuffled
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from protocol.tiles import BONUS, CODES, FIRST_FLOWER, HIDDEN, Tile

_SUIT_SIZE = 108
PLAIN_SIZE = 136
FULL_SIZE = 144
DEALT = 53
"""In Chinese Classical, whose deal includes East's fourteenth tile."""

# Which seat gets each tile of the deal.
SINGLY = bytes([0, 1, 2, 3] * 13 + [0])
BY_FOURS = bytes([seat for seat in range(4) for _ in range(4)] * 3 + [0, 1, 2, 3, 0])

_WRONG_DEAL = "a deal gives East 14 tiles and the others 13"
_KINDS = bytes([*(n // 4 for n in range(PLAIN_SIZE)), *BONUS]).ljust(256, bytes([HIDDEN]))


class WallError(ValueError):
    """These tiles are not a wall, or not one for these options."""


def kind_of(tile_id: int) -> Tile:
    """The kind of the tile with this MJPF id."""
    return _KINDS[tile_id]


def tile_ids(honours: bool, bonus: bool) -> list[int]:
    """The MJPF ids of a whole set of tiles."""
    playing = range(PLAIN_SIZE if honours else _SUIT_SIZE)
    return [*playing, *(range(PLAIN_SIZE, FULL_SIZE) if bonus else ())]


def wall_size(options: Options) -> int:
    playing = PLAIN_SIZE if rule_set(options.rules).honours else _SUIT_SIZE
    return playing + len(BONUS) * options.flowers


def dealt_singly(rules: RuleSet) -> bytes:
    """Which seat gets each tile when MJPF deals for these rules."""
    return bytes([0, 1, 2, 3] * rules.hand_size) if rules.automatic else SINGLY


_WHOLE_SETS = {
    len(ids): ids for h in (False, True) for b in (False, True) if (ids := tile_ids(h, b))
}
_DEALS = [sorted(dealt_singly(rules)) for rules in RULE_SETS.values()]


def is_deal(deal: bytes) -> bool:
    """Whether these seats get as many tiles each as some rule set deals them."""
    return sorted(deal) in _DEALS


@frozen
class Wall:
    """Every tile in drawing order, by MJPF id."""

    ids: bytes
    deal: bytes = BY_FOURS
    seed: int | None = None

    @property
    def tiles(self) -> bytes:
        return self.ids.translate(_KINDS)

    @classmethod
    def from_seed(cls, seed: int, options: Options) -> Self:
        rules = rule_set(options.rules)
        ids = shuffled(tile_ids(rules.honours, options.flowers), seed)
        if not rules.automatic and options.flowers_loose and ids[DEALT - 1] >= PLAIN_SIZE:
            ids = _east_replaces_first(ids)
        return cls(bytes(ids), dealt_singly(rules), seed)

    @classmethod
    def from_tiles(cls, tiles: Sequence[Tile], deal: bytes = BY_FOURS) -> Self:
        """A wall with no seed. Raises `WallError` unless the tiles are a whole set."""
        used: Counter[Tile] = Counter()
        ids = []
        for tile in tiles:
            copies = 4 if tile < FIRST_FLOWER else int(tile in BONUS)
            if used[tile] == copies:
                raise WallError(f"a set has {copies} of {CODES[tile]}, and this wall has more")
            ids.append(_KINDS.index(tile) + used[tile])
            used[tile] += 1
        if len(ids) not in _WHOLE_SETS:
            sizes = f"{PLAIN_SIZE} or {FULL_SIZE} tiles, not {len(ids)}"
            raise WallError(f"a wall has {sizes} (or 28 fewer with no honours)")
        if strays := set(ids).difference(_WHOLE_SETS[len(ids)]):
            kinds = "flowers or seasons" if min(strays) >= PLAIN_SIZE else "winds or dragons"
            raise WallError(f"a wall of {len(ids)} tiles has no {kinds}")
        if not is_deal(deal):
            raise WallError(_WRONG_DEAL)
        return cls(bytes(ids), deal)

    def suited_to(self, options: Options) -> Self:
        """This wall as these rules deal it. Raises `WallError` if it has other tiles."""
        rules = rule_set(options.rules)
        if len(self.ids) != wall_size(options):
            raise WallError(
                f"the wall has {len(self.ids)} tiles, and with Flowers "
                f"{'on' if options.flowers else 'off'} it needs {wall_size(options)}"
            )
        if rules.automatic:
            return evolve(self, deal=dealt_singly(rules))
        if len(self.deal) != DEALT:
            raise WallError(_WRONG_DEAL)
        return self


def _east_replaces_first(ids: list[int]) -> list[int]:
    """Bring forward the loose tiles that replace East's fourteenth tile.

    MJPF replaces it after every seat's dealt bonus tiles, while our East declares it first.
    """
    loose = ids[::-1]
    dealt = ids[: DEALT - 1]
    ends = [0]
    for held in (*(dealt[seat::4] for seat in range(4)), [ids[DEALT - 1]]):
        owed, end = sum(tile_id >= PLAIN_SIZE for tile_id in held), ends[-1]
        while owed:
            owed -= loose[end] < PLAIN_SIZE
            end += 1
        ends.append(end)
    east, others, last = ends[1], ends[4], ends[5]
    return (loose[:east] + loose[others:last] + loose[east:others] + loose[last:])[::-1]


@frozen
class Schedule:
    """Where a game's walls come from. With nothing set, each hand has a fresh secret seed."""

    seed: int | None = None
    is_match: bool = False
    """Whether the first hand's seed is derived like the rest, and is not `seed` itself."""
    wall: Wall | None = None
    """The same wall for every hand."""

    @property
    def is_secret(self) -> bool:
        return self.seed is None and self.wall is None

    def seed_for(self, number: int) -> int | None:
        """The seed of hand `number`, counting from 0, if it is fixed in advance."""
        if self.seed is None or self.wall is not None:
            return None
        return hand_seed(self.seed, number) if number or self.is_match else self.seed

    def wall_for(self, number: int, options: Options) -> Wall | None:
        """The wall of hand `number`, if it is fixed in advance."""
        seed = self.seed_for(number)
        return self.wall if seed is None else Wall.from_seed(seed, options)
