"""The play of one table: moves, pauses, the claim clock, and hand after hand."""

import math
import secrets
from collections.abc import Sequence

from attrs import Factory, define, evolve

from mjserver.records.session import GameSession
from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.fairness import seed_digest
from mjserver.rules.game import Game
from mjserver.rules.legality import why_not
from mjserver.rules.moves import Move, Ruling, Seat
from mjserver.rules.position import Phase, Position
from mjserver.rules.seeds import match_seed
from mjserver.rules.wall import Schedule, Wall, WallError
from mjserver.table import results
from mjserver.table.catch_up import catch_up, info_tiles
from mjserver.table.house import House, HouseRules, Seating
from mjserver.table.peer import Peer
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.voice import Voice
from mjserver.wire.setup import new_hand_notice
from protocol import notices as nt

STATES = ("waiting", "playing", "suspended", "over")

_ANSWERS = (ev.Passed, ev.Claimed, ev.ClaimDenied, ev.ChowGranted, ev.DangerAnnounced, ev.Scored)


@define(eq=False)
class Table:
    """It has no sockets and no clock: set `now`, call a method, then see to `deadline`."""

    name: str
    rules: HouseRules
    house: House
    session: GameSession
    seating: Seating = Seating.ARRIVAL
    game_id: str = Factory(lambda: secrets.token_hex(8))
    note: dict[str, str] = Factory(dict)
    """The embedding host's own, kept in the store."""
    players: list[Player] = Factory(list)
    """In player order once `started`; until then, whoever has come."""
    started: bool = False
    """Whether the four players and their seats are fixed."""
    active: bool = False
    halted: bool = False
    """Suspended by the server, whoever is present."""
    ending: bool = False
    """The game ends with this hand."""
    closed: bool = False
    trouble: str = ""
    """Why the last attempt to deal failed."""
    stuck: bool = False
    files: list[str] = Factory(list)
    """Those that this game may be saved over, with the latest last."""
    empty_since: float | None = None
    salt: str = ""
    """Of the seed that was promised for the hand in play."""
    local_timeouts: bool = False
    info_tiles: bool = False
    """Whether anybody has ever asked for InfoTiles."""
    revision: int = 0
    """Goes up with each change to be stored, other than a move."""
    now: float = 0.0
    progress_at: float = 0.0
    """When the players last had something new to answer."""
    voice: Voice = Factory(Voice)
    pause: nt.Pause | None = None
    unready: Sequence[int] = ()
    _claims_close: float = math.inf
    _seated_ids: tuple[int, ...] = ()
    _rounds_told: int = 0

    @property
    def game(self) -> Game:
        return self.session.game

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(player.id for player in self.players)

    @property
    def deadline(self) -> float:
        return -math.inf if self.stuck else min(self._claims_close, self.voice.deadline)

    @property
    def finished(self) -> bool:
        """Whether GameOver has been said."""
        return self.ending and self.game.over

    @property
    def state(self) -> str:
        return STATES[3 if self.game.over else 1 if self.active else 2 if self.started else 0]

    def player(self, player_id: int) -> Player:
        for player in self.players:
            if player.id == player_id:
                return player
        raise Refusal(f"There is no player {player_id}")

    def seat_of(self, player: Player) -> Seat:
        return self.game.standing.seat_of(player.place)

    def awaited(self) -> list[Player]:
        """The players who are keeping the others waiting."""
        if self.pause or self.game.hand is None:
            return [player for player in self.players if player.id in self.unready]
        seated = self.game.standing.by_seat(self.players)
        return [seated[seat] for seat in self.game.hand.position.awaited()]

    def tell(self, text: str) -> None:
        """A word from the server to everybody."""
        self.voice.say(nt.Message(0, 0, text))

    def changed(self) -> None:
        """Note a change of players, or of anything else that a save or the store holds."""
        self.revision += 1
        if self.started:
            self.session.people = tuple(player.person() for player in self.players)

    def brief(self, peer: Peer) -> None:
        """Bring a listener up to date. Only after this does it see any tile."""
        game = self.game
        seat = self.seat_of(peer.player) if peer.player else None
        self.voice.audience[peer] = seat
        self._seated_ids = game.standing.by_seat(self.ids)
        seed = game.hand.wall.seed if game.hand and self.salt else None
        digest = "" if seed is None else seed_digest(seed, self.salt)
        manager = self.session.manager
        self.voice.write(peer, catch_up(game, self.ids, seat, manager, peer.version, digest))
        if self.active:
            if self.pause:
                ready = set(self.ids) - {self.pause.exempt, *self.unready}
                self.voice.say_to(peer, self.pause, *map(nt.PlayerReady, sorted(ready)))
            self.voice.say_to(peer, self._start_play())

    def begin(self) -> None:
        """Tell everybody of the game afresh."""
        self.active, self.pause, self.unready = False, None, ()
        self._rounds_told = self.game.standing.rounds
        for peer in self.voice.audience:
            self.brief(peer)

    def suspend(self, reason: str | None) -> None:
        if self.active and reason:
            self.voice.say(nt.StopPlay(reason))
        self.active, self._claims_close = False, math.inf

    def resume(self, *, pause: bool = True) -> None:
        """Play on, if everybody is here."""
        if self.active or self.halted or not self.started or self.finished:
            return
        absent = [player for player in self.players if not player.present]
        if any(player.robot or not self.ending for player in absent):
            return
        if self.game.over:
            self._end_match(self.game.standing.dealer)
            return
        hand = self.game.hand
        self.active = True
        # Whoever came while play was suspended has not heard of a pause that is pending.
        if pause or self.pause or hand is None:
            self.start_pause("to continue play" if hand else "to start hand")
        self.voice.say(self._start_play())
        for leaver in absent:
            self.ready(leaver)
        self._start_clock()
        if hand and hand.position.robbing:
            # The reference's robot never answers a kong that it finds pending.
            for seat in hand.position.awaited():
                if why_not(hand.position, seat, mv.MahJong()):
                    self.play(seat, mv.Pass())

    def start_pause(self, text: str, exempt: int = 0, requester: int = 0) -> None:
        self.pause = nt.Pause(exempt, requester, text)
        self.unready = [player.id for player in self.players if player.id != exempt]
        self._claims_close = math.inf
        self.progress_at = max(self.now, self.voice.heard_by)
        self.voice.say(self.pause)

    def ready(self, player: Player) -> bool:
        """Take a Ready, and say whether it was wanted."""
        if player.id not in self.unready:
            return False
        self.unready = [other for other in self.unready if other != player.id]
        self.voice.say(nt.PlayerReady(player.id))
        if not self.unready:
            self.pause = None
            if self.game.hand is None:
                self._deal()
            self._start_clock()
        return True

    def move(self, seat: Seat, move: Move, serial: int | None) -> list[ev.Event]:
        """`play` a player's move, unless it is late or early. Raises `Refusal` or `IllegalMove`."""
        if serial is not None and (hand := self.session.game.hand):
            if serial != hand.position.serial and hand.position.phase is Phase.CLAIMS:
                if isinstance(move, mv.Pass):
                    return []
                raise Refusal("That claim is not for the tile now on offer")
        elif self.pause and isinstance(move, mv.Discard):
            raise Refusal("Play is paused until everybody is ready")
        return self.play(seat, move)

    def play(self, seat: Seat, move: Move | Ruling) -> list[ev.Event]:
        """Put a move through the rules and tell the table. Returns the events that advance play."""
        game = self.session.game
        hand = game.hand
        events = game.play(seat, move)
        if not events or hand is None:
            return []
        self.voice.announce(events, self._seated_ids, self.now)
        last = type(events[-1])
        if last is ev.Passed or last is ev.Claimed:  # the claims stay open
            return events
        position = hand.position
        if type(events[0]) is ev.ChowGranted:  # only asked for its place once more
            return []
        if self.info_tiles:
            self._tell_tiles(position, events)
        if game.hand is None:
            self._end_hand(position, hand.wall)
        elif last is ev.OpeningFinished and position.phase is Phase.TURN:
            self.start_pause("to start play", exempt=self._seated_ids[0])
        elif last is not ev.TileSwapped:
            self._start_clock()
        return events

    def tick(self) -> None:
        self.voice.release(self.now)
        if self.now >= self._claims_close and self.game.hand:
            self._claims_close = math.inf
            for seat in self.game.hand.position.awaited():
                self.play(seat, mv.Pass(timed_out=True))

    def end_game(self, last_dealer: int) -> None:
        self.game.over, self.ending = True, True
        self.suspend(None)
        self.changed()
        self.voice.say(nt.GameOver())
        totals = self.game.standing.totals
        self.house.report(self, results.final_scores(self.players, totals, last_dealer))

    def _start_play(self) -> nt.StartPlay:
        hand = self.game.hand
        on_turn = hand and hand.position.phase in (Phase.OPENING, Phase.TURN, Phase.PLACING)
        return nt.StartPlay(self._seated_ids[hand.position.turn] if hand and on_turn else 0)

    def _start_clock(self) -> None:
        game, heard_by = self.session.game, self.voice.heard_by
        self.progress_at = self.now if self.now > heard_by else heard_by
        self._claims_close = math.inf
        timed = game.hand and game.hand.position.phase is Phase.CLAIMS and not self.pause
        if timed and game.options.timeout:
            grace = game.options.timeout_grace if self.local_timeouts else 0
            self._claims_close = self.progress_at + game.options.timeout + grace

    def _deal(self) -> None:
        game, standing = self.game, self.game.standing
        notices: list[nt.Notice] = []
        wall, self.salt = None, ""
        if game.schedule.is_secret:
            seed = secrets.randbits(64)
            wall = Wall.from_seed(seed, game.options)
            if not self.rules.debug:  # swapped tiles would not agree with the seed
                self.salt = secrets.token_hex(16)
                notices.append(nt.SeedPromised(seed_digest(seed, self.salt)))
        try:
            events = game.deal(wall)
        except WallError as error:
            # The manager gets one chance to put this right, by changing Flowers.
            self.stuck, self.trouble = bool(self.trouble), f"cannot deal: {error}"
            self.tell(f"Cannot deal: {error}")
            if not self.stuck:
                self.start_pause("to start hand")
            return
        self.trouble = ""
        if standing.rounds != self._rounds_told:
            self._rounds_told = standing.rounds
            notices.append(nt.NewRound(standing.wind))
        self.changed()
        self._seated_ids = standing.by_seat(self.ids)
        for peer in self.voice.audience:
            self.voice.audience[peer] = self.seat_of(peer.player) if peer.player else None
        self.voice.say(*notices, new_hand_notice(standing, self.ids))
        self.voice.announce(events, self._seated_ids, None)
        assert game.hand is not None
        self._tell_tiles(game.hand.position, events)

    def _tell_tiles(self, position: Position, events: Sequence[ev.Event]) -> None:
        for peer, own in self.voice.audience.items():
            if peer.info_tiles:
                moved = (e for e in events if not isinstance(e, _ANSWERS))
                seats = {event.seat for event in moved if hasattr(event, "seat")}
                if position.win and any(isinstance(e, ev.WentOut) and e.robbed for e in events):
                    seats.add(position.supplier)
                for seat in sorted(seats):
                    tiles = info_tiles(
                        self._seated_ids[seat], position.holdings[seat], own=seat == own
                    )
                    self.voice.say_to(peer, tiles)

    def _end_hand(self, position: Position, wall: Wall) -> None:
        session = self.session
        self._claims_close = math.inf
        if self.salt and wall.seed is not None:
            self.voice.say(nt.SeedRevealed(wall.seed, self.salt))
        self.salt = ""
        self.changed()
        self.house.report(self, results.hand_result(position, self.players))
        if session.to_beat is not None and position.standing.hands == 0:
            challenger = session.human or 0
            gained = position.changes[position.standing.seat_of(challenger)]
            self._proclaim(
                results.challenge_verdict(self.players[challenger], gained, session.to_beat)
            )
        self.house.hand_ended(self, position)
        if not self.rules.history:
            self.game.history.clear()
        if self.ending:
            self.end_game(position.standing.dealer)
        elif self.game.over:
            self._end_match(position.standing.dealer)
        else:
            self.start_pause("to start next hand")

    def _end_match(self, last_dealer: int) -> None:
        game, tournament = self.game, self.session.tournament
        if tournament is None:
            self.end_game(last_dealer)
            return
        tournament = evolve(tournament, results=(*tournament.results, game.standing.totals))
        self._proclaim(results.tournament_standings(self.players, tournament))
        if len(tournament.results) >= tournament.matches:
            self.end_game(last_dealer)
            return
        # No GameOver between matches, since clients leave when they hear it.
        schedule = Schedule(match_seed(tournament.seed, len(tournament.results)), is_match=True)
        self.session = evolve(
            self.session, game=Game(game.options, schedule), tournament=tournament
        )
        self.changed()
        self.begin()
        self.resume()

    def _proclaim(self, text: str) -> None:
        self.tell(text)
        self.house.report(self, text)
