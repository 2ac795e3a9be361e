import pytest

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.position import Phase
from mjserver.table.chat import MAX_CHAT
from mjserver.table.commands import TakeBack
from mjserver.table.refusal import Refusal
from protocol import notices as nt
from protocol import requests as rq
from protocol.tiles import CODES, format_tiles
from tests.support.games import new_game, play
from tests.support.in_memory import NAMES, MemoryServer

AWKWARD = ['O\'Neil "x"', "東風🀄", "a\\b\\", " two\nlines", "\x1b[2J", "x\nGameOver"]


@pytest.mark.parametrize("text", AWKWARD)
def test_names_and_chat_stay_text(text):
    server = MemoryServer()
    ann, odd = server.join("Ann"), server.join(text)
    server.seat_four()
    odd.say(rq.SendMessage(0, text))
    assert ann.view.names[2] == text
    assert ann.heard[-1] == nt.Message(2, 0, text)
    server.play(lambda: server.reports)
    assert server.reports[0].isprintable()


def test_private_chat_goes_to_its_addressee_alone():
    ann, bo, cy, _ = MemoryServer(GameSession).seat_four()
    assert ann.say(rq.SendMessage(2, "psst")) == []
    assert bo.heard[-1] == nt.Message(1, 2, "psst")
    assert not cy.all(nt.Message)
    assert "no player 9" in ann.refusal(rq.SendMessage(9, "hello"))
    assert str(MAX_CHAT) in ann.refusal(rq.SendMessage(0, "x" * (MAX_CHAT + 1)))


def test_a_flood_of_chat_is_cut_off_while_the_flooders_moves_still_count():
    server = MemoryServer()
    ann, bo, *_ = server.seat_four()
    bo.say(*[rq.SendMessage(0, "spam")] * 5000)
    assert len(ann.all(nt.Message)) <= 200
    assert len(bo.all(nt.Error)) == 1
    server.play()
    assert ann.view.over


def test_a_requested_pause_holds_play_until_all_are_ready():
    server = MemoryServer()
    ann, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    assert bo.say(rq.RequestPause("for tea")) == [nt.Pause(0, 2, "for tea")]
    assert ann.refusal(rq.Discard(ann.view.view.mine.tiles[0], False))
    assert bo.say(rq.RequestPause(""))[0].text
    server.on_offer()
    assert bo.refusal(rq.RequestPause("now"))


def test_only_the_manager_sets_options_and_a_refusal_is_not_announced():
    server = MemoryServer()
    ann, bo, cy, _ = server.seat_four()
    server.on_offer()
    before = len(cy.heard)
    assert "manager" in bo.refusal("SetGameOption ScoreLimit 500")
    assert "manager" in bo.refusal(rq.ChangeManager(2))
    for bad in ("ScoreLimit -5", "NumRounds 3", "NoSuch 1", "NoLimit 2", "Timeout x"):
        assert ann.refusal(f"SetGameOption {bad}")
    assert len(cy.heard) == before
    ann.say("SetGameOption ScoreLimit 500")
    assert (cy.heard[-1].setter, cy.heard[-1].value) == (1, "500")
    assert server.position.options.score_limit == 500
    assert bo.say("QueryGameOption ScoreLimit")[0].value == "500"
    assert len(bo.say("ListGameOptions 0")) == 24


def test_the_manager_can_hand_over_to_another_or_to_everybody():
    ann, bo, cy, _ = MemoryServer().seat_four()
    assert ann.refusal(rq.ChangeManager(9))
    assert ann.say(rq.ChangeManager(2)) == [nt.ChangeManager(1, 2)]
    assert ann.refusal("SetGameOption NoLimit 1")
    bo.say(rq.ChangeManager(0))
    assert cy.say("SetGameOption NoLimit 1")[0].setter == 3


def test_with_no_manager_nobody_sets_options():
    ann, *_ = MemoryServer(no_manager=True).seat_four()
    assert ann.last(nt.Game).manager == -1
    assert ann.refusal("SetGameOption NoLimit 1")


def test_options_set_in_the_first_pause_shape_the_deal():
    server = MemoryServer()
    ann, *_ = server.seat_four()
    ann.say("SetGameOption Flowers 0")
    server.on_offer()
    assert len(server.game.hand.wall.ids) == 136


@pytest.mark.parametrize(("pause", "asked", "seconds"), [(0, 5, 0.5), (20, 5, 2), (0, 999, 5)])
def test_tile_movements_keep_the_slowest_pace_asked_for(pause, asked, seconds):
    server = MemoryServer(pause=pause)
    ann, bo, *_ = server.seat_four()
    assert bo.say(f"SetPlayerOption DelayTime 0 {asked}") == [
        nt.PlayerOptionSet("DelayTime", True, asked)
    ]
    while not ann.all(nt.PlayerDiscards):
        server.wait(10)
        server.play(lambda: ann.all(nt.PlayerDiscards))
    for seat in (1, 2, 3):
        server.client_at(seat).say(rq.NoClaim(1))
    server.wait(seconds - 0.01)
    assert not isinstance(ann.heard[-1], nt.PlayerDraws)
    server.wait(0.02)
    assert isinstance(ann.heard[-1], nt.PlayerDraws)


def test_local_timeouts_need_all_four_and_add_the_grace():
    server = MemoryServer()
    clients = server.seat_four()
    answers = [client.say("SetPlayerOption LocalTimeouts 0 1") for client in clients]
    assert answers == [[], [], [], [nt.PlayerOptionSet("LocalTimeouts", True, 1)]]
    server.on_offer()
    server.wait(19.9)
    assert server.position.phase is Phase.CLAIMS
    server.wait(0.2)
    assert server.position.phase is Phase.TURN

    clients[1].say("SetPlayerOption LocalTimeouts 0 0")
    assert clients[0].heard[-1] == nt.PlayerOptionSet("LocalTimeouts", False, 0)
    assert clients[0].say("SetPlayerOption LocalTimeouts 1 0") == []
    server.on_offer()
    server.wait(15.1)
    assert server.position.phase is Phase.TURN


def test_with_no_grace_there_are_no_local_timeouts():
    clients = MemoryServer(lambda: GameSession(new_game(TimeoutGrace=0))).seat_four()
    assert [client.say("SetPlayerOption LocalTimeouts 0 1") for client in clients] == [[]] * 4


def test_info_tiles_spell_out_ones_own_hand_and_hide_the_others():
    server = MemoryServer()
    ann, bo, *_ = server.seat_four()
    ann.say("SetPlayerOption InfoTiles 0 1")
    server.play_to(Phase.OPENING)
    told = {notice.id: notice.text for notice in ann.all(nt.InfoTiles)}
    assert told[1] == f"{format_tiles(server.position.holdings[0].tiles)} * *"
    assert told[2] == "-- " * 13 + "* *"
    assert server.play(lambda: ann.all(nt.PlayerPungs))
    pung = ann.last(nt.PlayerPungs)
    assert "-".join([CODES[pung.tile]] * 3) in ann.last(nt.InfoTiles).text
    assert not bo.all(nt.InfoTiles)


@pytest.mark.parametrize("debug", [False, True])
def test_tiles_are_swapped_only_with_debug(debug):
    server = MemoryServer(debug=debug)
    ann, bo, *_ = server.seat_four()
    server.play_to(Phase.TURN)
    old, new = ann.view.view.mine.tiles[0], server.game.hand.wall.tiles[100]
    (answer,) = ann.say(rq.SwapTile(1, old, new))
    assert answer == nt.SwapTile(1, old, new) if debug else "--debug" in answer.text
    assert not bo.all(nt.SwapTile)
    assert ann.refusal(rq.DeclareWashOut())


def test_load_state_reseats_the_players_in_the_saved_game():
    server = MemoryServer()
    game = play(new_game(3, NumRounds=1), moves=40)
    people = tuple(Person(20 + n, name) for n, name in enumerate(reversed(NAMES)))
    server.files["old"] = GameSession(game, people)
    ann, bo, *_ = server.seat_four()
    assert "manager" in bo.refusal(rq.LoadState("old"))
    ann.say(rq.LoadState("old"))
    assert ann.view.id == 23
    assert ann.view.view.mine.tiles == game.hand.position.holdings[3].tiles
    assert "first deal" in ann.refusal(rq.LoadState("old"))
    server.play()
    assert game.over


def test_with_no_history_a_hand_cannot_be_saved_or_rejoined():
    server = MemoryServer(history=False)
    ann, bo, *_ = server.seat_four()
    server.play(lambda: server.game.standing.hands == 1)
    assert ann.say(rq.SaveState("between")) == []
    server.on_offer()
    assert not server.game.history
    assert "no history" in ann.refusal(rq.SaveState("during"))
    bo.hang_up()
    assert "no history" in server.join("Bo").last(nt.ConnectReply).text


def test_taking_back_returns_to_the_players_last_choice():
    server = MemoryServer()
    ann, *_ = server.seat_four()
    before = server.play_to(Phase.TURN).holdings[0].tiles
    with pytest.raises(Refusal):
        server.apply(TakeBack(1))
    server.play_to(Phase.CLAIMS)
    server.apply(TakeBack(1))
    assert ann.view.view.mine.tiles == before
    server.play()
    assert ann.view.over
