"""A whole game: hand after hand until the last round ends."""

from attrs import Factory, define, field

from mjserver.rules import moves as mv
from mjserver.rules.events import Event, OptionSet
from mjserver.rules.hand import Hand, HandRecord
from mjserver.rules.moves import IllegalMove, Move, Ruling, Seat
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.position import OVER
from mjserver.rules.result import Figures
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, Wall, WallError


@define(eq=False)
class Game:
    """A game is its set-up plus its moves, and everything that changes it goes through `play`."""

    options: Options = Factory(Options)
    schedule: Schedule = Factory(Schedule)
    standing: Standing = Factory(Standing)
    """Before the hand in play; between hands, before the next."""
    history: list[HandRecord] = Factory(list)
    """The finished hands that are known: a game from an .mjs file lacks its earlier ones."""
    hand: Hand | None = None
    """The hand in play. None between hands."""
    over: bool = False
    _nothing_to_show: frozenset[Seat] = field(default=frozenset(), init=False)
    """Who declared every tile in the last hand, by the seats of the next."""

    def deal(self, wall: Wall | None = None, figures: Figures | None = None) -> list[Event]:
        """Start the next hand, from the schedule's wall unless one is given.

        To replay a record, give its `figures`, and call `go_live` after its last move.
        Raises `WallError` if the wall does not suit the options, or a secret one is not given.
        """
        if self.hand or self.over:
            raise IllegalMove("The game is over" if self.over else "A hand is being played")
        wall = wall or self.schedule.wall_for(self.standing.hands, self.options)
        if wall is None:
            raise WallError("a game with no seed must be given each wall")
        self.hand = Hand(self.options, self.standing, wall, figures)
        return self.hand.deal()

    def play(self, seat: Seat, move: Move | Ruling) -> list[Event]:
        """Make a move and return what follows, or raise `IllegalMove` and change nothing."""
        hand = self.hand
        if hand is None:
            return self._between_hands(seat, move)
        events = hand.play(seat, move)
        position = hand.position
        self.options = position.options
        if position.phase is OVER:
            before = self.standing
            self.history.append(hand.record())
            self.hand = None
            self.standing = position.standing_after()
            self.over = self.standing.ends_game(before, self.options.num_rounds)
            self._nothing_to_show = frozenset(
                self.standing.seat_of(before.player_at(old_seat))
                for old_seat, holding in enumerate(position.holdings)
                if not any(holding.counts)
            )
        return events

    def resume(self, record: HandRecord) -> None:
        """Play a recorded hand, finished or not, from where the record starts."""
        self.options, self.standing = record.options, record.standing
        self.deal(record.wall, record.figures)
        for seat, move in record.steps():
            self.play(seat, move)
        self.go_live()
        if self.hand is None and record.result not in (None, self.history[-1].result):
            raise IllegalMove("The recorded result does not follow from the moves")

    def go_live(self) -> None:
        """End a replay: whatever follows is scored by today's rules."""
        if self.hand:
            self.hand.figures = None

    def records(self) -> list[HandRecord]:
        """Every known hand, with the one in play last."""
        return [*self.history, self.hand.record()] if self.hand else [*self.history]

    def _between_hands(self, seat: Seat, move: Move | Ruling) -> list[Event]:
        # A loser's last set can bring on the settlement before its ShowTiles arrives.
        if isinstance(move, mv.Pass) or (move == mv.ShowTiles() and seat in self._nothing_to_show):
            return []
        if not isinstance(move, mv.SetOption):
            raise IllegalMove("No hand is being played")
        try:
            self.options = self.options.changed({move.name: move.value})
        except OptionError as error:
            raise IllegalMove(str(error)) from None
        return [OptionSet(self.options.find(move.name).name, move.value)]
