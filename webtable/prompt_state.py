"""What a player is asked, and what is done for them without asking."""

import random

from attrs import frozen

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.claims import is_outranked
from mjserver.rules.legality import why_not
from mjserver.rules.moves import Move
from mjserver.rules.position import Phase
from mjserver.rules.sets.classical.declaring import best_declaration
from mjserver.rules.shapes import without
from mjserver.rules.view import View
from mjserver.wire.client_state import ClientState
from protocol import notices as nt
from webtable.errors import RequestError
from webtable.messages import AutoPlay
from webtable.wording import spelled

# Among people, every pass is held for a random time, whether or not a claim was possible.
# The tail is long, so that a real hesitation looks like one of the holds.
LEAST_HOLD = 0.5
MEAN_EXTRA_HOLD = 0.8
LONGEST_HOLD = 8.0

_PASS = mv.Pass()
_chance = random.SystemRandom()


@frozen
class Due:
    """A move to be made for the player, and when."""

    move: Move
    at: float


class PromptState:
    """It has no clock and sends nothing: it is told the time, and its owner makes the moves."""

    def __init__(self, client: ClientState, auto_play: AutoPlay) -> None:
        self.auto_play = auto_play
        self.prompt_id = 0
        """Numbers the prompts, so that a late answer cannot land on the next one."""
        self.claims_opened = 0.0
        self.robots: set[int] = set()
        """Ids that answer at once. Claims wait for them, so that no button comes only to go."""
        self._client = client
        self._answered = self._passing = -1
        self._hold = 0.0
        self._legal: list[Move] = []  # once worked out, until the next notice
        self._must_ask = False
        self._declaring_rest = False

    def hear(self, notice: nt.Notice, event: ev.Event | None, now: float) -> None:
        """Call it once the client state has heard the notice."""
        view, self._legal = self._client.view, []
        if isinstance(notice, nt.Error):
            # Ask again, and do not repeat unasked a move that the server will not take.
            if self._answered == self.prompt_id:
                self._next_prompt()
                self._must_ask = True
        elif isinstance(notice, nt.NewHand | nt.Game):
            self._declaring_rest = False
            self._next_prompt()
        elif isinstance(notice, nt.StartPlay | nt.PlayerReady):
            self.claims_opened = now
            if isinstance(notice, nt.StartPlay):
                self._next_prompt()
        elif isinstance(event, ev.Discarded | ev.KongDeclared):
            self.claims_opened = now
            extra = _chance.expovariate(1 / MEAN_EXTRA_HOLD)
            self._hold = min(LEAST_HOLD + extra, LONGEST_HOLD)
            self._next_prompt()
        elif view and getattr(event, "seat", None) == view.seat:
            self._next_prompt()

    def choices(self) -> list[Move]:
        """The moves to put to the player."""
        moves = self._open_moves()
        return [] if self._automatic_move(moves) else moves

    def due(self, *, among_people: bool, turn_clock: float | None = None) -> Due | None:
        move = self._automatic_move(self._open_moves())
        if move is None:
            return None
        clocks = filter(None, (self._client.options.timeout, turn_clock))
        hold = min([self._hold, *(seconds * 0.8 for seconds in clocks)])
        return Due(move, self.claims_opened + hold if among_people and move == _PASS else 0)

    def choose(self, move: Move, prompt_id: int) -> Move | None:
        """The player's own choice: the move to send now, if any. Raises `RequestError`."""
        client, view = self._client, self._client.view
        if view is None or not client.active:
            raise RequestError("No hand is being played")
        if client.pause:
            raise RequestError("Play is paused until everybody is ready")
        if reason := why_not(view, view.seat, move):
            raise RequestError(spelled(reason))
        if prompt_id != self.prompt_id or not self._open_moves():
            raise RequestError("Play has moved on")
        if _is_vain_call(move, view):
            raise RequestError(
                "That discard would not leave you waiting for a tile that can still come"
            )
        if move not in self._open_moves():
            raise RequestError("Another player's claim ranks higher")
        if move == _PASS:
            self._passing, self._must_ask = self.prompt_id, False
            return None
        return move

    def declare_rest(self) -> None:
        """Finish declaring this hand for the player."""
        view = self._client.view
        self._declaring_rest = bool(view and view.phase is Phase.DECLARING)

    def sent(self) -> None:
        self._answered = self.prompt_id

    def _next_prompt(self) -> None:
        self.prompt_id += 1
        self._must_ask = False

    def _open_moves(self) -> list[Move]:
        view = self._client.view
        if view is None or self._answered == self.prompt_id or not self._client.is_asked:
            return []
        if view.phase is Phase.DECLARING and view.turn != view.seat:
            winner = view.holdings[view.turn]
            if winner.score is None:
                return []
        if not self._legal:
            self._legal = [m for m in self._client.legal_moves() if not _is_vain_call(m, view)]
        moves = self._legal
        if view.phase is not Phase.CLAIMS:
            return moves
        seated = view.standing.by_seat(self._client.ids)
        if len(moves) > 1 and any(seated[seat] in self.robots for seat in view.awaited()):
            return []
        return [move for move in moves if not is_outranked(view, move)]

    def _automatic_move(self, moves: list[Move]) -> Move | None:
        view = self._client.view
        if view is None or not moves or self._must_ask:
            return None
        if moves in ([_PASS], [mv.FinishOpening()]):
            return moves[0]
        if self._passing == self.prompt_id:
            return _PASS
        if view.phase is Phase.DECLARING:
            automatic = self.auto_play.winning if view.turn == view.seat else self.auto_play.losing
            best = best_declaration(view, view.seat) if automatic or self._declaring_rest else []
            return best[0] if best else None
        bonus = (move for move in moves if isinstance(move, mv.DeclareBonus))
        return next(bonus, None) if self.auto_play.flowers else None


def _is_vain_call(move: Move, view: View) -> bool:
    """The rules allow Original Call on any hand, but it freezes one that could never win."""
    if not (isinstance(move, mv.Discard) and move.calling):
        return False
    holding = view.holdings[view.seat]
    rest = without(holding.counts, [move.tile])
    return not (rest and any(map(view.unseen, view.rules.waits(rest, holding.melds, view.options))))
