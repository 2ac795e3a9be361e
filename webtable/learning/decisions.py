"""The decisions of a game that cost a player most, and playing a hand again from one of them."""

import heapq
from collections.abc import Iterator, Sequence
from functools import partial

from mjserver.records.session import GameSession
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import Move, Seat
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from protocol.tiles import CODES, WIND_NAMES
from robots.strategy import next_moves
from robots.tiers import robot_for
from webtable.errors import RequestError
from webtable.learning.appraisal import (
    appraisal_of,
    appraise,
    comparison,
    in_words,
    is_bonus,
    outcome,
)
from webtable.learning.solo_hand import SoloHand, Task
from webtable.messages import Json
from webtable.wording import codes, move_named

SHOWN = 3
MAX_HANDS = 48
"""Only so many of a game's latest hands are looked through."""
_LEAST_COST = 1.0


def costliest(session: GameSession) -> Json:
    """The opener's worst decisions in the finished hands, by what could be seen at the time."""
    records = session.game.history[-MAX_HANDS:]
    found = (
        mistake
        for record in records
        for mistake in _mistakes(record, record.standing.seat_of(session.own_place))
    )
    worst = heapq.nlargest(SHOWN, found, key=lambda mistake: mistake[0])
    return {"hands": len(records), "decisions": [decision for _, decision in worst]}


def _mistakes(record: HandRecord, seat: Seat) -> Iterator[tuple[float, Json]]:
    hand = SoloHand(record, seat)
    for step, (mover, move) in enumerate(record.steps()):
        view = hand.view
        if mover == seat and isinstance(move, Move) and len(hand.choices()) > 1:
            ranked = [] if is_bonus(move) or view.phase is Phase.OPENING else appraise(view)
            made = appraisal_of(move, ranked)
            if made and made is not ranked[0] and ranked[0].value - made.value >= _LEAST_COST:
                decision = {
                    "hand": record.standing.hands,
                    "step": step,
                    "when": _when(view),
                    "tiles": codes(view.mine.tiles),
                    "text": comparison(made, ranked[0], view),
                }
                yield ranked[0].value - made.value, decision
        hand.play(mover, move)


def _when(view: View) -> str:
    left = f"{view.live_tiles} tile{'s' * (view.live_tiles != 1)} left in the [[wall]]"
    if view.offer is None:
        return f"It was your turn, with {left}."
    return (
        f"You could [[claim]] {WIND_NAMES[view.supplier]}'s {{{CODES[view.offer]}}}, with {left}."
    )


def retry_scene(record: HandRecord, seat: Seat, step: int, words: Sequence[str]) -> Json:
    """The hand from `step` on the same wall, once the player has made these moves."""
    hand = SoloHand(record, seat, step)
    if not hand.choices() or record.result is None:
        raise RequestError("You had nothing to decide at that point of a finished hand")
    robots = partial(next_moves, robot_for("veryGood"))
    text = "Here is the hand as it was. Choose again, and play it out against strong robots."
    for number, move in enumerate(map(move_named, words), 1):
        if move not in hand.choices():
            raise RequestError(hand.refusal(move) or "That move cannot be made now")
        if number == len(words):
            text = _opinion(hand.view, move)
            hand.start_frames()
        hand.play(seat, move)
        hand.play_to_choice(robots)
    if result := hand.result():
        now, then = result["hands"][seat]["change"], record.result.changes[seat]
        return hand.scene(
            f"{text}\n{result['how']}. Your total changes by {_signed(now)}; "
            f"in the game it was {_signed(then)}.\n"
            "One hand is mostly luck: a better move pays on average, and not every time."
        )
    ask = "Claim the tile, or pass" if hand.view.phase is Phase.CLAIMS else "Your turn"
    return hand.scene(text, Task(ask, moves=hand.choices()))


def _opinion(view: View, move: Move) -> str:
    ranked = appraise(view)
    made = appraisal_of(move, ranked)
    if made is None or is_bonus(move):
        return "Play on."
    if made is ranked[0] or ranked[0].value - made.value < _LEAST_COST:
        chosen = in_words(move, view)
        return f"You chose {chosen}, and nothing is better. {outcome(made.advice, view)}"
    return comparison(made, ranked[0], view)


def _signed(change: int) -> str:
    return f"{change:+}".replace("-", "\N{MINUS SIGN}") if change else "0"
