"""Tiles as small integers, in MJPF's order, and their two-character codes."""

from collections.abc import Iterable
from enum import Enum
from typing import Annotated

Tile = Annotated[int, "tile"]
"""0-26 characters, circles, bamboos; 27-30 winds; 31-33 dragons; 34-41 flowers and seasons."""

Wind = Annotated[int, "wind"]
"""0 East, 1 South, 2 West, 3 North."""

CODES = (
    *(f"{number}{suit}" for suit in "CDB" for number in range(1, 10)),
    *("EW", "SW", "WW", "NW", "RD", "GD", "WD"),
    *(f"{number}{group}" for group in "FS" for number in range(1, 5)),
    "--",
)
TILE_BY_CODE = {code: tile for tile, code in enumerate(CODES)}

FIRST_WIND = 27
FIRST_DRAGON = 31
FIRST_FLOWER = 34
FIRST_SEASON = 38
HIDDEN = 42
"""A tile that the receiver may not see, or no tile at all."""

PLAYING = range(FIRST_FLOWER)
BONUS = range(FIRST_FLOWER, HIDDEN)
SUITS = (range(9), range(9, 18), range(18, 27))
WINDS = range(FIRST_WIND, FIRST_DRAGON)
DRAGONS = range(FIRST_DRAGON, FIRST_FLOWER)
HONOURS = range(FIRST_WIND, FIRST_FLOWER)
TERMINALS = frozenset({0, 8, 9, 17, 18, 26})
MAJORS = TERMINALS | frozenset(HONOURS)
GREEN = frozenset(TILE_BY_CODE[code] for code in ("2B", "3B", "4B", "6B", "8B", "GD"))

WIND_LETTERS = ("E", "S", "W", "N")
WIND_NAMES = ("East", "South", "West", "North")
NAMES = (
    *(f"{n} {suit}" for suit in ("characters", "circles", "bamboos") for n in range(1, 10)),
    *(f"{wind} wind" for wind in WIND_NAMES),
    *("Red dragon", "Green dragon", "White dragon"),
    *("Plum", "Orchid", "Chrysanthemum", "Bamboo", "Spring", "Summer", "Autumn", "Winter"),
    "hidden tile",
)


class Place(Enum):
    """Where a claimed tile lies in its chow."""

    LOWER = "Lower"
    MIDDLE = "Middle"
    UPPER = "Upper"
    ANY = "AnyPos"


def parse_tiles(text: str) -> tuple[Tile, ...]:
    """Read codes such as ``"RD RD 123B"``, in which ``123B`` is short for ``1B 2B 3B``."""
    tiles = []
    for word in text.upper().split():
        codes = [digit + word[-1] for digit in word[:-1]] if word[:-1].isdigit() else [word]
        if not all(code in TILE_BY_CODE for code in codes):
            raise ValueError(f"{word!r} is not a tile")
        tiles += [TILE_BY_CODE[code] for code in codes]
    return tuple(tiles)


def format_tiles(tiles: Iterable[Tile]) -> str:
    """Write tiles as codes with spaces between."""
    return " ".join([CODES[tile] for tile in tiles])
