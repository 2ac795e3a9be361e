"""Four strategies play a hand, each from its own view."""

from collections.abc import Iterable, Sequence

from mjserver.rules.events import Event
from mjserver.rules.hand import Hand
from mjserver.rules.moves import IllegalMove, Move, Seat
from robots.strategy import Strategy, StrategyError, next_moves, tell_result
from robots.views import SeatViews


def play_out(hand: Hand, strategies: Sequence[Strategy]) -> None:
    """Deal and play to the end. `strategies` are by seat. Raises `StrategyError`."""
    truth = hand.position
    views = SeatViews(truth.options, truth.standing)
    views.show(hand.deal())
    while awaited := truth.awaited():
        # As at a real table, nobody has to wait to hear what the others claim.
        answers = [(seat, next_moves(strategies[seat], views.by_seat[seat])) for seat in awaited]
        views.show(play_answers(hand, answers))
    for strategy, view in zip(strategies, views.by_seat, strict=True):
        tell_result(strategy, view)


def play_answers(hand: Hand, answers: Iterable[tuple[Seat, list[Move]]]) -> list[Event]:
    """Make moves that are legal in the seats' views. Raises `StrategyError` if a view is wrong."""
    events = []
    try:
        for seat, moves in answers:
            for move in moves:
                events += hand.play(seat, move)
    except IllegalMove as refusal:
        raise StrategyError(f"a strategy has changed its view, and was told: {refusal}") from None
    if not events:
        raise StrategyError("a strategy has changed its view, and is left with no move")
    return events
