"""Threats, dangerous tiles and cannons."""

from collections.abc import Callable, Collection, Sequence
from enum import Enum

from mjserver.rules.melds import Meld, Shape
from protocol.tiles import DRAGONS, GREEN, HONOURS, SUITS, TERMINALS, WINDS, Tile

END_TILES = 4
"""With no more than this in the live wall, fresh tiles are dangerous."""


class Threat(Enum):
    CHARACTERS = "one suit of characters"
    CIRCLES = "one suit of circles"
    BAMBOOS = "one suit of bamboos"
    HONOURS = "all honours"
    TERMINALS = "all terminals"
    GREEN = "all green"
    WINDS = "the four winds"
    DRAGONS = "the three dragons"
    END = "a fresh tile at the end of the wall"


_PURE: dict[Threat, Collection[Tile]] = {
    Threat.CHARACTERS: SUITS[0],
    Threat.CIRCLES: SUITS[1],
    Threat.BAMBOOS: SUITS[2],
    Threat.HONOURS: HONOURS,
    Threat.TERMINALS: TERMINALS,
    Threat.GREEN: GREEN,
}
_FAMILIES = {Threat.WINDS: WINDS, Threat.DRAGONS: DRAGONS}


def _all_within(melds: Sequence[Meld], kinds: Collection[Tile]) -> bool:
    return all(tile in kinds for meld in melds for tile in meld.tiles)


def _count(melds: Sequence[Meld], kinds: range, fits: Callable[[Meld], bool]) -> int:
    return sum(meld.tile in kinds and fits(meld) for meld in melds)


def _sets_of(melds: Sequence[Meld], kinds: range) -> int:
    return _count(melds, kinds, lambda meld: meld.is_pung_or_kong)


def threats_matched(tile: Tile, melds: Sequence[Meld], fresh_at_end: bool) -> frozenset[Threat]:
    """The threats of a player with these declared melds for which `tile` is dangerous."""
    found = [Threat.END] if fresh_at_end else []
    if len(melds) >= 2:
        if sum(meld.exposed for meld in melds) >= 3:
            found += [
                t for t, kinds in _PURE.items() if tile in kinds and _all_within(melds, kinds)
            ]
        found += [
            threat
            for threat, kinds in _FAMILIES.items()
            if tile in kinds and _sets_of(melds, kinds) >= len(kinds) - 1
        ]
    return frozenset(found)


def fulfils(melds: Sequence[Meld], threat: Threat) -> bool:
    """Whether a winning hand is what the threat promised."""
    if kinds := _FAMILIES.get(threat):
        sets = _sets_of(melds, kinds)
        has_pair = _count(melds, kinds, lambda meld: meld.shape is Shape.PAIR) > 0
        return sets + has_pair == len(kinds)
    return threat is Threat.END or _all_within(melds, _PURE[threat])
