"""A seat's view as arrays. Trained policies depend on this layout, so it never changes."""

from collections.abc import Sequence
from itertools import accumulate
from math import prod
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from mjserver.rules.melds import Shape
from mjserver.rules.moves import Move
from mjserver.rules.position import CLAIMS, OPENING, PLACING, TURN
from mjserver.rules.view import View
from mjserver.rules.win import DISCARD
from protocol.tiles import FIRST_FLOWER, HIDDEN
from robots.env.actions import MOVES, mask_of

Observation = dict[str, NDArray[np.int8]]
"""Has the keys "observation" and "action_mask"."""

_MOST = 127  # no hand has so many discards, nor a dealt wall so many tiles
LAYOUT: dict[str, tuple[tuple[int, ...], int]] = {
    "hand": ((HIDDEN,), 4),
    "drawn": ((HIDDEN,), 1),
    "offer": ((HIDDEN,), 1),
    "unseen": ((HIDDEN,), 4),
    "indicators": ((HIDDEN,), 4),
    "last_offered": ((HIDDEN,), _MOST),
    "discards": ((4, HIDDEN), 4),
    "bonus": ((4, HIDDEN - FIRST_FLOWER), 1),
    "chows": ((4, FIRST_FLOWER), 4),
    "pungs": ((4, FIRST_FLOWER), 1),
    "kongs": ((4, FIRST_FLOWER), 1),
    "concealed_kongs": ((4,), 5),
    "called": ((4,), _MOST),
    "supplier": ((4,), 1),
    "seat": ((4,), 1),
    "wind": ((4,), 1),
    "phase": ((4,), 1),
    "live_tiles": ((1,), _MOST),
}
"""Each field's shape and highest value, in the order of the array."""
_SIZES = [prod(shape) for shape, _ in LAYOUT.values()]
_ENDS = list(accumulate(_SIZES))
SIZE = _ENDS[-1]
_PHASES = {OPENING: 0, TURN: 1, CLAIMS: 2, PLACING: 2}
_ROBBING = 3
_SETS = {Shape.CHOW: "chows", Shape.PUNG: "pungs", Shape.KONG: "kongs"}


def fields(array: NDArray[Any]) -> dict[str, NDArray[Any]]:
    """The parts of an "observation" array, or of a batch of them, by name. Nothing is copied."""
    if array.shape[-1:] != (SIZE,):
        raise ValueError(f"an observation has {SIZE} numbers, but this has the shape {array.shape}")
    batch = array.shape[:-1]
    return {
        name: array[..., end - size : end].reshape(batch + shape)
        for (name, (shape, _)), size, end in zip(LAYOUT.items(), _SIZES, _ENDS, strict=True)
    }


def observation_space() -> spaces.Dict:
    highest = np.repeat([most for _, most in LAYOUT.values()], _SIZES).astype(np.int8)
    return spaces.Dict(
        {
            "observation": spaces.Box(0, highest, dtype=np.int8),
            "action_mask": spaces.Box(0, 1, (len(MOVES),), np.int8),
        }
    )


def observe(view: View, moves: Sequence[Move]) -> Observation:
    """It leaves out `view.answers`, which in a saved game hold the claims of quicker players."""
    array = np.zeros(SIZE, np.int8)
    field = fields(array)
    _fill_table(field, view)
    for place in range(4):
        _fill_seat(field, view, place)
    return {"observation": array, "action_mask": mask_of(moves)}


def _fill_table(field: dict[str, NDArray[np.int8]], view: View) -> None:
    field["hand"][:] = view.mine.counts[:HIDDEN]
    field["unseen"][:] = [view.unseen(tile) for tile in range(HIDDEN)]
    if not view.options.flowers:
        field["unseen"][FIRST_FLOWER:] = 0
    if view.phase is TURN and view.turn == view.seat and view.source is not DISCARD:
        field["drawn"][view.mine.last_drawn] = 1
    if view.phase in (CLAIMS, PLACING):
        field["offer"][view.offer] = 1
        field["supplier"][(view.supplier - view.seat) % 4] = 1
    for tile in view.indicators:
        field["indicators"][tile] += 1
    for number, tile in enumerate(view.offers, 1):
        field["last_offered"][tile] = number
    field["seat"][view.seat] = field["wind"][view.standing.wind] = 1
    if view.phase in _PHASES:
        field["phase"][_ROBBING if view.robbing else _PHASES[view.phase]] = 1
    field["live_tiles"][0] = view.live_tiles


def _fill_seat(field: dict[str, NDArray[np.int8]], view: View, place: int) -> None:
    """`place` counts from the observer, in the order of play."""
    holding = view.holdings[(view.seat + place) % 4]
    for tile in (*holding.discards, *holding.given):
        field["discards"][place, tile] += 1
    for tile in holding.bonus:
        field["bonus"][place, tile - FIRST_FLOWER] = 1
    for meld in holding.melds:
        if meld.shape in _SETS and meld.tile != HIDDEN:
            field[_SETS[meld.shape]][place, meld.tile] += 1
        if meld.shape is Shape.KONG and not meld.exposed:
            field["concealed_kongs"][place] += 1
    if holding.calling:
        field["called"][place] = holding.called_at + 1
