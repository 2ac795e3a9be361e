"""One table: who comes and goes, and whether its game is being played."""

import math
import secrets
from collections.abc import Mapping
from typing import Self

from attrs import evolve

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.store.rows import ChatLine, StoredTable
from mjserver.table import access, xmj
from mjserver.table import commands as cmd
from mjserver.table import effects as fx
from mjserver.table.access import Right
from mjserver.table.attendance import Attendance
from mjserver.table.broadcast import Broadcaster
from mjserver.table.chat import Chat
from mjserver.table.client import Client
from mjserver.table.lifecycle import Lifecycle, Status
from mjserver.table.play import Play
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import NOT_ACTIVE, NOTHING, JoinRequest, MoveRequest, Outcome
from mjserver.table.roster import Roster, usual_robots
from mjserver.table.settings import Seating, TableSettings, TableSpec
from mjserver.table.snapshot import PlayerSummary, TableSnapshot, TableSummary
from mjserver.table.stand_ins import StandIns
from mjserver.wire.options import house_rules_in_words, option_list, option_notice
from mjserver.wire.setup import why_not_known
from protocol import notices as nt
from protocol import requests as rq

RECONNECT_SECONDS = 30.0
TRAINING = "This is a training table: those who play in a browser may have hints."
SEEDED = "The walls here come from a chosen seed: whoever knows or finds it can know every tile."

_SIGNS_OF_LIFE = (rq.Ready, rq.SendMessage, rq.RequestPause)


class Table:
    """It has no sockets and no clock. Each call is told the time, and may leave `effects`.

    A call that raises `Refusal`, `IllegalMove` or `OptionError` has changed nothing.
    """

    def __init__(
        self,
        name: str,
        game_id: str,
        settings: TableSettings,
        spec: TableSpec,
        chat: tuple[ChatLine, ...] = (),
    ) -> None:
        """Use `open` or `restore`."""
        self.name, self.game_id = name, game_id
        self.effects: list[fx.Effect] = []
        self._settings, self._spec = settings, spec
        self._lifecycle, self._roster = Lifecycle(), Roster()
        self._broadcaster = Broadcaster(settings.pause)
        self._player_options = xmj.PlayerOptions(self._broadcaster)
        self._chat = Chat(self._broadcaster, chat, kept=self._private)
        roster, broadcaster, options = self._roster, self._broadcaster, self._player_options
        self._play = Play(
            self._lifecycle, roster, broadcaster, options, settings, self.effects, spec.hand_limit
        )
        joined = nt.Joined(game_id, name)
        self._attendance = Attendance(joined, roster, broadcaster, options, self.effects)
        self._stand_ins = StandIns(
            roster,
            self._play,
            self._attendance,
            broadcaster,
            settings,
            spec,
            self.effects,
        )
        self._files: tuple[str, ...] = ()  # that the game may be saved over, with the latest last
        self._seats_due = -math.inf

    @classmethod
    def open(
        cls,
        now: float,
        name: str,
        settings: TableSettings,
        spec: TableSpec,
        session: GameSession,
        robots: Mapping[int, Person] | None,
    ) -> Self:
        """With robots at the given places, or else the server's usual ones."""
        table = cls(name, secrets.token_hex(8), settings, spec)
        table._load_game(now, session, robots)
        return table

    @classmethod
    def restore(cls, now: float, settings: TableSettings, snapshot: TableSnapshot) -> Self:
        stored, session = snapshot.table, snapshot.session
        spec = TableSpec(
            invitation_hash=stored.invitation_hash,
            opened_from=stored.opened_from,
            from_document=stored.from_document,
            began_as=stored.began_as,
            random_seats=stored.random_seats,
            turn_clock=stored.turn_clock,
            label=stored.label,
            binding=stored.binding,
            hand_limit=stored.hand_limit,
        )
        table = cls(stored.name, stored.game_id, settings, spec, stored.chat)
        table._files = stored.files
        table._stand_ins.recall(stored.stood_in)
        # Before play, a seat is kept only for those who can prove that it is theirs.
        kept = (
            p
            for p in stored.players
            if session.people or p.person.robot or p.token_hash or p.member
        )
        table._roster.replace(map(Player.restore, kept), session.manager)
        table._play.set_game(now, session, stored.salt)
        table._play.held_options = {held.name: held for held in stored.held_options}
        return table

    @property
    def status(self) -> Status:
        return self._lifecycle.status

    @property
    def spec(self) -> TableSpec:
        return self._spec

    @property
    def deadline(self) -> float:
        """When `tick` is next due."""
        play = self._play
        return min(
            play.clock.claims_close, play.stalls.due, self._broadcaster.deadline, self._seats_due
        )

    @property
    def stand_ins(self) -> int:
        return sum(bool(player.stand_in) for player in self._roster.players)

    @property
    def awaited_ids(self) -> list[int]:
        """Of the players who are keeping the others waiting."""
        return [player.id for player in self._play.awaited()]

    @property
    def clients_to_move(self) -> list[Client]:
        """Those of the seats whose move the hand needs next."""
        hand = self._play.game.hand
        seats = hand.position.awaited() if hand else ()
        return [client for client, seat in self._broadcaster.audience.items() if seat in seats]

    @property
    def moves(self) -> list[str] | None:
        """Those of the hand in play. Each hand has a list of its own, which only grows."""
        hand = self._play.game.hand
        return hand.moves if hand else None

    def snapshot(self) -> TableSnapshot:
        spec, session, over = self._spec, self._play.session, self._play.game.over
        stored = StoredTable(
            self.name,
            self.game_id,
            tuple(player.stored(with_penalty=over) for player in self._roster),
            random_seats=spec.random_seats,
            salt=self._play.dealer.salt,
            files=self._files,
            invitation_hash=spec.invitation_hash,
            opened_from=spec.opened_from,
            from_document=spec.from_document,
            began_as=spec.began_as,
            turn_clock=spec.turn_clock,
            label=spec.label,
            binding=spec.binding,
            hand_limit=self._play.hand_limit,
            chat=self._chat.lines,
            stood_in=self._stand_ins.played,
            held_options=tuple(self._play.held_options.values()),
        )
        people = tuple(player.person for player in self._roster) if session.people else ()
        return TableSnapshot(stored, evolve(session, people=people, manager=self._roster.manager))

    def summary(self, now: float) -> TableSummary:
        session, game, awaited = self._play.session, self._play.game, self._play.awaited()
        return TableSummary(
            self.name,
            self.game_id,
            self.status,
            self._spec,
            tuple(self._summarise(now, player, player in awaited) for player in self._roster),
            self._attendance.spectators,
            self._roster.manager,
            game.options,
            {name: held.value for name, held in self._play.held_options.items()},
            game.standing,
            session.dealt,
            session.training,
            session.challenge,
            session.tournament and evolve(session.tournament, seed=0, boards=()),
            self._play.clock.claim_seconds_left(now),
            self._chat.lines,
        )

    def listed(self) -> nt.TableListed | None:
        """Its line in the list of tables. A private table has none."""
        present = sum(player.present for player in self._roster)
        line = nt.TableListed(self.name, self.status.value, present, self._attendance.spectators)
        return None if self._private else line

    def expects(self, origin: str, asked: JoinRequest) -> bool:
        """Whether a client is one of this table's players come back."""
        return not self._ended and access.is_expected(self._roster.players, origin, asked)

    def player_id_of(self, client: Client) -> int | None:
        player = self._attendance.players.get(client)
        return player.id if player else None

    def has_room_for(self, asked: JoinRequest) -> bool:
        """Whether a newcomer could sit down, before the seats are fixed."""
        return len(self._roster.ids) < 4 and asked.id not in self._roster.ids

    def join(self, now: float, client: Client, asked: JoinRequest) -> None:
        """Give a client a seat, or a spectator's place."""
        self._charge_waits(now)
        if asked.ticket:
            self._join_robot(now, client, asked)
            return
        if membership := self._settings.membership:
            access.check_entry(membership, self.game_id, self._spec, self._roster.players, asked)
        if not access.is_admitted(self._roster.players, self._spec.invitation_hash, asked):
            raise Refusal("This table is by invitation: give the whole name that yours shows")
        if asked.watch:
            self._check_rules(asked)
            self._watch(client)
        else:
            self._sit(now, client, asked, *self._find_seat(client, asked))

    def leave(self, now: float, client: Client) -> None:
        if client not in self._attendance.players:
            return
        self._charge_waits(now)
        player, over = self._attendance.players[client], self.status is Status.OVER
        is_person = player is not None and player.client is client and not player.robot
        self._part(now, client, ends_game=is_person)
        if is_person or (player and over):
            self.effects.append(fx.PersonLeft(over))

    def handle(self, now: float, client: Client, request: rq.Request | MoveRequest) -> Outcome:
        player = self._attendance.players[client]
        if player is None:
            raise Refusal("A spectator can only watch")
        if isinstance(request, MoveRequest):
            if player.stand_in or player.ticket:
                return self._move(now, client, player, request)
            return self._play.move(now, self._broadcaster.audience[client] or 0, request)
        if (
            self._stand_ins.timed
            or player.stand_in
            or player.ticket
            or type(request) is not rq.Ready
        ):
            self._charge_waits(now)
        if player.client is client and isinstance(request, _SIGNS_OF_LIFE):
            self._stand_ins.heard_from(now, player)
        if isinstance(request, rq.Ready):
            return self._play.ready(now, player)
        self._serve(now, client, player, request)
        return NOTHING

    def reply(self, client: Client, notice: nt.Notice) -> None:
        """Answer a client after all that is being held back for it."""
        self._broadcaster.send(client, notice)

    def tick(self, now: float) -> None:
        self._broadcaster.release(now)
        self._play.close_claims(now)
        self._play.end_stalls(now)
        if now >= self._seats_due:
            self._seats_due = self._attend_to_seats(now)

    def apply(self, now: float, command: cmd.Command) -> None:
        self._charge_waits(now)
        if isinstance(command, cmd.AddRobots | cmd.Release | cmd.TakeBack):
            self._check_unbound()
        match command:
            case cmd.AddRobots():
                self._add_robots(now, command.robots)
            case cmd.WaitFor() | cmd.StandInFor() | cmd.Release():
                self._manage_seat(now, self._roster.with_id(command.player_id), command)
            case cmd.TakeBack():
                player = self._roster.with_id(command.player_id)
                self._play.take_back(now, player)
                self._catch_all_up()
                self._play.resume(now, pause=False)
            case cmd.Announce():
                self._broadcaster.send_chat(command.text)
            case cmd.AnnounceResult():
                for client, _ in self._attendance:
                    if not client.embedded:
                        self._broadcaster.send(client, nt.Message(0, 0, command.text))
            case cmd.Saved():
                self._files = (*(f for f in self._files if f != command.file), command.file)
                self._broadcaster.send_all(nt.StateSaved(command.player_id, command.file))
            case cmd.Load():
                self._load_for(now, command.asker, command.session)
            case cmd.NextGame():
                # No GameOver between games, since clients leave when they hear it.
                self._play.suspend(now, None)
                self.effects.append(fx.GameReplaced(self.snapshot()))
                self._stand_ins.recall(())
                self._set_game(now, command.session)
                self._play.resume(now)
            case cmd.LastHand():
                self._play.end_with_this_hand()
            case cmd.Finish():
                self._play.finish(now)
            case cmd.Halt():
                self._play.suspend(now, None)
            case cmd.Resume():
                self._play.resume(now)
            case cmd.Close():
                self._play.suspend(now, command.reason)
                self._lifecycle.become(Status.CLOSED)
                self._broadcaster.release(math.inf)
                for client, _ in self._attendance:
                    self._attendance.dismiss(now, client)

    # The game on the table

    @property
    def _private(self) -> bool:
        return bool(self._spec.invitation_hash)

    @property
    def _ended(self) -> bool:
        """Whether the game is over, or will be after this hand."""
        return self.status in (Status.OVER, Status.CLOSED) or bool(self._roster.leavers)

    def _check_unbound(self) -> None:
        if self._spec.binding and self.status is not Status.WAITING:
            raise Refusal(access.BINDING)

    def _load_game(
        self, now: float, session: GameSession, robots: Mapping[int, Person] | None
    ) -> None:
        """A deal waits for any four players; a resume, for its own."""
        settings = self._settings
        players = [
            Player(Person(person.id, person.name), place, open_to_all=settings.robots > 0)
            for place, person in enumerate(session.people)
        ]
        for player, member in zip(players, self._spec.members, strict=False):
            player.member = member
        self._roster.replace(players, -1 if settings.no_manager else session.manager)
        self._roster.add_robots(usual_robots(session, settings) if robots is None else robots)
        self._files = (session.file,) if session.file else ()
        self._set_game(now, session)

    def _set_game(self, now: float, session: GameSession) -> None:
        self._play.set_game(now, session)
        self._catch_all_up()

    def _start(self, now: float) -> None:
        session, roster = self._play.session, self._roster
        roster.fix_seats(
            session, Seating.RANDOM if self._spec.random_seats else self._settings.seating
        )
        xmj.agree_version(session.game, (player.client for player in roster if player.client))
        self._set_game(now, evolve(session, people=tuple(player.person for player in roster)))

    def _catch_all_up(self) -> None:
        for client, player in self._attendance:
            self._play.send_catch_up(client, player)

    def _check_loading(self, client: Client) -> Player:
        player = self._attendance.players.get(client)
        if player is None or self._play.session.dealt or self._ended:
            raise Refusal("A game can be loaded only before the first deal")
        if self._roster.manager not in (0, player.id):
            raise Refusal("Only the manager may load a game")
        return player

    def _load_for(self, now: float, asker: Client, session: GameSession) -> None:
        player = self._check_loading(asker)
        access.check_loading(session, asker.origin, player.request or JoinRequest())
        self._play.suspend(now, "A saved game is being loaded")
        self._broadcaster.send_all(*(nt.Player(player_id, "") for player_id in self._roster.ids))
        self._broadcaster.release(math.inf)
        people = {p.client: p.request for p in self._roster if p.client and not p.robot}
        for client, _ in self._attendance:
            self._attendance.remove(now, client)
            if client not in people:
                client.close()
        self.effects.append(fx.GameReplaced(self.snapshot()))
        self._load_game(now, session, None)
        for client, asked in people.items():
            assert asked is not None
            try:
                self._sit(now, client, asked, *self._find_seat(client, asked))
            except Refusal as refusal:
                client.turn_away(str(refusal))
        for remark in session.remarks:
            self._broadcaster.send_chat(remark)

    # Coming and going

    def _check_rules(self, asked: JoinRequest) -> None:
        if reason := why_not_known(self._play.game.options, asked.rules):
            raise Refusal(reason)

    def _find_seat(self, client: Client, asked: JoinRequest) -> tuple[Player, Right]:
        self._check_rules(asked)
        roster, settings, session = self._roster, self._settings, self._play.session
        proven = access.proven_player(roster.players, asked)
        if self.status is Status.OVER or (self._ended and not proven):
            raise Refusal("The game is over")
        if self.status is Status.WAITING:
            player = proven or roster.newcomer(asked, session.human)
            right = Right.PROVEN if proven else Right.FIRST
        else:
            player, right = access.find_seat(
                roster.players,
                client.origin,
                asked,
                any_seat=settings.any_seat,
                private=self._private,
                human=session.human,
            )
            xmj.check_version(client, session.game)
        if player.id != asked.id and player.id in settings.passwords:
            raise Refusal("Your seat in this game has another id")
        if player.left_at is not None:
            xmj.check_history(session.game, kept=settings.history, consequence="nobody can rejoin")
        return player, right

    def _sit(
        self, now: float, client: Client, asked: JoinRequest, player: Player, right: Right
    ) -> None:
        """Seat a client as this player, in place of any connection that the seat has."""
        roster, overdue = self._roster, self._stand_ins.is_overdue(now, player)
        if player.client:
            self._attendance.dismiss(now, player.client)
        token, code = roster.sit(now, client, player, asked, right)
        self._attendance.welcome(client, player, "came")
        if token:
            client.send(nt.Token(token))
        if code:
            name = f"{player.name}#{code}"
            text = f"Keep this to yourself: to return from another address, give the name {name}"
            client.send(nt.Message(0, player.id, text))
        if not (self._play.game.schedule.is_secret or player.robot or self._spec.binding):
            client.send(nt.Message(0, player.id, SEEDED))
        if self._private and self._play.session.training and not (asked.kind or player.robot):
            client.send(nt.Message(0, player.id, TRAINING))  # it has seen no invitation page
        if not asked.kind and (house_rules := house_rules_in_words(self._play.game.options)):
            client.send(nt.Message(0, player.id, house_rules))  # it will not read their own lines
        self._broadcaster.send_all(nt.Player(player.id, player.name), but=client)
        for robot in roster.rename_namesakes():
            self._broadcaster.send_all(nt.Player(robot.id, robot.name))
        self._player_options.end_local_timeouts(but=client)
        if self.status is Status.WAITING:
            roster.appoint_manager()
            if roster.all_here:
                self._start(now)
        else:
            if overdue:
                roster.await_hand_back(player)
            else:
                self._stand_ins.hand_back(now, player)
            self._play.send_catch_up(client, player)
        self._play.resume(now)

    def _join_robot(self, now: float, client: Client, asked: JoinRequest) -> None:
        player = self._roster.with_ticket(asked.ticket)
        if self.status is Status.OVER:
            raise Refusal("The game is over")
        if player.robot:
            self._sit(now, client, asked, player, Right.PROVEN)
        else:
            self._stand_ins.seat(now, client, player)

    def _watch(self, client: Client) -> None:
        access.check_watching(self._attendance.spectators, self._settings)
        self._attendance.welcome(client, None, "spectator came")
        if self.status is not Status.WAITING:
            self._play.send_catch_up(client, None)
        if self.status is Status.OVER:
            self._broadcaster.send(client, nt.GameOver())

    def _part(self, now: float, client: Client, *, ends_game: bool) -> None:
        """A client has gone. That `ends_game` only on a server that has been told so."""
        player = self._attendance.players[client]
        stood_in = player is not None and player.stand_in is client
        self._attendance.remove(now, client)
        if player is None:
            self.effects.append(fx.Logged("spectator left", None))
            return
        self.effects.append(fx.Logged("left", player.person))
        if self.status is Status.OVER:
            return
        if stood_in:
            self._broadcaster.send_all(nt.StandIn(player.id, False))
        if self.status is Status.WAITING:
            if not player.robot:
                self._free_place(player)
        elif ends_game and self._settings.end_on_disconnect:
            self._play.end_without(now, player)
        else:
            self._wait_if_absent(now, player)

    def _wait_if_absent(self, now: float, player: Player) -> None:
        if not player.present:
            reason = f"{player.label} (player {player.id}) has gone; play waits for their return"
            self._play.suspend(now, reason)

    def _free_place(self, player: Player) -> None:
        self._roster.remove(player)
        self._chat.forget_private(player)
        self._broadcaster.send_all(nt.Player(player.id, ""))

    def _reconnect(self, now: float, client: Client, player: Player) -> None:
        if self._ended:
            raise Refusal("The game is over")
        rules = player.request.rules if player.request else ""
        if not player.stand_in:
            self._play.suspend(now, f"{player.label} is reconnecting")
        self._broadcaster.release(math.inf)
        key = self._roster.expect(player, now + RECONNECT_SECONDS)
        self._part(now, client, ends_game=False)
        self.effects.append(fx.Reconnecting(client, key, rules))

    def _add_robots(self, now: float, robots: Mapping[int, Person]) -> None:
        for player in self._roster:
            if player.place in robots and player.stand_in and not player.client:
                self._stand_ins.dismiss(now, player)
                self._wait_if_absent(now, player)
        for player in self._roster.add_robots(robots):
            self._chat.forget_private(player)

    def _manage_seat(self, now: float, player: Player, command: cmd.SeatCommand) -> None:
        waiting = self.status is Status.WAITING
        if self._ended or player.robot or (waiting and not isinstance(command, cmd.Release)):
            raise Refusal("That cannot be done with this seat now")
        match command:
            case cmd.StandInFor():
                self._roster.want_stand_in(player)
            case cmd.WaitFor():
                self._stand_ins.dismiss(now, player)
                self._wait_if_absent(now, player)
            case cmd.Release():
                if client := player.client:
                    client.send(nt.Message(0, player.id, "The manager has given your seat away"))
                    self._part(now, client, ends_game=False)
                    client.close()
                elif waiting:
                    self._free_place(player)
                self._roster.release(player)
                self._chat.forget_private(player)

    def _charge_waits(self, now: float) -> None:
        """Comes before every change but a move, since any may alter who is waited for."""
        # Time away counts only where absence brings a stand-in: a turn clock stops for it.
        timed = (p for p in self._play.awaited() if p.client or self._settings.stand_in)
        self._play.waits.charge(now, timed)
        self._seats_due = -math.inf

    def _attend_to_seats(self, now: float) -> float:
        """Do what is due, and return when to look again."""
        roster, due = self._roster, [math.inf]
        for player in roster.players:
            if player.expected_by <= now:
                roster.stop_expecting(player)
                if self._settings.end_on_disconnect and self.status is not Status.OVER:
                    self._play.end_without(now, player)
                self.effects.append(fx.PersonLeft(after_the_game=False))
            due.append(player.expected_by)
        if self.status is Status.OVER:
            return min(due)
        due.append(self._stand_ins.send_for_robots(now))
        if self._private:
            when, heir = roster.next_manager()
            if heir and when <= now:
                self._change_manager(0, heir.id)
            else:
                due.append(when)
        return min(due)

    def _summarise(self, now: float, player: Player, awaited: bool) -> PlayerSummary:
        return PlayerSummary(
            player.person,
            player.place,
            player.kind,
            player.token_hash,
            connected=bool(player.client),
            stood_in_for=bool(player.stand_in),
            open_to_all=player.vacant and (player.open_to_all or not player.name),
            awaited_until=self._stand_ins.awaited_until(player) if awaited else None,
            waited=self._play.waits.so_far(now, player) if awaited else 0,
            member=player.member,
        )

    # Requests

    def _move(self, now: float, client: Client, player: Player, request: MoveRequest) -> Outcome:
        """While a stand-in is there or on its way, whichever of the two moves first counts."""
        hand = self._play.game.standing.hands
        self._seats_due = -math.inf
        if player.client is client:
            self._stand_ins.heard_from(now, player)
        outcome = self._play.move(now, self._play.seat_of(player), request)
        if outcome is not NOTHING:
            self._stand_ins.moved(now, client, player, hand)
        return outcome

    def _serve(self, now: float, client: Client, player: Player, request: rq.Request) -> None:
        game, broadcaster = self._play.game, self._broadcaster
        if membership := self._settings.membership:
            request = access.as_permitted(membership, player, request)
        match request:
            case rq.SendMessage():
                addressee = self._roster.with_id(request.addressee) if request.addressee else None
                self._chat.say(player, addressee, request.text)
            case rq.SetPlayerOption():
                self._player_options.set(client, request, has_grace=game.options.timeout_grace > 0)
            case rq.QueryGameOption():
                broadcaster.send(client, option_notice(game.options, request.name))
            case rq.ListGameOptions():
                listed = option_list(game.options, include_disabled=request.include_disabled)
                broadcaster.send(client, *listed)
            case rq.SaveState():
                if self.status is Status.WAITING:
                    raise Refusal("There is no game to save until four players have come")
                xmj.check_history(game, kept=self._settings.history, consequence="it cannot save")
                self.effects.append(fx.SaveWanted(client, player.id, request.filename))
            case rq.LoadState():
                self._check_loading(client)
                self.effects.append(fx.LoadWanted(client, request.filename))
            case rq.RequestReconnect():
                self._reconnect(now, client, player)
            case _ if isinstance(request, rq.JOINING):
                raise Refusal("You are already at a table")
            # The reference takes these only in play, which is all that its clients expect.
            case rq.SetGameOption() | rq.ChangeManager() if player.kind and not self._ended:
                self._serve_manager(player, request)
            case _ if self.status is not Status.PLAYING:
                raise Refusal(NOT_ACTIVE)
            case rq.SetGameOption() | rq.ChangeManager():
                self._serve_manager(player, request)
            case rq.RequestPause():
                self._play.request_pause(now, player, request.text)
            case rq.QueryMahJong():
                answer = self._play.can_go_out(player, request.tile)
                broadcaster.send(client, nt.CanMahJong(request.tile, answer))
            case rq.SwapTile():
                holder = self._roster.with_id(request.id or player.id)
                self._play.swap_tile(now, holder, request.old, request.new)
            case rq.DeclareWashOut():
                raise Refusal("Only the server declares a wash-out")
            case _:
                raise Refusal("This server does not grant that request")

    def _serve_manager(self, player: Player, request: rq.SetGameOption | rq.ChangeManager) -> None:
        if isinstance(request, rq.SetGameOption):
            self._check_unbound()
        self._roster.require_manager(player)
        if isinstance(request, rq.ChangeManager):
            self._change_manager(player.id, request.manager)
            return
        if notice := self._play.set_option(player, request.name, request.value):
            self._send_about_game(notice)
        if self._player_options.local_timeouts and not self._play.game.options.timeout_grace:
            self._player_options.end_local_timeouts()

    def _change_manager(self, requester: int, manager: int) -> None:
        self._roster.change_manager(manager)
        self._send_about_game(nt.ChangeManager(requester, manager))

    def _send_about_game(self, notice: nt.Notice) -> None:
        """An original client hears nothing of a game before Game, which will tell it all."""
        for client, player in self._attendance:
            if self.status is not Status.WAITING or (player and player.kind):
                self._broadcaster.send(client, notice)
