"""Coming to a table and leaving it."""

import hashlib
import hmac
import math
import secrets
from collections.abc import Mapping
from itertools import count, islice

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules import moves as mv
from mjserver.rules.position import Phase
from mjserver.rules.seeds import shuffled
from mjserver.table.house import Seating
from mjserver.table.peer import Peer
from mjserver.table.player import Player, token_hash
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table
from mjserver.wire.versions import at_protocol, protocol_of
from protocol import notices as nt
from protocol.codec import VERSION

MAX_SPECTATORS = 64
_OLDEST_WITH_TODAYS_RULES = 1110
_ROBOT_NAMES = ("Robot Plum", "Robot Orchid", "Robot Lotus", "Robot Bamboo")


def robots_for(table: Table) -> dict[int, Person]:
    """The house's robots, by the place that each takes. They leave people's places for last."""
    session = table.session
    people = session.people

    def wanted_by_a_person(place: int) -> tuple[bool, bool, int]:
        return place == session.human, bool(people and not people[place].robot), -place

    ids = list(islice((n for n in count(1) if n not in table.rules.passwords), 4))
    robots = {}
    for place in sorted(range(4), key=wanted_by_a_person)[: table.rules.robots]:
        was = people[place] if people else Person(ids[place], "")
        tier = table.rules.tier or was.robot or table.rules.tier_for(session)
        robots[place] = Person(was.id, (was.robot and was.name) or _ROBOT_NAMES[place], tier)
    return robots


def lay(table: Table, session: GameSession, robots: Mapping[int, Person]) -> None:
    """Set an empty table for a game. A deal waits for any four; a resume, for its own."""
    table.session, table.started = session, bool(session.people)
    table.files = [session.file] if session.file else []
    table.players = [Player(p.id, p.name, place=place) for place, p in enumerate(session.people)]
    if table.rules.no_manager:
        session.manager = -1
    add_robots(table, robots)
    if table.started:
        if session.manager > 0 and session.manager not in table.ids:
            session.manager = 0
        table.begin()


def add_robots(table: Table, robots: Mapping[int, Person]) -> None:
    """Give robots these places, where nobody is sitting."""
    for place, robot in robots.items():
        holder = next((player for player in table.players if player.place == place), None)
        if holder is None:
            robot_id = robot.id if robot.id and robot.id not in table.ids else _free_id(table)
            holder = Player(robot_id, robot.name, place=place)
            table.players.append(holder)
        if not holder.present:
            holder.name, holder.robot, holder.token_hash = robot.name, robot.robot, ""
    table.changed()


def holder_of(table: Table, token: str | None) -> Player | None:
    """The player whose token this is."""
    if not token:
        return None
    shown = token_hash(token)
    return next((p for p in table.players if hmac.compare_digest(p.token_hash, shown)), None)


def find_place(table: Table, player_id: int, name: str) -> Player:
    """The player that a Connect with no token is, or would be. Raises `Refusal`."""
    if table.ending:
        raise Refusal("The game is over")
    if not table.started:
        return _newcomer(table, player_id, name)
    if player_id:
        known = [player for player in table.players if player.id == player_id]
    else:
        known = [player for player in table.players if player.name == name]
    if free := [player for player in known if is_vacant(player)]:
        return free[0]
    anybody = table.rules.any_seat or table.rules.robots > 0
    free = [p for p in table.players if is_vacant(p) and (anybody or not p.name)]
    if free and not any(player.peer and not player.robot for player in known):
        return min(free, key=lambda player: player.place != table.session.human)
    if known:
        held = known[0].token_hash and not known[0].peer
        raise Refusal("That seat is kept for its token" if held else "That player is already here")
    if any(map(is_vacant, table.players)):
        raise Refusal("You are not one of this game's players: give your id, or your exact name")
    raise Refusal("The table is full")


def is_vacant(player: Player) -> bool:
    return not (player.peer or player.robot or player.token_hash)


def _free_id(table: Table) -> int:
    return min(set(range(1, 6)) - set(table.ids))


def _newcomer(table: Table, player_id: int, name: str) -> Player:
    free = sorted(set(range(4)) - {player.place for player in table.players})
    if not free:
        raise Refusal("The table is full")
    if player_id in table.ids:
        raise Refusal(f"Id {player_id} is in use")
    human = table.session.human
    place = human if human is not None and human in free else free[0]
    return Player(player_id or _free_id(table), name, place=place)


def sit(table: Table, peer: Peer, player: Player, name: str, *, wants_token: bool) -> None:
    """Seat a peer as this player, in place of any connection that the seat has."""
    game = table.game
    if table.started and peer.version < min(protocol_of(game.options), _OLDEST_WITH_TODAYS_RULES):
        raise Refusal(f"This game needs a client of protocol {protocol_of(game.options)}")
    if game.hand and not table.rules.history and player.left_at is not None:
        raise Refusal("This server keeps no history, so nobody can rejoin during a hand")
    if player not in table.players:
        table.players.append(player)
    if player.peer:
        dismiss(table, player.peer)
    player.name, player.peer, player.left_at, player.expected_by = name, peer, None, math.inf
    player.came_at = None if player.robot else table.now
    if not table.started and not table.session.manager and not _is_robot(player):
        table.session.manager = player.id
    _welcome(table, peer, player)
    if wants_token:
        token = secrets.token_urlsafe(24)
        player.token_hash = token_hash(token)
        peer.send(nt.Token(token))
    table.changed()
    table.local_timeouts = False
    order = nt.PlayerOptionSet("LocalTimeouts", False, 0)
    table.voice.say(nt.Player(player.id, name), order, but=peer)
    if table.started:
        hand_back(table, player)
        table.brief(peer)
    elif len(table.players) == 4 and all(player.peer for player in table.players):
        _start(table)
    table.resume()


def stand_in(table: Table, peer: Peer, player: Player) -> None:
    player.stand_in = peer
    _welcome(table, peer, player)
    table.brief(peer)
    table.voice.say(nt.StandIn(player.id, True))
    table.tell(f"A robot is playing for {player.label}")
    table.resume(pause=False)


def hand_back(table: Table, player: Player) -> None:
    """The player acts again, and no robot does."""
    player.ticket = ""
    if player.stand_in:
        dismiss(table, player.stand_in)
        table.progress_at = table.now
        table.voice.say(nt.StandIn(player.id, False))
        table.tell(f"{player.label} is back")


def watch(table: Table, peer: Peer) -> None:
    if sum(other.player is None for other in table.voice.audience) >= MAX_SPECTATORS:
        raise Refusal(f"A table has room for {MAX_SPECTATORS} spectators")
    _welcome(table, peer, None)
    if table.started:
        table.brief(peer)
    if table.finished:
        table.voice.say_to(peer, nt.GameOver())


def _is_robot(player: Player) -> bool:
    return bool(player.robot) or player.name.startswith("Robot")


def _welcome(table: Table, peer: Peer, player: Player | None) -> None:
    peer.table, peer.player, peer.has_sat = table, player, True
    coming = (
        "spectator came" if player is None else "came" if player.peer is peer else "stand-in came"
    )
    table.house.note(table, player, coming)
    table.voice.audience[peer] = None
    table.voice.set_pace(table.rules.pause)
    if player:
        peer.send(nt.ConnectReply(VERSION, player.id))
    others = [other for other in table.players if other is not player]
    peer.send(
        nt.Joined(table.game_id, table.name),
        *(nt.Player(other.id, other.label) for other in others),
        *(nt.StandIn(other.id, True) for other in others if other.stand_in),
    )


def derived_seed(table: Table, purpose: str) -> int:
    """A number that the game's seed fixes, and from which that seed cannot be worked out."""
    digest = hashlib.sha256(f"{purpose}:{table.game.schedule.seed}".encode()).digest()
    return int.from_bytes(digest[:8])


def _start(table: Table) -> None:
    game, players = table.game, table.players
    # A score to beat was made in one seat, and holds for no other.
    challenge = table.session.to_beat is not None
    challengers = [p for p in players if challenge and p.place == table.session.human]
    players.sort(key=lambda p: p.place if table.seating is Seating.ARRIVAL else p.id)
    if table.seating is Seating.RANDOM:
        seed = secrets.randbits(64) if game.schedule.seed is None else derived_seed(table, "seats")
        players[:] = shuffled(players, seed)
    for challenger in challengers:
        players.remove(challenger)
        players.insert(challenger.place, challenger)
    for place, player in enumerate(players):
        player.place = place
    oldest = min(player.peer.version for player in players if player.peer)
    game.options = at_protocol(game.options, min(VERSION, oldest))
    table.started = True
    table.changed()
    table.begin()


def unseat(table: Table, peer: Peer) -> None:
    """Part a peer from the table, which takes no other notice of it."""
    if player := peer.player:
        if player.stand_in is peer:
            player.stand_in = None
        else:
            player.peer, player.left_at = None, table.now
    peer.table = peer.player = None
    del table.voice.audience[peer]
    table.voice.set_pace(table.rules.pause)


def dismiss(table: Table, peer: Peer) -> None:
    unseat(table, peer)
    peer.close()


def clear(table: Table, reason: str) -> None:
    table.suspend(reason)
    table.voice.release(math.inf)
    for peer in list(table.voice.audience):
        dismiss(table, peer)


def leave(table: Table, peer: Peer, *, for_good: bool = True) -> None:
    """A peer has gone. It is not `for_good` if it has said that it will connect again."""
    player, stood_in = peer.player, bool(peer.player and peer.player.stand_in is peer)
    unseat(table, peer)
    table.house.note(table, player, "left" if player else "spectator left")
    if player is None or table.finished:
        return
    if stood_in:
        table.voice.say(nt.StandIn(player.id, False))
    if not table.started:
        if not player.robot:
            _give_up_place(table, player)
    elif table.rules.end_on_disconnect and for_good and not (player.robot or stood_in):
        end_early(table, player)
    elif not player.present:
        table.suspend(f"{player.label} (player {player.id}) has gone; play waits for their return")


def _give_up_place(table: Table, player: Player) -> None:
    table.players.remove(player)
    if table.session.manager == player.id:
        table.session.manager = next((p.id for p in table.players if not _is_robot(p)), 0)
    table.changed()
    table.voice.say(nt.Player(player.id, ""))


def end_early(table: Table, player: Player) -> None:
    """End the game without this player, though a hand that is won is scored first."""
    game, seat = table.game, table.seat_of(player)
    standing = game.standing
    position = game.hand.position if game.hand else None
    declaring = position is not None and position.phase is Phase.DECLARING
    after_round = bool(game.history) and game.history[-1].standing.rounds < standing.rounds
    moment = 0 if position and not declaring else 2 if after_round and not position else 1
    player.penalty = table.rules.penalties[moment]
    table.ending = True
    table.tell(f"{player.label} (player {player.id}) has gone, which ends the game")
    if position is None:
        table.end_game(game.history[-1].standing.dealer if game.history else standing.dealer)
    elif not (declaring and table.active):
        table.play(seat, mv.Abandon())
    else:
        table.ready(player)
        if seat in position.awaited():
            table.play(seat, mv.Abandon() if seat == position.turn else mv.ShowTiles())
