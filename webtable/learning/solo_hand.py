"""A hand that one person plays before the referee, with no table, and what the page shows of it."""

import re
from collections.abc import Callable, Iterable, Sequence

from attrs import Factory, define

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.hand import Hand, HandRecord
from mjserver.rules.legality import why_not
from mjserver.rules.moves import Move, Ruling, Seat
from mjserver.rules.position import Phase
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.view import View
from protocol.tiles import WIND_NAMES, format_tiles, parse_tiles
from webtable import board_json
from webtable.messages import Json
from webtable.wording import UNTOLD, button, call_for, narrate, spelled

Policy = Callable[[View], Sequence[Move]]
"""What an awaited seat does next."""

_PICTURED = re.compile(r"\{(.*?)\}")
_NO_CHOICE = ([mv.Pass()], [mv.FinishOpening()])


@define
class Task:
    """What the person is asked to do: make a move, pick tiles from the hand, or choose."""

    ask: str
    moves: Sequence[Move] = ()
    pick: int = 0
    choices: list[Json] = Factory(list)
    several: bool = False
    """Whether more than one choice may be part of the answer."""


class SoloHand:
    def __init__(self, record: HandRecord, seat: Seat, steps: int = 0) -> None:
        """The hand after so many of the record's moves."""
        self.seat = seat
        self._hand = Hand(record.options, record.standing, record.wall)
        self._views = [View(record.options, record.standing, each) for each in range(4)]
        self._frames: list[Json] | None = None
        self._observe(self._hand.deal())
        for mover, move in record.steps()[:steps]:
            self.play(mover, move)

    @property
    def view(self) -> View:
        return self._views[self.seat]

    def view_of(self, seat: Seat) -> View:
        return self._views[seat]

    def awaited(self) -> list[Seat]:
        return self._hand.position.awaited()

    def allows(self, seat: Seat, move: Move) -> bool:
        return seat in self.awaited() and not why_not(self._hand.position, seat, move)

    def refusal(self, move: Move) -> str:
        """Why the rules refuse the person's move; empty if they allow it."""
        reason = why_not(self._hand.position, self.seat, move)
        return f"{spelled(reason)}." if reason else ""

    def choices(self) -> list[Move]:
        """The person's moves, if there is anything to decide. Declaring is done for them."""
        view = self.view
        moves = [] if view.phase is Phase.DECLARING else view.legal_moves()
        return [] if moves in _NO_CHOICE else moves

    def play(self, seat: Seat, move: Move | Ruling) -> None:
        self._observe(self._hand.play(seat, move))

    def advance(self, policy: Policy) -> None:
        """Let one awaited seat move. The person is last to answer a discard."""
        seat = min(self.awaited(), key=lambda each: each == self.seat)
        view = self._views[seat]
        declaring = view.phase is Phase.DECLARING
        for move in best_declaration(view, seat) if declaring else policy(view):
            self.play(seat, move)

    def play_to_choice(self, policy: Policy) -> None:
        """Until the person has something to decide, or the hand is over."""
        while self.awaited() and not (self.awaited() == [self.seat] and self.choices()):
            self.advance(policy)

    def start_frames(self) -> None:
        """From now on, the page is to show each move as it is made."""
        self._frames = []

    def result(self) -> Json | None:
        position = self._hand.position
        names = [name + " (you)" * (n == self.seat) for n, name in enumerate(WIND_NAMES)]
        return board_json.result(position, names) if position.phase is Phase.OVER else None

    def scene(self, text: str, task: Task | None = None, **more: object) -> Json:
        """All that the page draws. In `text`, tiles in braces are shown as pictures."""
        return {
            "frames": self._frames or [],
            "board": self._board(),
            "text": pictured(text),
            "task": task
            and {
                "ask": task.ask,
                "moves": [button(move, self.view) for move in task.moves],
                "pick": task.pick,
                "choices": task.choices,
                "several": task.several,
            },
            "result": self.result(),
            **more,
        }

    def _board(self) -> Json:
        return {**board_json.board(self.view, WIND_NAMES), "seat": self.seat}

    def _observe(self, events: Iterable[ev.Event]) -> None:
        for event in events:
            for view in self._views:
                view.observe(event)
            # A draw may be of a tile that the person must not see, so it is never narrated.
            if self._frames is not None and not isinstance(event, (*UNTOLD, ev.Drew, ev.Scored)):
                rules, seen = self.view.rules, ev.visible_to(self.seat, event)
                if seen:
                    frame = {"board": self._board(), "text": narrate(seen, WIND_NAMES, rules)}
                    call = {"seat": getattr(seen, "seat", None), "call": call_for(seen, rules)}
                    self._frames.append(frame | call)


def pictured(text: str) -> str:
    """With each tile in braces spelt out, as ``{1B 2B}`` for ``{12B}``."""
    return _PICTURED.sub(lambda found: f"{{{format_tiles(parse_tiles(found[1]))}}}", text)
