"""Four strategies play a hand, each from its own view."""

from collections.abc import Sequence

from mjserver.rules.events import Passed
from mjserver.rules.hand import Hand
from mjserver.rules.moves import IllegalMove
from mjserver.rules.view import View
from robots.strategy import Strategy, StrategyError, next_moves


def play_out(hand: Hand, strategies: Sequence[Strategy]) -> None:
    """Deal and play to the end. `strategies` are by seat. Raises `StrategyError`."""
    truth = hand.position
    views = [View(truth.options, truth.standing, seat) for seat in range(4)]
    events = hand.deal()
    while True:
        for event in events:
            # Passes need not be shown to the others, and most events are passes.
            for view in [views[event.seat]] if isinstance(event, Passed) else views:
                view.observe(event)
        if not (awaited := truth.awaited()):
            return
        # As at a real table, nobody has to wait to hear what the others claim.
        answers = [(seat, next_moves(strategies[seat], views[seat])) for seat in awaited]
        try:
            events = [e for seat, moves in answers for move in moves for e in hand.play(seat, move)]
        except IllegalMove as refusal:
            raise StrategyError(f"a move was refused, so a view was changed: {refusal}") from None
