"""Proof that a hand was dealt from a seed chosen before it began."""

import hashlib
from collections.abc import Sequence

from mjserver.rules import events as ev
from mjserver.rules.options import Options
from mjserver.rules.seeds import MAX_SEED
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.wall import Wall
from protocol.tiles import HIDDEN


def seed_digest(seed: int, salt: str) -> str:
    return hashlib.sha256(f"{seed}:{salt}".encode()).hexdigest()


def why_unfair(
    digest: str, seed: int, salt: str, options: Options, seen: Sequence[ev.Event]
) -> str | None:
    """What is wrong with a revealed seed, given the options at the deal and what a seat saw."""
    if not 0 <= seed <= MAX_SEED or seed_digest(seed, salt) != digest:
        return "the seed is not the one that was promised"
    wall = Wall.from_seed(seed, options)
    tiles = list(wall.tiles)
    shown = [event.tile for event in seen if isinstance(event, ev.IndicatorShown)]
    if shown != [tiles[place] for place in rule_set(options.rules).indicator_places(options)]:
        return "the dora indicator is not the one that the seed gives"
    for count, event in enumerate(event for event in seen if isinstance(event, ev.Drew)):
        if not tiles or (count < len(wall.deal) and event.seat != wall.deal[count]):
            return "the tiles were not dealt in the order of the wall"
        if event.tile not in (HIDDEN, tiles.pop(-1 if event.loose else 0)):
            return "a tile drawn is not the one that the seed gives"
    return None
