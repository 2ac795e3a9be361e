"""Wall files: every tile's code, in drawing order."""

from pathlib import Path

from mjserver.records.disk import read_settings
from mjserver.records.errors import RecordError
from mjserver.rules.wall import Wall, WallError
from protocol.tiles import BONUS, CODES, HIDDEN, Tile, parse_tiles


def read_wall_file(path: Path) -> Wall:
    """A wall of 136 or 144 tiles, dealt four at a time as the reference deals it."""
    tiles: list[Tile] = []
    place = str(path)
    for place, line in read_settings(path):
        try:
            # A Wall line copied from a save has a name, and may be padded with "--".
            for tile in parse_tiles(line.upper().removeprefix("WALL").replace(",", " ")):
                if tile != HIDDEN:
                    _add(tile, tiles)
        except ValueError as error:
            raise RecordError(f"{place}: {str(error)[-80:]}") from None
    try:
        return Wall.from_tiles(tiles)
    except WallError as error:
        raise RecordError(f"{place}: {error}") from None


def _add(tile: Tile, tiles: list[Tile]) -> None:
    """Checked tile by tile, so that the error can name the line."""
    if tiles.count(tile) == (1 if tile in BONUS else 4):
        raise WallError(f"this is the {'second' if tile in BONUS else 'fifth'} {CODES[tile]}")
    tiles.append(tile)
