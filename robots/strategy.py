"""What a strategy is, and the moves that are made for it."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from numbers import Integral

from mjserver.rules.legality import legal_moves, why_not
from mjserver.rules.melds import PLACES
from mjserver.rules.moves import Move
from mjserver.rules.position import DECLARING
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.sets.registry import DEFAULT_RULES, RULE_SETS
from mjserver.rules.view import View
from protocol.tiles import HIDDEN, Place

EVERY_RULE_SET = tuple(RULE_SETS)
AUTHORS_ERRORS = (Exception, SystemExit)
"""What a strategy's code may raise. Its `sys.exit()` must not pass for a run that has finished."""


class Strategy(ABC):
    """A way to play. It is asked only when there is a choice, and never after the mah-jong."""

    rule_sets: Collection[str] = (DEFAULT_RULES.id,)
    """The ids of those that it can play."""
    persistent = False
    """Whether the arena keeps one instance for hand after hand, and only changes its `seed`."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        """One of `moves`, which are the legal ones. `view` must be left as it is."""

    def hand_ended(self, view: View) -> None:  # noqa: B027
        """Called once for each hand, when `view.changes` and `view.wins` have its result."""


class StrategyError(Exception):
    """A strategy cannot be loaded, has raised an exception or has chosen an illegal move."""

    def __init__(self, reason: str, view: View | None = None) -> None:
        super().__init__(reason)
        self._position = f"{view}\n" if view else ""

    @property
    def details(self) -> str:
        """Lines for its author: the traceback of their own code, or the position."""
        cause = self.__cause__
        return "".join(traceback.format_exception(cause)) if cause else self._position


def check_knows(strategy: Strategy, rules: RuleSet) -> None:
    """Raises `StrategyError` unless the strategy says that it can play these rules."""
    if rules.id not in strategy.rule_sets:
        raise StrategyError(
            f"{strategy.name} does not play {rules.title} mah-jong: "
            f"its class would need {rules.id!r} in rule_sets"
        )


def next_moves(strategy: Strategy, view: View) -> list[Move]:
    """What a seat that is awaited does now: one move, or the whole of its best declaration."""
    check_knows(strategy, view.rules)
    if view.phase is DECLARING:
        return best_declaration(view, view.seat)
    moves = legal_moves(view, view.seat)
    if len(moves) < 2:
        return moves
    try:
        move = strategy.choose(view, tuple(moves))
    except AUTHORS_ERRORS as error:
        raise StrategyError(f"{strategy.name} raised {error!r}") from error
    # Comparing moves is slow, and a strategy nearly always returns one of the very objects.
    if id(move) in map(id, moves):
        return [move]
    if isinstance(move, Move) and move in moves:
        return [moves[moves.index(move)]]  # its own may have a tile such as 5.0, which equals 5
    raise StrategyError(
        f"{strategy.name} chose {move!r}, which is not a legal move. {_reason(view, move)}. "
        f"The legal moves are {', '.join(map(repr, moves))}",
        view,
    )


def tell_result(strategy: Strategy, view: View) -> None:
    try:
        strategy.hand_ended(view)
    except AUTHORS_ERRORS as error:
        raise StrategyError(f"{strategy.name} raised {error!r}") from error


def _reason(view: View, move: object) -> str:
    if not isinstance(move, Move):
        return "`choose` must return one of `moves`"
    tile = getattr(move, "tile", 0)
    if not isinstance(tile, Integral) or tile not in range(HIDDEN):
        return f"A tile is a number from 0 to {HIDDEN - 1}"
    if getattr(move, "place", Place.LOWER) not in PLACES:
        return "A chow names its place: Place.LOWER, Place.MIDDLE or Place.UPPER"
    return why_not(view, view.seat, move) or "Only the table can make that move"
