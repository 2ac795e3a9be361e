"""The play of one game at a table: moves, pauses, the claim clock, and hand after hand."""

import math

from mjserver.records.session import GameSession
from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.hand import Hand
from mjserver.rules.legality import can_go_out, why_not
from mjserver.rules.moves import IllegalMove, Move, Ruling, Seat
from mjserver.rules.position import Phase
from mjserver.rules.wall import WallError
from mjserver.store.rows import HeldOption
from mjserver.table.broadcast import Broadcaster
from mjserver.table.catch_up import catch_up
from mjserver.table.client import Client
from mjserver.table.clock import Clock
from mjserver.table.dealer import Dealer
from mjserver.table.effects import CannotDeal, Effect, GameEnded, HandEnded
from mjserver.table.lifecycle import Lifecycle, Status
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import ADVANCED, NOT_ACTIVE, NOTED, NOTHING, MoveRequest, Outcome
from mjserver.table.roster import Roster
from mjserver.table.settings import TableSettings
from mjserver.table.stalls import Stalls
from mjserver.table.take_back import before_last_choice
from mjserver.table.waits import Waits
from mjserver.table.xmj import PlayerOptions
from mjserver.wire.options import option_notice
from mjserver.wire.setup import new_hand_notice
from mjserver.wire.versions import check_available
from protocol import notices as nt
from protocol.tiles import Tile

MAX_PAUSE_TEXT = 100
TOO_LATE = "That claim came too late: its tile is no longer on offer"

_PLAYING, _CLAIMS = Status.PLAYING, Phase.CLAIMS  # these are looked up for every move


class Play:
    """It alone changes the game, and it starts and stops play as players come and go."""

    def __init__(
        self,
        lifecycle: Lifecycle,
        roster: Roster,
        broadcaster: Broadcaster,
        player_options: PlayerOptions,
        settings: TableSettings,
        effects: list[Effect],
        hand_limit: int | None,
    ) -> None:
        """`set_game` must follow."""
        self._lifecycle, self._roster, self._broadcaster = lifecycle, roster, broadcaster
        self._player_options, self._settings, self._effects = player_options, settings, effects
        self._seated_ids: tuple[int, ...] = ()
        self.hand_limit = hand_limit

    @property
    def active(self) -> bool:
        return self._lifecycle.status is Status.PLAYING

    def set_game(self, now: float, session: GameSession, salt: str = "") -> None:
        """Everybody must then be caught up."""
        self._lifecycle.become(Status.SUSPENDED if session.people else Status.WAITING)
        self.session, self.game = session, session.game
        self.clock, self.waits = Clock(), Waits(now)
        self.dealer = Dealer(self.game, salt, promises=not self._settings.debug)  # see `swap_tile`
        self.stalls = Stalls()
        self.held_options: dict[str, HeldOption] = {}
        """By name, the changes to be made when this hand ends."""
        self._deal_failed = False
        self._paused_at: dict[Player, tuple[int, int]] = {}

    def seat_of(self, player: Player) -> Seat:
        return self.game.standing.seat_of(player.place)

    def movers(self) -> list[Player]:
        """The players whose move the hand needs next."""
        if self.game.hand is None:
            return []
        seated = self.game.standing.by_seat(self._roster.players)
        return [seated[seat] for seat in self.game.hand.position.awaited()]

    def awaited(self) -> list[Player]:
        """The players who are keeping the others waiting."""
        roster = self._roster
        if self.active:
            unready = self.clock.unready
            return [player for player in roster if player.id in unready] or self.movers()
        # After a load or a restart, nobody is waited for until somebody is back.
        if self._lifecycle.status is Status.SUSPENDED and any(
            p.came_at is not None for p in roster
        ):
            return [player for player in roster if not player.present]
        return []

    def send_catch_up(self, client: Client, player: Player | None) -> None:
        """Bring a client up to date. Only after this does it see any tile."""
        game, roster, pause = self.game, self._roster, self.clock.pause
        seat = self.seat_of(player) if player else None
        self._broadcaster.add(client, seat)
        self._seated_ids = game.standing.by_seat(roster.ids)
        digest = self.dealer.promise(game)
        told = catch_up(game, roster.ids, seat, roster.manager, client.version, digest)
        self._broadcaster.write(client, told)
        if self.active:
            if pause:
                ready = set(roster.ids) - {pause.exempt, *self.clock.unready}
                self._broadcaster.send(client, pause, *map(nt.PlayerReady, sorted(ready)))
            self._broadcaster.send(client, self._start_play())

    def suspend(self, now: float, reason: str | None) -> None:
        if self.active:
            self._lifecycle.become(Status.SUSPENDED)
            self.clock.stop_claims(max(now, self._broadcaster.drained_at))
            if reason:
                self._broadcaster.send_all(nt.StopPlay(reason))

    def resume(self, now: float, *, pause: bool = True) -> None:
        """Play on, if everybody is here."""
        roster, hand = self._roster, self.game.hand
        missing = any(not player.present and player not in roster.leavers for player in roster)
        if self._lifecycle.status is not Status.SUSPENDED or missing:
            return
        if self.game.over:
            self._effects.append(GameEnded(self.game.standing.dealer, early=False))
            return
        self._lifecycle.become(Status.PLAYING)
        if self.clock.pause and self.clock.pause.requester:
            self.waits.restart(now)
        # Whoever came while play was suspended has not heard of a pause that is pending.
        if pause or self.clock.pause or hand is None:
            self._start_pause(now, "to continue play" if hand else "to start hand")
        self._broadcaster.send_all(self._start_play())
        self._continue_claims(now)
        for leaver in roster.leavers:
            self.ready(now, leaver)
        if hand and hand.position.robbing:
            # The reference's robot never answers a kong that it finds pending.
            for seat in hand.position.awaited():
                if why_not(hand.position, seat, mv.MahJong()):
                    self._play(now, seat, mv.Pass())

    def ready(self, now: float, player: Player) -> Outcome:
        pause = self.clock.pause
        if not self.active:
            raise Refusal(NOT_ACTIVE)
        if pause is None or player.id not in self.clock.unready:
            return NOTHING
        self.clock.ready(player.id)
        self._broadcaster.send_all(nt.PlayerReady(player.id))
        if self.clock.pause:
            return NOTED
        if pause.requester:
            self.waits.restart(now)
        if self.game.hand is None:
            self._deal(now)
        self._continue_claims(now)
        return ADVANCED

    def move(self, now: float, seat: Seat, request: MoveRequest) -> Outcome:
        """Make a player's move, unless it is late or early. Raises `Refusal` or `IllegalMove`."""
        if self._lifecycle.status is not _PLAYING:
            raise Refusal(NOT_ACTIVE)
        move, serial, hand = request.move, request.serial, self.game.hand
        if serial is None:
            if self.clock.pause and isinstance(move, mv.Discard):
                raise Refusal("Play is paused until everybody is ready")
        elif hand and serial != hand.position.serial and hand.position.phase is _CLAIMS:
            if isinstance(move, mv.Pass):
                return NOTHING
            late = 0 < serial < hand.position.serial
            raise Refusal(TOO_LATE if late else "That claim is not for the tile now on offer")
        try:
            return self._play(now, seat, move)
        except IllegalMove:
            if serial and not self._is_on_offer(seat):
                raise Refusal(TOO_LATE) from None
            player = self.game.standing.by_seat(self._roster.players)[seat]
            if hand and hand.position.rules.known_to_xmj and not player.kind:
                self.stalls.refused(now, hand, seat, move, self.waits.so_far(now, player))
            raise

    def end_stalls(self, now: float) -> None:
        """If play is stopped, the client will try again when it goes on."""
        while found := self.stalls.next_move(now, self.game.hand):
            if self.active and not self.clock.pause:
                self._play(now, *found)

    def close_claims(self, now: float) -> None:
        """Pass for whoever has not answered, if the time is up."""
        if now >= self.clock.claims_close and self.game.hand:
            self.clock.start_claims(math.inf)
            for seat in self.game.hand.position.awaited():
                self._play(now, seat, mv.Pass(timed_out=True))

    def request_pause(self, now: float, player: Player, text: str) -> None:
        hand = self.game.hand
        # The reference refuses a pause during claims, so its clients are refused one too.
        phases = (Phase.TURN, Phase.CLAIMS) if player.kind else (Phase.TURN,)
        if hand and hand.position.phase not in phases:
            raise Refusal("Play can be paused between hands, or while a player is to discard")
        moment = self.game.standing.hands, len(hand.moves) if hand else -1
        if self._paused_at.get(player) == moment:  # or one player could stop the rest for ever
            raise Refusal("You have already asked for a pause since the last move")
        self._paused_at[player] = moment
        # The original clients crash on a pause with no text.
        text = text[:MAX_PAUSE_TEXT].strip() or "to continue play"
        self._start_pause(now, text, requester=player.id)
        self.waits.restart(now)

    def can_go_out(self, player: Player, tile: Tile) -> bool:
        hand = self.game.hand
        return bool(hand and can_go_out(hand.position, self.seat_of(player), tile))

    def set_option(self, player: Player, name: str, word: str) -> nt.Notice | None:
        """Returns the notice of the change, unless it is held. Raises what the rules raise."""
        game, option = self.game, self.game.options.find(name)
        check_available(game.options, option.name)
        value = option.parse(word)
        # A page goes from one hand's result straight to the next deal, with no moment to ask in.
        if game.hand and not option.mid_hand and player.kind == "page":
            self.held_options[option.name] = HeldOption(option.name, value, player.id)
            return None
        return self._change_option(option.name, value, player.id)

    def swap_tile(self, now: float, player: Player, old: Tile, new: Tile) -> None:
        """Swapped tiles would not agree with a seed, so with --debug none is promised."""
        if not self._settings.debug:
            raise Refusal("Tiles can be swapped only on a server started with --debug")
        self._play(now, self.seat_of(player), mv.SwapTile(old, new))

    def take_back(self, now: float, player: Player) -> None:
        """Return the hand to the player's last choice. Everybody must then be caught up."""
        game = self.game
        if game.hand is None or self._roster.leavers:
            raise Refusal("A move can be taken back only while its hand is being played")
        record = before_last_choice(game.hand.record(), self.seat_of(player))
        self.suspend(now, f"{player.label} takes back a move")
        game.hand = None
        game.resume(record)
        self.clock = Clock()
        self.waits.restart(now)

    def end_without(self, now: float, player: Player) -> None:
        """End the game because a player has gone, though a hand that is won is scored first."""
        game, seat = self.game, self.seat_of(player)
        position = game.hand.position if game.hand else None
        last = game.history[-1].standing if game.history else game.standing
        declaring = position is not None and position.phase is Phase.DECLARING
        after_round = position is None and last.rounds < game.standing.rounds
        moment = 2 if after_round else 0 if position and not declaring else 1
        self._roster.penalise(player, self._settings.penalties[moment])
        self._broadcaster.send_chat(
            f"{player.label} (player {player.id}) has gone, which ends the game"
        )
        if position is None:
            self._effects.append(GameEnded(last.dealer, early=True))
        elif not (declaring and self.active):
            self._play(now, seat, mv.Abandon())
        else:
            self.ready(now, player)
            if seat in position.awaited():
                self._play(now, seat, mv.Abandon() if seat == position.turn else mv.ShowTiles())

    def end_with_this_hand(self) -> None:
        """A game that has had no deal gets one hand."""
        game = self.game
        if game.hand or not game.standing.hands:
            self.hand_limit = game.standing.hands + 1
        elif not game.over:
            self._effects.append(GameEnded(game.standing.dealer, early=True))

    def finish(self, now: float) -> None:
        self.suspend(now, None)
        self._lifecycle.become(Status.OVER)
        self.game.over = True
        self._broadcaster.send_all(nt.GameOver())

    def _play(self, now: float, seat: Seat, move: Move | Ruling) -> Outcome:
        """Put a move through the rules, and tell the table what follows."""
        game = self.game
        hand = game.hand
        events = game.play(seat, move)
        if not events or hand is None:
            return NOTHING
        self._broadcaster.send_events(events, self._seated_ids, now)
        last = type(events[-1])
        if last is ev.Passed:
            return NOTED
        if last is ev.Claimed:  # the claims stay open
            return ADVANCED
        if type(events[0]) is ev.ChowGranted:  # only asked for its place once more
            return NOTHING
        if self._player_options.informed:
            self._player_options.send_tiles(hand.position, events, self._seated_ids)
        if last is not ev.TileSwapped:
            self._ask_anew(now, hand)
        if game.hand is None:
            self._end_hand(now, hand)
        elif last is ev.OpeningFinished and hand.position.phase is Phase.TURN:
            self._start_pause(now, "to start play", exempt=self._seated_ids[0])
        return ADVANCED

    def _change_option(self, name: str, value: int, setter: int) -> nt.Notice:
        # A repeat is announced but not recorded, so that it cannot make the hand's record grow.
        if value != self.game.options.value_of(name):
            self.game.play(0, mv.SetOption(name, value))
        return option_notice(self.game.options, name, setter)

    def _ask_anew(self, now: float, hand: Hand) -> None:
        drained_at = self._broadcaster.drained_at
        asked_at = now if now > drained_at else drained_at
        self.waits.restart(asked_at)
        timed = hand.position.phase is _CLAIMS and not self.clock.pause
        self.clock.start_claims(asked_at + self._claim_seconds() if timed else math.inf)

    def _continue_claims(self, now: float) -> None:
        hand = self.game.hand
        if hand and hand.position.phase is _CLAIMS and not self.clock.pause:
            asked_at = max(now, self._broadcaster.drained_at)
            self.clock.continue_claims(asked_at, self._claim_seconds())

    def _claim_seconds(self) -> float:
        options = self.game.options
        grace = options.timeout_grace if self._player_options.local_timeouts else 0
        return options.timeout + grace if options.timeout else math.inf

    def _is_on_offer(self, seat: Seat) -> bool:
        position = self.game.hand.position if self.game.hand else None
        if position is None or position.offer is None:
            return False
        return position.phase is _CLAIMS or position.turn == seat

    def _start_pause(self, now: float, text: str, exempt: int = 0, requester: int = 0) -> None:
        pause = nt.Pause(exempt, requester, text)
        self.clock.start_pause(now, pause, self._roster.ids)
        self._broadcaster.send_all(pause)

    def _start_play(self) -> nt.StartPlay:
        hand = self.game.hand
        on_turn = hand and hand.position.phase in (Phase.OPENING, Phase.TURN, Phase.PLACING)
        return nt.StartPlay(self._seated_ids[hand.position.turn] if hand and on_turn else 0)

    def _deal(self, now: float) -> None:
        game, standing, broadcaster = self.game, self.game.standing, self._broadcaster
        try:
            notices, events = self.dealer.deal(game)
        except WallError as error:
            broadcaster.send_chat(f"Cannot deal: {error}")
            if self._deal_failed:
                self._effects.append(CannotDeal(f"cannot deal: {error}"))
            else:  # the manager gets one chance to put this right, by changing Flowers
                self._deal_failed = True
                self._start_pause(now, "to start hand")
            return
        assert game.hand is not None
        self._deal_failed = False
        if not self._settings.history:
            game.history.clear()
        self._seated_ids = standing.by_seat(self._roster.ids)
        broadcaster.send_all(*notices, new_hand_notice(standing, self._roster.ids))
        broadcaster.send_events(events, self._seated_ids, None)
        if self._player_options.informed:
            self._player_options.send_tiles(game.hand.position, events, self._seated_ids)
        self._ask_anew(now, game.hand)

    def _end_hand(self, now: float, hand: Hand) -> None:
        self._broadcaster.send_all(*self.dealer.reveal(hand.wall))
        for player in self._roster:  # from now on, seats are those of the next hand
            for client in filter(None, (player.client, player.stand_in)):
                self._broadcaster.add(client, self.seat_of(player))
        self._effects.append(HandEnded(hand.position))
        for held in self.held_options.values():
            self._broadcaster.send_all(self._change_option(held.name, held.value, held.setter))
        self.held_options = {}
        early = bool(self._roster.leavers)
        if self.game.standing.hands == self.hand_limit:
            self.game.over = True
        if early or self.game.over:
            self._effects.append(GameEnded(hand.position.standing.dealer, early))
        else:
            self._start_pause(now, "to start next hand")
