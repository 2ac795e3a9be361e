import re

import pytest

from mjserver.records.session import GameSession, Tournament
from mjserver.rules import moves as mv
from mjserver.rules.fairness import why_unfair
from mjserver.rules.game import Game
from mjserver.rules.legality import legal_moves
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.seeds import match_seed
from mjserver.rules.wall import Schedule, Wall
from mjserver.table.lifecycle import Closing
from protocol import notices as nt
from protocol import requests as rq
from protocol.tiles import HIDDEN
from tests.support.games import new_game
from tests.support.in_memory import MemoryServer


def pung_on_offer(server):
    """Play to a discard that nobody has answered and that somebody can pung."""
    while True:
        serial, position = server.on_offer(), server.position
        for seat in position.awaited():
            if mv.Pung() in legal_moves(position, seat):
                return serial, seat


def test_a_whole_game_ends_with_scores_in_the_references_layout():
    server = MemoryServer()
    clients = server.seat_four()
    server.play()
    ann = clients[0]
    assert [type(notice) for notice in ann.heard[-2:]] == [nt.Settlement, nt.GameOver]
    totals = ann.view.standing.totals
    assert server.reports[-1].splitlines() == [
        "Game over. Final scores:",
        *(
            f"{n + 1:5d} ({name:<20})  {totals[n]:5d}"
            for n, name in enumerate(["Ann", "Bo", "Cy", "Di"])
        ),
    ]
    assert len(server.reports) == ann.view.standing.hands + 1
    assert not server.closings
    ann.hang_up()
    assert server.closings == [("main", Closing.FINISHED)]


def test_nobody_is_told_a_tile_that_another_player_draws():
    server = MemoryServer()
    clients = server.seat_four()
    spectator = server.join("", 0, rq.Watch(""))
    server.play()
    for client in [*clients, spectator]:
        draws = client.all(nt.PlayerDraws | nt.PlayerDrawsLoose)
        assert len(draws) > 200
        assert all((draw.tile != HIDDEN) == (draw.id == client.view.id) for draw in draws)
        assert not client.all(nt.SeedRevealed)


def test_an_unseeded_hand_is_promised_before_and_revealed_after():
    server = MemoryServer(lambda: GameSession(Game()))
    clients = server.seat_four()
    server.on_offer()
    assert len(clients[0].all(nt.SeedPromised)) == 1
    assert not clients[0].all(nt.SeedRevealed)
    server.play(lambda: server.game.standing.hands == 1)
    for client in clients:
        promised, revealed = client.last(nt.SeedPromised), client.last(nt.SeedRevealed)
        seen = client.view.events
        assert why_unfair(promised.digest, revealed.seed, revealed.salt, Options(), seen) is None
        assert client.view.unfair is None
    server.play(lambda: server.game.standing.hands == 2)
    assert len({notice.seed for notice in clients[0].all(nt.SeedRevealed)}) == 2


def test_east_cannot_discard_until_the_others_are_ready():
    server = MemoryServer()
    ann, bo, *_ = server.seat_four()
    server.play(lambda: ann.heard[-1] == nt.Pause(1, 0, "to start play"))
    assert "paused" in ann.refusal(rq.Discard(ann.view.view.mine.tiles[0], False))
    assert ann.say(rq.Ready()) == []
    assert bo.say(rq.Ready(), rq.Ready()) == [nt.PlayerReady(2)]


def test_silence_is_a_pass_when_the_time_is_up():
    server = MemoryServer()
    server.seat_four()
    serial = server.on_offer()
    _, south, west, north = map(server.client_at, range(4))
    south.say(rq.NoClaim(serial))
    server.wait(14.9)
    assert server.position.phase is Phase.CLAIMS
    server.wait(0.1)
    assert server.position.phase is Phase.TURN
    assert west.all(nt.PlayerDoesntClaim) == [
        nt.PlayerDoesntClaim(2, serial, False),
        nt.PlayerDoesntClaim(3, serial, True),
    ]
    assert north.last(nt.PlayerDoesntClaim) == nt.PlayerDoesntClaim(4, serial, True)


def test_turns_are_not_timed_and_nor_are_claims_with_timeout_0():
    server = MemoryServer(lambda: GameSession(new_game(Timeout=0)))
    server.seat_four()
    for phase in (Phase.TURN, Phase.CLAIMS):
        server.play_to(phase)
        server.wait(10_000)
        assert server.position.phase is phase


def test_bad_claims_neither_stop_the_clock_nor_touch_a_good_one():
    server = MemoryServer()
    server.seat_four()
    serial, seat = pung_on_offer(server)
    claimant = server.client_at(seat)
    other = server.client_at(next(s for s in server.position.awaited() if s != seat))
    claimant.say(rq.Pung(serial))
    server.wait(14)
    assert other.refusal(rq.Pung(serial))
    assert other.refusal(rq.MahJong(serial - 1))
    assert other.say(rq.NoClaim(serial - 1)) == []
    claimant.say(rq.Pung(serial), rq.NoClaim(serial))
    server.wait(1)
    assert other.heard[-1] == nt.PlayerPungs(claimant.view.id, other.last(nt.PlayerDiscards).tile)
    assert other.refusal(rq.Pung(serial))
    assert other.say(rq.NoClaim(serial)) == []


def test_a_kong_in_the_opening_times_out():
    tiles = sorted(Wall.from_seed(1, Options()).tiles)
    server = MemoryServer(lambda: GameSession(Game(schedule=Schedule(wall=Wall.from_tiles(tiles)))))
    ann, *_ = server.seat_four()
    server.play_to(Phase.OPENING)
    ann.say(rq.DeclareClosedKong(tiles[0]))
    assert ann.say(rq.QueryMahJong(tiles[0])) == [nt.CanMahJong(tiles[0], False)]
    assert ann.say(rq.NoClaim(1)) == []
    server.wait(15)
    assert ann.heard[-1] == nt.PlayerDrawsLoose(1, tiles[-1])


def test_a_wall_that_does_not_suit_the_options_can_be_put_right_once():
    def mismatched():
        wall = Wall.from_seed(1, Options(flowers=False))
        return GameSession(Game(schedule=Schedule(wall=wall)))

    mended, stuck = MemoryServer(mismatched), MemoryServer(mismatched)
    ann, *_ = mended.seat_four()
    mended.play(lambda: "Cannot deal" in ann.last(nt.Message).text)
    assert "136" in ann.last(nt.Message).text
    ann.say("SetGameOption Flowers 0")
    mended.on_offer()

    stuck.seat_four()
    stuck.play()
    stuck.wait(0)
    assert stuck.closings == [("main", Closing.NO_WALL)]


@pytest.mark.parametrize(
    ("offset", "verdict"), [(-1, "beaten"), (0, "equalled"), (1, "not beaten")]
)
def test_a_challenge_is_judged_after_its_hand(offset, verdict):
    def first_hand(to_beat):
        server = MemoryServer(lambda: GameSession(new_game(2), human=2, to_beat=to_beat))
        ann, *_ = server.seat_four()
        server.play(lambda: server.game.history)
        return ann

    gained = first_hand(None).last(nt.Settlement).west
    assert (
        first_hand(gained + offset)
        .last(nt.Message)
        .text.endswith(f"Ann made {gained:+}: {verdict}.")
    )


def test_a_tournament_plays_its_matches_in_order_and_adds_them_up():
    def bundle():
        game = Game(Options(num_rounds=1), Schedule(match_seed(5, 0), is_match=True))
        return GameSession(game, tournament=Tournament(5, 2))

    server = MemoryServer(bundle)
    ann, *_ = server.seat_four()
    first = server.game
    server.play()
    second = server.game
    assert second.schedule == Schedule(match_seed(5, 1), is_match=True)
    assert len(ann.all(nt.GameOver)) == 1
    head, *lines = server.reports[-2].splitlines()
    assert "match 2 of 2" in head
    sums = [a + b for a, b in zip(first.standing.totals, second.standing.totals, strict=True)]
    assert [int(re.split(r"\)", line)[1]) for line in lines] == sorted(sums, reverse=True)


@pytest.mark.parametrize("discards_later", [0, 1])
@pytest.mark.parametrize("claim", ["Pung {}", "Kong {}", "MahJong {}", "Chow {} Lower"])
def test_a_late_claim_is_told_that_it_is_late(claim, discards_later):
    server = MemoryServer()
    clients = server.seat_four()
    serial = server.on_offer()
    server.wait(15)
    if discards_later:
        server.on_offer()
    assert all("too late" in client.refusal(claim.format(serial)) for client in clients[1:])


def test_showing_no_tiles_after_the_settlement_is_no_error_when_the_deal_has_passed():
    server = MemoryServer()
    server.seat_four()
    assert server.play(lambda: server.position and server.position.win and server.position.win.seat)
    winner = server.client_at(server.position.win.seat)
    server.play(lambda: not server.position)
    assert winner.say("ShowTiles") == []
