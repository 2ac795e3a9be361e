import itertools

import pytest

from mjserver.rules.events import ClaimDenied
from mjserver.rules.position import Phase
from mjserver.table.lifecycle import Closing
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import NAMES, MemoryClient, MemoryServer


def unbroken_result():
    server = MemoryServer()
    server.seat_four()
    server.play()
    return server.reports


def test_rejoining_at_any_moment_shows_what_the_seat_saw_and_changes_nothing():
    server = MemoryServer()
    clients = server.seat_four()
    phases = set()
    for step in itertools.count():
        if not any(client.act() for client in clients) or clients[0].view.over:
            break
        position = server.position
        rare = not position or position.phase not in (Phase.TURN, Phase.CLAIMS)
        if (server.paused and position) or not (rare or step % 13 == 0) or step % 3 == 1:
            continue
        if server.paused and None in phases and step % 7:
            continue
        phases.add(position and position.phase)
        place = step % 4
        old, robbing = clients[place], position and position.robbing
        old.hang_up()
        assert isinstance(clients[place - 1].heard[-1], nt.StopPlay)
        new = clients[place] = server.join(NAMES[place], (place + 1) * (step % 2))
        assert new.view.standing == old.view.standing
        if position:
            seen = [event for event in old.view.events if not isinstance(event, ClaimDenied)]
            # A pending kong is answered at once for those who cannot rob it.
            assert new.view.events[: len(seen) if robbing else None] == seen
        for client in clients:
            client.say(rq.Ready())
    assert phases >= {None, Phase.OPENING, Phase.TURN, Phase.CLAIMS, Phase.DECLARING}
    assert server.reports == unbroken_result()


def test_a_chow_still_awaits_its_place_after_a_return():
    server = MemoryServer()
    server.seat_four()
    while True:
        serial = server.on_offer()
        supplier = server.position.supplier
        claimant = server.client_at(supplier + 1)
        if not isinstance(claimant.say(f"Chow {serial} AnyPos")[-1], nt.Error):
            break
    for seat in server.position.awaited():
        server.client_at(seat).say(rq.NoClaim(serial))
    assert server.position.phase is Phase.PLACING
    claimant.hang_up()
    back = server.join("Back", claimant.view.id)
    assert back.last(nt.PlayerChows).place.value == "AnyPos"
    server.play_to(Phase.TURN)
    assert back.view.view.mine.melds


def test_the_claim_clock_stands_still_while_a_player_is_away():
    server = MemoryServer()
    ann, bo, *_ = server.seat_four()
    server.on_offer()
    server.wait(5)
    bo.say(rq.Disconnect())
    assert bo.gone
    assert ann.refusal(rq.NoClaim(1)) == "Game not active"
    server.wait(1000)
    server.join("Bo")
    assert ann.heard[-2:] == [nt.Pause(0, 0, "to continue play"), nt.StartPlay(0)]
    server.play(lambda: not server.paused)
    server.wait(9.9)
    assert server.position.phase is Phase.CLAIMS
    server.wait(0.2)
    assert server.position.phase is Phase.TURN


@pytest.mark.parametrize(("any_seat", "given_id"), [(False, 0), (True, 2)])
def test_a_stranger_gets_a_vacant_seat_only_if_no_id_is_required(any_seat, given_id):
    server = MemoryServer(any_seat=any_seat)
    _, bo, *_ = server.seat_four()
    bo.hang_up()
    assert "already here" in server.join("Ann").last(nt.ConnectReply).text
    assert server.join("Ed").view.id == given_id


def test_request_reconnect_keeps_the_connection():
    server = MemoryServer(end_on_disconnect=True, exit_on_disconnect=True)
    ann, bo, *_ = server.seat_four()
    server.on_offer()
    assert [type(notice) for notice in bo.say(rq.RequestReconnect())] == [nt.StopPlay, nt.Reconnect]
    bo.say(rq.Connect(1111, 2, "Bo"))
    server.play()
    assert server.reports == unbroken_result()
    assert len(ann.all(nt.StopPlay)) == 1


def test_a_seat_with_a_token_is_given_to_nobody_else():
    server = MemoryServer(any_seat=True)
    _, bo, cy, _ = server.seat_four(rq.UseToken(""))
    token = bo.last(nt.Token).token
    assert token != cy.last(nt.Token).token
    bo.hang_up()
    for before in ([], [rq.UseToken("")], [rq.UseToken("guess")]):
        assert server.join("Bo", 2, *before).gone
        assert server.join("Ed", 0, *before).gone
    first = server.join("Bo", 0, rq.UseToken(token))
    second = server.join("Bo", 0, rq.UseToken(token))
    assert (first.gone, second.view.id) == (True, 2)


def test_a_client_can_insist_on_the_game_that_it_left():
    server = MemoryServer()
    ann, *_ = server.seat_four()
    ann.hang_up()
    assert server.join("Ann", 1, rq.ExpectGame("another")).gone
    assert not server.join("Ann", 1, rq.ExpectGame(ann.last(nt.Joined).game)).gone


def test_exit_on_disconnect_heeds_players_and_not_passers_by():
    server = MemoryServer(exit_on_disconnect=True)
    ann, bo, *_ = server.seat_four()
    MemoryClient(server).hang_up()
    server.join("", 0, rq.Watch("")).hang_up()
    assert not server.closings
    ann.hang_up()
    assert server.closings == [("main", Closing.PLAYER_LEFT)]
    assert bo.all(nt.StopPlay)
    assert bo.gone


def printed_score(server, player_id):
    line = next(x for x in server.reports[-1].splitlines() if x.startswith(f"{player_id:5d} "))
    return int(line.split()[-1])


def ending_server(**more):
    server = MemoryServer(end_on_disconnect=True, penalties=(300, 20, 1), **more)
    return server, server.seat_four()


def test_leaving_in_a_hand_washes_it_out_and_costs_the_first_penalty():
    server, (ann, bo, *_) = ending_server()
    server.on_offer()
    bo.hang_up()
    assert {type(notice) for notice in ann.heard[-3:]} == {nt.Message, nt.WashOut, nt.GameOver}
    assert (printed_score(server, 1), printed_score(server, 2)) == (0, -300)


def test_a_loser_who_leaves_in_scoring_is_scored_and_the_hand_is_settled():
    server, _ = ending_server()
    position = server.play_to(Phase.DECLARING)
    leaver, winner = server.client_at(position.win.seat + 1), server.client_at(position.win.seat)
    leaver.hang_up()
    server.play()
    assert [type(notice) for notice in winner.heard[-2:]] == [nt.Settlement, nt.GameOver]
    total = winner.view.standing.totals[leaver.view.id - 1]
    assert printed_score(server, leaver.view.id) == total - 20


def test_a_winner_who_leaves_before_declaring_washes_the_hand_out():
    server, clients = ending_server()
    seat = server.play_to(Phase.DECLARING).win.seat
    other = server.client_at(seat + 1)
    server.client_at(seat).hang_up()
    assert [type(notice) for notice in other.heard[-2:]] == [nt.WashOut, nt.GameOver]
    assert sum(client.view.over for client in clients) == 3


@pytest.mark.parametrize(("progress", "penalty"), [("hands", 20), ("rounds", 1)])
def test_leaving_between_hands_costs_less_after_a_round(progress, penalty):
    server, (ann, bo, *_) = ending_server()
    ann.say("SetGameOption NumRounds 2")
    server.play(lambda: getattr(ann.view.standing, progress) == 1)
    bo.hang_up()
    assert ann.view.over
    assert printed_score(server, 2) == ann.view.standing.totals[1] - penalty
