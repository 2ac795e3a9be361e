"""Four strategies play a hand, each from its own view."""

from collections.abc import Sequence

from mjserver.rules.events import Event, Passed, visible_to
from mjserver.rules.hand import Hand
from mjserver.rules.moves import IllegalMove
from mjserver.rules.position import apply_to_all
from mjserver.rules.view import View
from robots.strategy import Strategy, StrategyError, next_moves, tell_result


def play_out(hand: Hand, strategies: Sequence[Strategy]) -> None:
    """Deal and play to the end. `strategies` are by seat. Raises `StrategyError`."""
    truth = hand.position
    views = [View(truth.options, truth.standing, seat) for seat in range(4)]
    others = [[view for view in views if view is not own] for own in views]
    events = hand.deal()
    while True:
        for event in events:
            # Most events are passes, and nobody is asked again before the claims are settled.
            if type(event) is not Passed:
                _show(event, views, others)
        if not (awaited := truth.awaited()):
            break
        # As at a real table, nobody has to wait to hear what the others claim.
        answers = [(seat, next_moves(strategies[seat], views[seat])) for seat in awaited]
        events = []
        try:
            for seat, moves in answers:
                for move in moves:
                    events += hand.play(seat, move)
        except IllegalMove as refusal:
            raise StrategyError(f"a move was refused, so a view was changed: {refusal}") from None
    for strategy, view in zip(strategies, views, strict=True):
        tell_result(strategy, view)


def _show(event: Event, views: list[View], others: list[list[View]]) -> None:
    """Only an event's own seat can see more of it than a spectator."""
    public = visible_to(None, event)
    if public is event:
        apply_to_all(views, event)
        return
    seat: int = getattr(event, "seat")  # noqa: B009
    views[seat].observe(event)
    if public:
        apply_to_all(others[seat], public)
