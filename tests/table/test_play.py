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
from mjserver.table.house import Closing
from protocol import notices as nt
from protocol import requests as rq
from protocol.tiles import HIDDEN
from tests.support.games import new_game
from tests.support.parlour import Parlour


def pung_on_offer(parlour):
    """Play to a discard that nobody has answered and that somebody can pung."""
    while True:
        serial, position = parlour.on_offer(), parlour.position
        for seat in position.awaited():
            if mv.Pung() in legal_moves(position, seat):
                return serial, seat


def test_a_whole_game_ends_with_scores_in_the_references_layout():
    parlour = Parlour()
    guests = parlour.seat_four()
    parlour.play()
    ann = guests[0]
    assert [type(notice) for notice in ann.heard[-2:]] == [nt.Settlement, nt.GameOver]
    totals = ann.view.standing.totals
    assert parlour.reports[-1].splitlines() == [
        "Game over. Final scores:",
        *(
            f"{n + 1:5d} ({name:<20})  {totals[n]:5d}"
            for n, name in enumerate(["Ann", "Bo", "Cy", "Di"])
        ),
    ]
    assert len(parlour.reports) == ann.view.standing.hands + 1
    assert not parlour.closings
    ann.hang_up()
    assert parlour.closings == [("main", Closing.FINISHED)]


def test_nobody_is_told_a_tile_that_another_player_draws():
    parlour = Parlour()
    guests = parlour.seat_four()
    spectator = parlour.join("", 0, rq.Watch(""))
    parlour.play()
    for guest in [*guests, spectator]:
        draws = guest.all(nt.PlayerDraws | nt.PlayerDrawsLoose)
        assert len(draws) > 200
        assert all((draw.tile != HIDDEN) == (draw.id == guest.view.id) for draw in draws)
        assert not guest.all(nt.SeedRevealed)


def test_an_unseeded_hand_is_promised_before_and_revealed_after():
    parlour = Parlour(lambda: GameSession(Game()))
    guests = parlour.seat_four()
    parlour.on_offer()
    assert len(guests[0].all(nt.SeedPromised)) == 1
    assert not guests[0].all(nt.SeedRevealed)
    parlour.play(lambda: parlour.table.game.standing.hands == 1)
    for guest in guests:
        promised, revealed = guest.last(nt.SeedPromised), guest.last(nt.SeedRevealed)
        seen = guest.view.events
        assert why_unfair(promised.digest, revealed.seed, revealed.salt, Options(), seen) is None
        assert guest.view.unfair is None
    parlour.play(lambda: parlour.table.game.standing.hands == 2)
    assert len({notice.seed for notice in guests[0].all(nt.SeedRevealed)}) == 2


def test_east_cannot_discard_until_the_others_are_ready():
    parlour = Parlour()
    ann, bo, *_ = parlour.seat_four()
    parlour.play(lambda: ann.heard[-1] == nt.Pause(1, 0, "to start play"))
    assert "paused" in ann.refusal(rq.Discard(ann.view.view.mine.tiles[0], False))
    assert ann.say(rq.Ready()) == []
    assert bo.say(rq.Ready(), rq.Ready()) == [nt.PlayerReady(2)]


def test_silence_is_a_pass_when_the_time_is_up():
    parlour = Parlour()
    parlour.seat_four()
    serial = parlour.on_offer()
    _, south, west, north = map(parlour.guest_at, range(4))
    south.say(rq.NoClaim(serial))
    parlour.wait(14.9)
    assert parlour.position.phase is Phase.CLAIMS
    parlour.wait(0.1)
    assert parlour.position.phase is Phase.TURN
    assert west.all(nt.PlayerDoesntClaim) == [
        nt.PlayerDoesntClaim(2, serial, False),
        nt.PlayerDoesntClaim(3, serial, True),
    ]
    assert north.last(nt.PlayerDoesntClaim) == nt.PlayerDoesntClaim(4, serial, True)


def test_turns_are_not_timed_and_nor_are_claims_with_timeout_0():
    parlour = Parlour(lambda: GameSession(new_game(Timeout=0)))
    parlour.seat_four()
    for phase in (Phase.TURN, Phase.CLAIMS):
        parlour.play_to(phase)
        parlour.wait(10_000)
        assert parlour.position.phase is phase


def test_bad_claims_neither_stop_the_clock_nor_touch_a_good_one():
    parlour = Parlour()
    parlour.seat_four()
    serial, seat = pung_on_offer(parlour)
    claimant = parlour.guest_at(seat)
    other = parlour.guest_at(next(s for s in parlour.position.awaited() if s != seat))
    claimant.say(rq.Pung(serial))
    parlour.wait(14)
    assert other.refusal(rq.Pung(serial))
    assert other.refusal(rq.MahJong(serial - 1))
    assert other.say(rq.NoClaim(serial - 1)) == []
    claimant.say(rq.Pung(serial), rq.NoClaim(serial))
    parlour.wait(1)
    assert other.heard[-1] == nt.PlayerPungs(claimant.view.id, other.last(nt.PlayerDiscards).tile)
    assert other.refusal(rq.Pung(serial))
    assert other.say(rq.NoClaim(serial)) == []


def test_a_kong_in_the_opening_times_out():
    tiles = sorted(Wall.from_seed(1, Options()).tiles)
    parlour = Parlour(lambda: GameSession(Game(schedule=Schedule(wall=Wall.from_tiles(tiles)))))
    ann, *_ = parlour.seat_four()
    parlour.play_to(Phase.OPENING)
    ann.say(rq.DeclareClosedKong(tiles[0]))
    assert ann.say(rq.QueryMahJong(tiles[0])) == [nt.CanMahJong(tiles[0], False)]
    assert ann.say(rq.NoClaim(1)) == []
    parlour.wait(15)
    assert ann.heard[-1] == nt.PlayerDrawsLoose(1, tiles[-1])


def test_a_wall_that_does_not_suit_the_options_can_be_put_right_once():
    def mismatched():
        wall = Wall.from_seed(1, Options(flowers=False))
        return GameSession(Game(schedule=Schedule(wall=wall)))

    mended, stuck = Parlour(mismatched), Parlour(mismatched)
    ann, *_ = mended.seat_four()
    mended.play(lambda: ann.all(nt.Message))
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
        parlour = Parlour(lambda: GameSession(new_game(2), human=2, to_beat=to_beat))
        ann, *_ = parlour.seat_four()
        parlour.play(lambda: parlour.table.game.history)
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

    parlour = Parlour(bundle)
    ann, *_ = parlour.seat_four()
    first = parlour.table.game
    parlour.play()
    second = parlour.table.game
    assert second.schedule == Schedule(match_seed(5, 1), is_match=True)
    assert len(ann.all(nt.GameOver)) == 1
    head, *lines = parlour.reports[-2].splitlines()
    assert "match 2 of 2" in head
    sums = [a + b for a, b in zip(first.standing.totals, second.standing.totals, strict=True)]
    assert [int(re.split(r"\)", line)[1]) for line in lines] == sorted(sums, reverse=True)
