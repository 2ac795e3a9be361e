"""A hand as people write it, such as ``[123C] {5555D} 234B 67B 99C 2F +8B``."""

import re
from collections import Counter
from collections.abc import Iterable

from attrs import frozen

from mjserver.rules.melds import Meld, Shape, starts_chow
from protocol.tiles import BONUS, CODES, TILE_BY_CODE, Tile, format_tiles

MAX_HAND_TEXT = 500

_WORD = re.compile(r"[0-9]+[CDBFSMPZ]|[ESWN]W|[RGW]D", re.IGNORECASE | re.ASCII)
_PART = re.compile(rf"\[[^][{{}}]*\]|\{{[^][{{}}]*\}}|\+?(?:{_WORD.pattern})", _WORD.flags)
_SUITS = {"M": "C", "P": "D", "S": "B"}
_NUMBERED_HONOURS = dict(zip("1234567", ("EW", "SW", "WW", "NW", "WD", "GD", "RD"), strict=True))


class HandError(ValueError):
    """A hand that cannot be read, or that cannot have come about."""


@frozen
class WrittenHand:
    melds: tuple[Meld, ...]
    concealed: tuple[Tile, ...]
    tile: Tile | None
    """The winning tile, if there is one."""
    bonus: tuple[Tile, ...]

    @property
    def tiles(self) -> list[Tile]:
        """All but the bonus tiles."""
        winning = () if self.tile is None else (self.tile,)
        return [*(tile for meld in self.melds for tile in meld.tiles), *self.concealed, *winning]

    @property
    def size(self) -> int:
        """The tiles without the winning one, with a kong counted as three."""
        return 3 * len(self.melds) + len(self.concealed)


def read_hand(text: str, size: int = 13, seasons: bool = True) -> WrittenHand:
    """Read a hand, in any letter case and spacing. Raises `HandError`.

    ``2S`` can be a season or, as in ``123m 456p 789s``, a bamboo. `size`, the tiles that a waiting
    hand has, helps to tell which, and so does whether the game has `seasons`.
    """
    parts = _split(_squeezed(text), _PART)
    ways = [_assemble(parts, chosen) for chosen in _season_choices(parts, seasons)]
    hand = next((way for way in ways if way.size == size or not way.tiles), ways[0])
    if hand.tile is not None and min(way.size for way in ways) < size < hand.size:
        raise HandError(
            f"the hand has {hand.size} tiles and needs {size}; "
            "if an s is a season, show which by writing the bamboos with B"
        )
    check_copies([*hand.tiles, *hand.bonus])
    return hand


def read_tiles(text: str) -> tuple[Tile, ...]:
    """Tiles with no brackets, among which ``2S`` is a bamboo. Raises `HandError`."""
    return tuple(_tiles_in(_squeezed(text)))


def read_tile(text: str) -> Tile:
    tiles = read_tiles(text)
    if len(tiles) != 1:
        raise HandError(f"{text[:20]!r} is not one tile")
    return tiles[0]


def check_copies(tiles: Iterable[Tile]) -> None:
    for tile, count in Counter(tiles).items():
        if count > (most := 1 if tile in BONUS else 4):
            raise HandError(
                f"there are {count} of {CODES[tile]}, and a set of tiles has only {most}"
            )


def write_melds(melds: Iterable[Meld]) -> str:
    """Melds in the notation that `read_hand` takes."""
    return " ".join(map(_write_meld, melds))


def _write_meld(meld: Meld) -> str:
    text = re.sub(r"([CDB]) (?=[1-9]\1)", "", format_tiles(meld.tiles))
    if meld.exposed:
        return f"[{text}]"
    return f"{{{text}}}" if meld.shape is Shape.KONG else text


def _squeezed(text: str) -> str:
    if len(text) > MAX_HAND_TEXT:
        raise HandError(f"a hand is written in at most {MAX_HAND_TEXT} characters")
    return re.sub(r"[\s,]", "", text)


def _split(text: str, pattern: re.Pattern[str]) -> list[str]:
    parts, start = [], 0
    while start < len(text):
        if not (found := pattern.match(text, start)):
            rest = text[start : start + 12]
            if rest[0] in "[]{}":
                raise HandError(f"the bracket at {rest!r} has no partner")
            raise HandError(
                f"{rest!r} does not start with a tile, such as 5C, 123D, 789B, EW or RD"
            )
        parts.append(found[0])
        start = found.end()
    return parts


def _season_choices(parts: list[str], seasons: bool) -> list[list[int]]:
    """The sets of parts that may be the seasons, with the likeliest first."""
    letters = set(re.findall(r"[0-9]([A-Z])", "".join(parts).upper()))
    possible = [n for n, part in enumerate(parts) if re.fullmatch(r"[1-4]+[Ss]", part)]
    short_notation = bool(letters & set("MPZ"))
    if "B" in letters or (letters & set("CD") and not short_notation):
        return [possible]
    if not seasons:
        return [[]]
    alone = [n for n in possible if len(parts[n]) == 2]
    capitals = [n for n in alone if parts[n].isupper()]
    return [[], alone, capitals] + [possible] * (not short_notation)


def _assemble(parts: list[str], seasons: list[int]) -> WrittenHand:
    melds, held, winning = [], [], []
    for n, part in enumerate(parts):
        if part[0] in "[{":
            melds.append(_meld(part))
        elif part[0] == "+":
            winning += _tiles(part[1:])
        else:
            held += _tiles(part, season=n in seasons)
    if len(winning) > 1:
        raise HandError(f"only one tile can win, but + marks {format_tiles(winning)}")
    if winning and winning[0] in BONUS:
        raise HandError("a bonus tile cannot be the winning tile: write it without +")
    concealed = tuple(sorted(tile for tile in held if tile not in BONUS))
    bonus = tuple(sorted(tile for tile in held if tile in BONUS))
    return WrittenHand(tuple(melds), concealed, winning[0] if winning else None, bonus)


def _tiles(word: str, season: bool = False) -> list[Tile]:
    word = word.upper()
    digits, letter = word[:-1], word[-1]
    if not digits.isdigit():
        codes = [word]
    elif letter == "Z":
        codes = [_NUMBERED_HONOURS.get(digit, "") for digit in digits]
    else:
        codes = [digit + (letter if season else _SUITS.get(letter, letter)) for digit in digits]
    for digit, code in zip(digits, codes, strict=True):
        if code not in TILE_BY_CODE:
            raise HandError(f"there is no tile {digit}{letter}")
    return [TILE_BY_CODE[code] for code in codes]


def _tiles_in(text: str) -> list[Tile]:
    return [tile for word in _split(text, _WORD) for tile in _tiles(word)]


def _meld(part: str) -> Meld:
    """``[555D+5D]`` is a kong that was made by adding to a pung."""
    first, plus, added = part[1:-1].partition("+")
    tiles, claimed = sorted(_tiles_in(first) + _tiles_in(added)), part[0] == "["
    low = tiles[0] if tiles else 0
    if tiles == [low] * 4 and low not in BONUS and (claimed or not plus):
        return Meld(Shape.KONG, low, exposed=claimed, annexed=bool(plus))
    if not claimed:
        raise HandError(f"{part} is not a concealed kong, which is four alike")
    if tiles == [low] * 3 and low not in BONUS and not plus:
        return Meld(Shape.PUNG, low, exposed=True)
    if tiles == [low, low + 1, low + 2] and starts_chow(low) and not plus:
        return Meld(Shape.CHOW, low, exposed=True)
    raise HandError(f"{part} is not a chow, pung or kong")
