"""Declared sets and pairs."""

from enum import Enum
from functools import cache

from attrs import frozen

from protocol.tiles import FIRST_WIND, MAJORS, Place, Tile, format_tiles

PLACES = (Place.LOWER, Place.MIDDLE, Place.UPPER)


class Shape(Enum):
    CHOW = "chow"
    PUNG = "pung"
    KONG = "kong"
    PAIR = "pair"
    WONDERS = "wonders"
    KNITTED = "knitted"
    """1-4-7, 2-5-8 or 3-6-9 of a suit."""
    SINGLE = "single"


@frozen
class Meld:
    """A set or a pair. `tile` is a chow's lowest, or the doubled one of the Thirteen Wonders."""

    shape: Shape
    tile: Tile
    exposed: bool = False
    annexed: bool = False
    """A kong made by adding to an exposed pung."""

    @property
    def tiles(self) -> tuple[Tile, ...]:
        match self.shape:
            case Shape.CHOW:
                return (self.tile, self.tile + 1, self.tile + 2)
            case Shape.PUNG:
                return (self.tile,) * 3
            case Shape.KONG:
                return (self.tile,) * 4
            case Shape.PAIR:
                return (self.tile,) * 2
            case Shape.WONDERS:
                return tuple(sorted([*MAJORS, self.tile]))
            case Shape.KNITTED:
                return (self.tile, self.tile + 3, self.tile + 6)
            case Shape.SINGLE:
                return (self.tile,)

    @property
    def is_pung_or_kong(self) -> bool:
        return self.shape is Shape.PUNG or self.shape is Shape.KONG

    def __str__(self) -> str:
        return format_tiles(self.tiles)


def starts_chow(tile: Tile) -> bool:
    return tile < FIRST_WIND and tile % 9 <= 6


@cache
def claimed_meld(shape: Shape, tile: Tile, place: Place | None = None) -> Meld | None:
    """The exposed meld that takes in `tile`; None if no chow has it in that place."""
    if place is None:
        return Meld(shape, tile, exposed=True)
    offset = PLACES.index(place)
    if tile % 9 < offset or not starts_chow(tile - offset):
        return None
    return Meld(Shape.CHOW, tile - offset, exposed=True)
