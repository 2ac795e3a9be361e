"""Moves as integers. Trained policies depend on these numbers, so they never change."""

import operator
from collections.abc import Iterable, Sequence
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from mjserver.rules import moves as mv
from mjserver.rules.melds import PLACES
from mjserver.rules.moves import Move
from protocol.tiles import BONUS, HIDDEN, PLAYING

MOVES: tuple[Move, ...] = (
    *(mv.Discard(tile) for tile in range(HIDDEN)),
    *(mv.Discard(tile, calling=True) for tile in range(HIDDEN)),
    *map(mv.ConcealedKong, PLAYING),
    *map(mv.AddToPung, PLAYING),
    *map(mv.DeclareBonus, BONUS),
    *map(mv.Chow, PLACES),
    *(mv.Pung(), mv.Kong(), mv.MahJong(), mv.Pass(), mv.FinishOpening()),
)
"""The move for each action."""
ACTIONS = {move: action for action, move in enumerate(MOVES)}


class IllegalAction(ValueError):
    """An action that the mask rules out. Nothing has changed."""


def mask_of(moves: Iterable[Move]) -> NDArray[np.int8]:
    mask = np.zeros(len(MOVES), np.int8)
    mask[[ACTIONS[move] for move in moves]] = 1
    return mask


def legal_move(action: SupportsIndex, legal: Sequence[Move]) -> Move:
    """The move for an action. Raises `IllegalAction`, or `TypeError` for what is no integer."""
    number = operator.index(action)
    if 0 <= number < len(MOVES) and MOVES[number] in legal:
        return MOVES[number]
    allowed = ", ".join(map(str, sorted(ACTIONS[move] for move in legal)))
    raise IllegalAction(f"action {number} is not legal now, and action_mask allows only {allowed}")
