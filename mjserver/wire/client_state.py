"""A client's picture of its table, built from the notices that it receives."""

from attrs import evolve

from mjserver.rules.events import Event, ImpossibleEvent, OptionSet, Settled, WashedOut
from mjserver.rules.fairness import why_unfair
from mjserver.rules.moves import Move
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.sets.registry import DEFAULT_RULES, RULE_SETS
from mjserver.rules.standing import Standing
from mjserver.rules.view import View
from mjserver.wire.events import event_for
from mjserver.wire.setup import read_game_notice
from mjserver.wire.versions import at_protocol
from protocol import notices as nt
from protocol.codec import ProtocolError


class ClientState:
    """Follows one table, on our server or the reference, as a player or a spectator."""

    def __init__(self) -> None:
        self.id = 0
        """Our own id. It stays 0 for a spectator, whose view is East's with nothing to see."""
        self.names: dict[int, str] = {}
        self.ids: tuple[int, ...] = ()
        """In player order, once the game is set up."""
        self.manager = 0
        self.options = Options()
        self.standing = Standing()
        """Before the hand in play; once that is over, before the next."""
        self.view: View | None = None
        """The hand in play, or the one that has just ended."""
        self.events: list[Event] = []
        """What we have seen of that hand."""
        self.active = False
        self.over = False
        self.pause: nt.Pause | None = None
        self.unready: set[int] = set()
        self.stood_in_for: set[int] = set()
        self.unfair: str | None = None
        """What was wrong with that hand's seed, if it was checked and found wanting."""
        self._announced = DEFAULT_RULES, nt.Stakes(0, 0)
        """What the lines before the next Game have said."""
        self._digest: str | None = None
        self._options_at_deal = self.options
        self._seated: tuple[int, ...] = ()

    @property
    def must_ready(self) -> bool:
        return self.active and self.id in self.unready

    @property
    def is_asked(self) -> bool:
        """Whether the hand waits for our move, and no replacement tile is still on its way."""
        view = self.view
        if not (view and self.active and self.id) or self.pause or view.seat not in view.awaited():
            return False
        if view.phase not in (Phase.OPENING, Phase.TURN):
            return True
        over_sets = 2 if view.phase is Phase.TURN or view.seat == 0 else 1  # in a hand of any size
        return sum(view.mine.counts) % 3 == over_sets

    def legal_moves(self) -> list[Move]:
        """The moves that the table would take from us now."""
        if self.view is None or not self.active or self.pause or not self.id:
            return []
        return self.view.legal_moves()

    def hear(self, notice: nt.Notice) -> Event | None:
        """Take in a notice. Returns the event of play that it reported, if any.

        Raises `ProtocolError` if it cannot follow from the earlier ones; the picture is then lost.
        """
        try:
            return self._hear(notice)
        except ImpossibleEvent as error:
            name = notice.__class__.__name__
            raise ProtocolError(f"the server's {name} does not fit the game so far") from error

    def _hear(self, notice: nt.Notice) -> Event | None:
        event = event_for(notice, self._seated, self.options)
        if event is None:
            self._hear_of_table(notice)
        elif isinstance(event, OptionSet):
            self._set_option(event)
        elif self.view:
            self.view.apply(event)
            self.events.append(event)
            if isinstance(event, Settled | WashedOut):
                self.standing = self.view.standing_after()
        return event

    def _set_option(self, event: OptionSet) -> None:
        try:
            self.options = self.options.changed({event.name: event.value})
        except OptionError:
            return  # listed, though this game's protocol disables it
        if self.view and self.view.phase is not Phase.OVER:
            self.view.apply(event)

    def _hear_of_table(self, notice: nt.Notice) -> None:
        match notice:
            case nt.PlayerReady():
                self.unready.discard(notice.id)
                if not self.unready:
                    self.pause = None
            case nt.Pause():
                self.pause, self.unready = notice, set(self.ids) - {notice.exempt}
            case nt.NewHand() if notice.east in self.ids:
                self._start_hand(self.ids.index(notice.east))
            case nt.NewRound():
                self.standing = evolve(self.standing, wind=notice.wind)
            case nt.ConnectReply():
                self.id, self.active = notice.id, False
            case nt.Player(name=""):
                self.names.pop(notice.id, None)
            case nt.Player():
                self.names[notice.id] = notice.name
            case nt.Game():
                try:
                    self.standing, self.ids = read_game_notice(notice)
                except ValueError as error:
                    raise ProtocolError(f"the server's Game makes no sense: {error}") from None
                (rules, stakes), self._announced = self._announced, (DEFAULT_RULES, nt.Stakes(0, 0))
                self.standing = evolve(
                    self.standing, counters=stakes.counters, deposits=stakes.deposits
                )
                self.options = at_protocol(rules.options, notice.version)
                self.manager, self.view, self.events = notice.manager, None, []
                self.pause, self.unready, self.over = None, set(), False
            case nt.Rules():
                if notice.name not in RULE_SETS:
                    raise ProtocolError(f"we do not know the rules {notice.name[:40]!r}")
                self._announced = RULE_SETS[notice.name], self._announced[1]
            case nt.Stakes():
                self._announced = self._announced[0], notice
            case nt.Progress():
                self.standing = evolve(self.standing, hands=notice.hands, rounds=notice.rounds)
            case nt.StartPlay() | nt.StopPlay():
                self.active = isinstance(notice, nt.StartPlay)
            case nt.GameOver():
                self.active, self.over = False, True
            case nt.ChangeManager():
                self.manager = notice.manager
            case nt.StandIn():
                (self.stood_in_for.add if notice.active else self.stood_in_for.discard)(notice.id)
            case nt.SeedPromised():
                self._digest = notice.digest
            case nt.SeedRevealed() if self._digest and self.view:
                self.unfair = why_unfair(
                    self._digest, notice.seed, notice.salt, self._options_at_deal, self.events
                )
                self._digest = None

    def _start_hand(self, dealer: int) -> None:
        self.standing = evolve(self.standing, dealer=dealer)
        self._seated = self.standing.by_seat(self.ids)
        seat = self._seated.index(self.id) if self.id in self._seated else 0
        self.view, self.events = View(self.options, self.standing, seat), []
        self.pause, self.unready = None, set()
        self._options_at_deal, self.unfair = self.options, None
