"""A game with all that goes with it, whichever kind of file it came from or goes to."""

from collections.abc import Callable
from functools import partial

from attrs import Factory, define, evolve, frozen

from mjserver.records.people import Person, Tier
from mjserver.records.standings import Challenge
from mjserver.rules.game import Game
from mjserver.rules.hand import HandRecord
from mjserver.rules.options import Options

MAX_MATCHES = 1000
MAX_OWNERS = 64
MAX_OWNER_LENGTH = 128

MJPF_DRAWS = {"FlowersLoose": 1}
"""The options with which a seed deals what MJPF deals. A new game from a seed starts with them."""


def mjpf_draws(options: Options) -> dict[str, int]:
    """Those of `MJPF_DRAWS` that a rule set has. One that lacks them always deals so."""
    return {name: value for name, value in MJPF_DRAWS.items() if options.offered.get(name)}


@frozen
class Board:
    """One hand, dealt alike wherever it is played."""

    seed: int
    dealer: int
    """The place that is East."""
    wind: int


@frozen
class Tournament:
    seed: int
    matches: int
    results: tuple[tuple[int, ...], ...] = ()
    """The final totals, by player, of the matches before the one in play."""
    boards: tuple[Board, ...] = ()
    """If there are any, they take the place of the seed, and each match is one of them."""


@define(eq=False)
class GameSession:
    """A game with its players and the terms on which it is played, live or from a file."""

    game: Game = Factory(Game)
    people: tuple[Person, ...] = ()
    """In player order. Empty for a deal, at which nobody has sat down yet."""
    manager: int = 0
    """An id; 0 lets everybody set options, and -1 nobody."""
    tier: Tier | None = None
    training: bool = False
    human: int | None = None
    """The player whose place the person who opens this takes."""
    to_beat: int | None = None
    """What that player must gain in the first hand to beat the sender."""
    opponents: tuple[Person, ...] = ()
    """Who the sender of a challenge had at each place, for seating the same robots."""
    tournament: Tournament | None = None
    mjpf_ruleset: str | None = None
    """The `ruleset` of the deal that it began from, which documents made from it keep."""
    owners: tuple[str, ...] = ()
    """Digests by which a server knows who may load its save. A save keeps the last `MAX_OWNERS`."""
    from_mjs: bool = False
    file: str = ""
    """The file in its table's folder that it was resumed from, and may be saved over."""
    remarks: tuple[str, ...] = ()
    """What the user should be told about how the document was read."""

    @property
    def dealt(self) -> bool:
        """Whether there has been a first deal, in this match or an earlier one."""
        earlier_matches = self.tournament and self.tournament.results
        return bool(self.game.hand or self.game.standing.hands or earlier_matches)

    @property
    def own_place(self) -> int:
        """That of whoever opens the game: `human`, or else the first that no robot has."""
        if self.human is not None:
            return self.human
        return next((place for place, person in enumerate(self.people) if not person.robot), 0)

    @property
    def challenge(self) -> Challenge | None:
        """None too if the hand that decided it is no longer on record."""
        if self.to_beat is None:
            return None
        place, game = self.human or 0, self.game
        if not game.standing.hands:
            return Challenge(place, self.to_beat)
        first = game.history[0] if game.history else None
        if first is None or first.standing.hands or first.result is None:
            return None
        return Challenge(place, self.to_beat, first.result.changes[first.standing.seat_of(place)])

    def snapshot(self) -> Callable[[], "GameSession"]:
        """Makes copies of the game as it is now, later or in another thread or process.

        Taking it is quick, since the hand in play is replayed only for each copy. Copies share
        what never changes, which matters with thousands of tables.
        """
        record = self.game.hand.record() if self.game.hand else None
        return partial(self._before_the_hand()._copy_with, record)

    def _copy_with(self, record: HandRecord | None) -> "GameSession":
        session = self._before_the_hand()
        if record:
            session.game.resume(record)
        return session

    def _before_the_hand(self) -> "GameSession":
        return evolve(self, game=evolve(self.game, history=self.game.history.copy(), hand=None))
