"""A client's picture of its table."""

import random

import pytest

from mjserver.rules import moves as mv
from mjserver.rules.events import Scored, Settled, visible_to
from mjserver.rules.fairness import seed_digest
from mjserver.rules.position import Phase
from mjserver.rules.sets.classical.scoring import declared_hand, score_hand
from mjserver.rules.sets.classical.settlement import settlement_of
from mjserver.rules.view import View
from mjserver.wire.client_state import ClientState
from mjserver.wire.events import notice_for
from mjserver.wire.requests import MOVE_REQUESTS, move_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import ProtocolError
from protocol.framing import MAX_NOTICE_BYTES, Framer
from tests.support import samples
from tests.support.games import new_game, play

SEED = 5
SEATED = "ConnectReply 1111 1; Game 1 2 3 4 E 0 1 0 0 0 0 1111 2; StartPlay 0"


def hear(follower, lines):
    for line in lines.split(";"):
        follower.hear(nt.decode(line.strip().encode()))
    return follower


@pytest.fixture(scope="module")
def hand():
    """One hand as East heard it."""
    record = play(new_game(SEED), until=lambda game: game.history).history[0]
    seen = filter(None, (visible_to(0, event) for event in record.events()))
    return [nt.NewHand(1, 0, 0), *(notice_for(event, (1, 2, 3, 4)) for event in seen)]


def after(notices, opening=SEATED):
    follower = hear(ClientState(), opening)
    for notice in notices:
        follower.hear(notice)
    return follower


def test_who_is_at_the_table():
    follower = hear(ClientState(), f"Player 2 Bo; Player 3 Cy; Player 2; Player 3 Di; {SEATED}")
    assert (follower.id, follower.names, follower.manager) == (1, {3: "Di"}, 2)
    hear(follower, "ChangeManager 2 4; # mjserver stand-in 2 1; # mjserver stand-in 3 1")
    hear(follower, "# mjserver stand-in 2 0; # mjserver progress 9 4; NewRound S; GameOver")
    assert (follower.manager, follower.stood_in_for) == (4, {3})
    assert (follower.standing.hands, follower.standing.rounds, follower.standing.wind) == (9, 4, 1)
    assert (follower.over, follower.active) == (True, False)


def test_a_pause_lasts_until_all_but_the_exempt_are_ready(hand):
    follower = hear(after(hand[:54]), "Pause 4 0 for tea")
    assert (follower.must_ready, follower.legal_moves()) == (True, [])
    hear(follower, "PlayerReady 1; PlayerReady 2")
    assert (follower.must_ready, follower.legal_moves()) == (False, [])
    assert mv.FinishOpening() in hear(follower, "PlayerReady 3").legal_moves()


def test_there_is_nothing_to_do_while_play_is_stopped_or_for_a_spectator(hand):
    follower = hear(after(hand[:54]), "StopPlay for now")
    assert follower.legal_moves() == []
    assert not hear(follower, "Pause 0 0 to go on").must_ready
    assert after(hand[:54], SEATED.partition(";")[2]).legal_moves() == []


def test_options_follow_the_table_in_the_middle_of_a_hand(hand):
    follower = hear(after(hand[:54]), "GameOption 2 SevenPairs bool 1020 1 1 x")
    assert follower.options.seven_pairs
    assert follower.view.options.seven_pairs


def test_an_option_that_the_games_protocol_disables_is_passed_over():
    follower = hear(ClientState(), SEATED.replace("1111 2", "1000 2"))
    assert hear(follower, "GameOption 0 DeadWall16 bool 1020 0 0 x").options.dead_wall16


def test_a_late_pass_that_the_reference_echoes_is_no_answer(hand):
    follower = after(hand[:54])
    hear(follower, "PlayerDiscards 2 5B 7 0; PlayerDoesntClaim 1 6 0")
    assert mv.Pass() in follower.legal_moves()


@pytest.mark.parametrize(
    ("promised", "revealed", "fault"),
    [(SEED, SEED, None), (SEED, 6, "not the one that was promised"), (6, 6, "a tile drawn")],
)
def test_the_seed_is_checked_once_it_is_revealed(hand, promised, revealed, fault):
    follower = after([nt.SeedPromised(seed_digest(promised, "salt")), *hand])
    assert follower.unfair is None
    follower.hear(nt.SeedRevealed(revealed, "salt"))
    assert follower.unfair is None if fault is None else fault in follower.unfair


def test_a_fault_of_our_own_is_not_blamed_on_the_server(hand, monkeypatch):
    monkeypatch.setattr(View, "apply", lambda view, event: [][0])
    with pytest.raises(IndexError):
        after(hand)


def test_notices_out_of_order_end_in_a_picture_or_our_own_error(hand):
    rng, refused = random.Random(1), 0
    odd = [b"PlayerChows 2 EW Upper", b"PlayerRobsKong 2 5B", b"Game 1 1 1 1 E 0 1 0 0 0 0 1111 0"]
    strays = [*hand[-40:], *map(nt.decode, odd), nt.PlayerSpecialSet(2, 0, ())]
    for _ in range(300):
        try:
            after([*hand[: rng.randrange(120)], *rng.choices(strays, k=8)])
        except ProtocolError:
            refused += 1
    assert 30 < refused < 300


@pytest.mark.parametrize("name", ["ann", "bo", "cy", "di"])
def test_a_hand_on_the_reference_is_followed_move_for_move(name):
    capture = samples.sample(f"wire-{name}.txt")
    follower, moves = ClientState(), 0
    for frame in Framer(MAX_NOTICE_BYTES).feed(capture):
        if frame.startswith(b"C "):
            if type(request := rq.decode(frame[2:])) in MOVE_REQUESTS:
                assert move_for(request)[0] in follower.legal_moves()
                moves += 1
        elif isinstance(event := follower.hear(nt.decode(frame[2:])), Scored):
            assert score_hand(declared_hand(follower.view, event.seat)).total == event.score
        elif isinstance(event, Settled):
            assert settlement_of(follower.view).changes == event.changes
    assert moves > 20
    assert follower.view.phase is Phase.OVER
