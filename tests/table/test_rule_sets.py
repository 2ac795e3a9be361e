"""Tables that play other rule sets, or have house rules."""

import pytest

from mjserver.records.session import GameSession
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.position import Phase
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.rules.wall import Schedule, Wall, kind_of, tile_ids
from mjserver.table.stalls import PERSON_SECONDS, PROGRAM_SECONDS
from protocol import notices as nt
from protocol import requests as rq
from protocol.tiles import HIDDEN, TILE_BY_CODE, Place
from tests.rules.staging import CLOSED, EAST, SOUTH, dealt
from tests.support.games import new_game
from tests.support.in_memory import MemoryClient, MemoryServer

KNOWS_ALL = rq.KnownRules(" ".join(RULE_SETS))


def serving(name, **options):
    return MemoryServer(lambda: GameSession(new_game(1, name, **options)))


@pytest.mark.parametrize("name", [rules.id for rules in RULE_SETS.values() if rules.automatic])
def test_hands_are_played_and_a_late_spectator_catches_up(name):
    server = serving(name)
    clients = server.seat_four(KNOWS_ALL)
    assert server.play(lambda: server.game.history and server.position)
    watcher = MemoryClient(server)
    watcher.say(KNOWS_ALL, rq.Watch(""))
    for client in (*clients, watcher):
        assert (client.view.options, client.view.standing) == (
            server.game.options,
            server.game.standing,
        )
    assert watcher.last(nt.Rules) == nt.Rules(name, 1)


@pytest.mark.parametrize("said", [(), (rq.KnownRules("classical mcr"),)])
def test_a_client_that_does_not_know_the_rules_is_refused_in_words(said):
    server = serving("hongkong")
    for request in (rq.Connect(1111, 0, "Ann"), rq.Watch("")):
        assert "plays Hong Kong mah-jong" in MemoryClient(server).refusal(*said, request)


def test_a_client_that_reconnects_need_not_list_its_rule_sets_again():
    ann, *_ = serving("mcr").seat_four(KNOWS_ALL)
    ann.say(rq.RequestReconnect(), rq.Connect(1111, ann.view.id, "Ann"))
    assert len(ann.all(nt.Rules)) == 2


def test_a_classical_table_says_nothing_of_rules():
    server = serving("classical")
    client, *_ = server.seat_four(KNOWS_ALL)
    assert not client.all(nt.Rules | nt.Stakes | nt.HouseRule)


def test_no_message_gives_away_a_face_down_kong():
    tiles = [kind_of(tile_id) for tile_id in tile_ids(honours=True, bonus=True)]
    for place in (1, 2, 3):  # East is dealt all four 1C
        tiles[place], tiles[4 * place] = tiles[4 * place], tiles[place]
    tiles[-1], tiles[100] = tiles[100], tiles[-1]
    options, wall = rule_set("mcr").options, Wall.from_tiles(tiles)
    server = MemoryServer(lambda: GameSession(Game(options, Schedule(wall=wall))))
    east, south, *_ = server.seat_four(KNOWS_ALL)
    server.play_to(Phase.TURN)
    south.say("SetPlayerOption InfoTiles 0 1")
    east.say("DeclareClosedKong 1C")
    watcher = MemoryClient(server)
    watcher.say(KNOWS_ALL, rq.Watch(""))
    assert east.last(nt.PlayerDeclaresClosedKong).tile == TILE_BY_CODE["1C"]
    assert {c.last(nt.PlayerDeclaresClosedKong).tile for c in (south, watcher)} == {HIDDEN}
    assert "--+--+--+--" in south.last(nt.InfoTiles).text


def with_house_rules(*before, **setting):
    game = dealt(Timeout=0, **setting).game
    server = MemoryServer(lambda: GameSession(Game(game.options, game.schedule)))
    clients = server.seat_four(*before)
    server.play_to(Phase.TURN)
    return server, *clients


def test_house_rules_reach_every_client():
    server, east, *_ = with_house_rules(MaxChows=1, NoChows=0)
    assert east.view.options == server.game.options
    assert "House rules here: MaxChows 1, NoChows 0" in [m.text for m in east.all(nt.Message)]


def test_the_table_passes_for_an_original_client_whose_chow_is_refused():
    server, east, south, west, north = with_house_rules(east="4D", south="23D", MaxChows=0)
    east.say("Discard 4D 0")
    assert "no chows" in south.refusal(rq.Chow(1, Place.UPPER))
    west.say("NoClaim 1")
    north.say("NoClaim 1")
    assert server.position.awaited() == [SOUTH]
    server.wait(PROGRAM_SECONDS)
    assert (server.position.phase, server.position.turn) == (Phase.TURN, SOUTH)


@pytest.mark.parametrize(("thought", "patience"), [(0, PROGRAM_SECONDS), (3, PERSON_SECONDS)])
def test_the_table_discards_for_one_whose_win_is_refused(thought, patience):
    server, east, *_ = with_house_rules(east=f"{CLOSED} 1D", MaxChows=0)
    server.wait(thought)
    assert "no chows" in east.refusal("MahJong 0")
    server.wait(patience - 0.1)
    assert server.position.awaited() == [EAST]
    server.wait(0.2)
    assert server.game.hand.record().steps()[-1] == (EAST, mv.Discard(TILE_BY_CODE["1D"]))


def test_the_table_makes_no_move_for_a_client_that_makes_its_own():
    server, east, *_ = with_house_rules(east=f"{CLOSED} 1D", MaxChows=0)
    east.say("MahJong 0", "Discard 5C 0")
    moves = list(server.game.hand.moves)
    server.wait(2 * PERSON_SECONDS)
    assert server.game.hand.moves == moves
    server, east, *_ = with_house_rules(rq.DeclareKind("person"), east=f"{CLOSED} 1D", MaxChows=0)
    east.say("MahJong 0")
    server.wait(2 * PERSON_SECONDS)
    assert server.position.awaited() == [EAST]
