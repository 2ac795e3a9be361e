"""What a strategy is, and the moves that are made for it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.sets.registry import DEFAULT_RULES, RULE_SETS
from mjserver.rules.view import View

EVERY_RULE_SET = tuple(RULE_SETS)


class Strategy(ABC):
    """A way to play. It is asked only when there is a choice, and never after the mah-jong."""

    rule_sets: Collection[str] = (DEFAULT_RULES.id,)
    """The ids of those that it can play."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    @property
    def name(self) -> str:
        return type(self).__name__

    @abstractmethod
    def choose(self, view: View, moves: Sequence[Move]) -> Move:
        """One of `moves`, which are the legal ones. `view` must be left as it is."""


class StrategyError(Exception):
    """A strategy cannot be loaded, has raised an exception or has chosen an illegal move."""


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
    if view.phase is Phase.DECLARING:
        return best_declaration(view, view.seat)
    moves = view.legal_moves()
    if len(moves) < 2:
        return moves
    try:
        move = strategy.choose(view, tuple(moves))
    except Exception as error:
        raise StrategyError(f"{strategy.name} raised {error!r}") from error
    if move not in moves:
        raise StrategyError(f"{strategy.name} chose {move!r}, which is not a legal move")
    return [move]
