"""What is asked and what is done unasked, with no server."""

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.notation import read_move
from mjserver.table.catch_up import catch_up
from mjserver.wire.client_state import ClientState
from mjserver.wire.events import notice_for
from protocol import notices as nt
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.tiles import TILE_BY_CODE
from tests.webtable.staged import OPENED, every_claim, played, stacked, two_suits
from tests.webtable.staged_rules import dealt
from webtable.errors import RequestError
from webtable.messages import AutoPlay
from webtable.prompt_state import LEAST_HOLD, PromptState
from webtable.wording import word_for

IDS = (1, 2, 3, 4)
NOW = 100.0


class Seat:
    def __init__(self, game, seat, **auto_play):
        self.game, self.seat, self.client = game, seat, ClientState()
        self.prompts = PromptState(self.client, AutoPlay(**auto_play))
        frames = Framer(MAX_NOTICE_BYTES).feed(catch_up(game, IDS, seat, 0, 1111, ""))
        self.hear(nt.ConnectReply(1111, IDS[seat]), *map(nt.decode, frames), nt.StartPlay(0))

    def hear(self, *notices):
        for notice in notices:
            self.prompts.hear(notice, self.client.hear(notice), NOW)

    def notices(self, word):
        seen = (ev.visible_to(self.seat, event) for event in self.game.play(*read_move(word)))
        return [notice_for(event, IDS) for event in seen if event]

    def after(self, moves):
        for word in moves.split():
            self.hear(*self.notices(word))
        return self

    @property
    def offered(self):
        return {word_for(move) for move in self.prompts.choices()}

    def due(self, among_people=False):
        return self.prompts.due(among_people=among_people)


def with_a_flower(**auto_play):
    game = stacked("123456789C 1234D 1F", "234567D 2345678B", draws="8D")
    return Seat(game, 0, **auto_play)


def test_every_possible_claim_is_offered_and_nothing_is_done_meanwhile():
    south = Seat(every_claim(), 1)
    assert south.offered == {"m", "k", "p", "cL", "cM", "cU", "n"}
    assert south.due() is None


def test_with_no_claim_possible_the_pass_is_automatic_and_against_robots_at_once():
    west = Seat(every_claim(), 2)
    assert west.offered == set()
    assert west.due().move == mv.Pass()
    assert west.due().at <= NOW


def test_among_people_a_chosen_pass_is_held_just_as_an_automatic_one_is():
    automatic, chosen = set(), set()
    for _ in range(20):
        automatic.add(Seat(every_claim(), 2).due(among_people=True).at)
        south = Seat(every_claim(), 1)
        assert south.prompts.choose(mv.Pass(), south.prompts.prompt_id) is None
        chosen.add(south.due(among_people=True).at)
    for times in (automatic, chosen):
        assert len(times) > 15
        assert min(times) >= NOW + LEAST_HOLD


def test_a_held_pass_beats_the_clock():
    holds = [Seat(every_claim(Timeout=1), 2).due(among_people=True).at - NOW for _ in range(20)]
    assert max(holds) < 1
    seats = (Seat(every_claim(), 2).prompts for _ in range(20))
    assert max(seat.due(among_people=True, turn_clock=1).at for seat in seats) < NOW + 1


def test_a_chow_is_not_offered_once_a_pung_has_been_claimed():
    game = stacked(
        "3B 258C 258D 28B EW SW WW NW GD",
        "45B 147C 147D RD RD RD 77B",
        "33B 19C 19D EW SW WW NW GD WD 9B",
        moves=f"{OPENED} Ed3B",
    )
    south = Seat(game, 1)
    assert south.offered == {"cL", "n"}
    assert south.after("Wp").offered == set()
    assert south.due().move == mv.Pass()


def test_a_claim_is_offered_once_the_robots_have_answered():
    south = Seat(every_claim(), 1)
    south.prompts.robots = {IDS[2]}
    assert (south.offered, south.due()) == (set(), None)
    assert "m" in south.after("Wn").offered


def test_an_answer_to_an_earlier_prompt_is_refused():
    east = Seat(two_suits(), 0)
    old = east.prompts.prompt_id
    east.after("EdRD Sn Wn Nn SdRD En Wn Nn Wd3B En Sn Nn Nd3B En Sn Wn")
    discard = mv.Discard(TILE_BY_CODE["2C"])
    with pytest.raises(RequestError, match="moved on"):
        east.prompts.choose(discard, old)
    assert east.prompts.choose(discard, east.prompts.prompt_id) == discard


def test_a_barred_move_says_why_in_words():
    east = Seat(two_suits(), 0)
    with pytest.raises(RequestError, match="You hold no 9 bamboos"):
        east.prompts.choose(mv.Discard(TILE_BY_CODE["9B"]), east.prompts.prompt_id)


def test_flowers_are_declared_automatically_or_by_hand():
    assert word_for(with_a_flower().due().move) == "b1F"
    by_hand = with_a_flower(flowers=False)
    assert (by_hand.offered, by_hand.due()) == ({"b1F", "f"}, None)


def test_nothing_is_done_between_a_flower_and_its_replacement():
    east = with_a_flower()
    declared, replaced = east.notices("Eb1F")
    east.hear(declared)
    assert (east.offered, east.due()) == (set(), None)
    east.hear(replaced)
    assert east.due().move == mv.FinishOpening()


def test_an_automatic_move_that_the_server_refuses_is_put_to_the_player():
    east = with_a_flower()
    east.prompts.sent()
    east.hear(nt.Error(3, "No"))
    assert (east.offered, east.due()) == ({"b1F", "f"}, None)


def test_losers_declare_after_the_winner():
    east = Seat(played(every_claim(), "Sm Wn Nn"), 0)
    assert east.due() is None
    east.after("Se SC3B SC5B SP2D SPRD")
    assert east.due().move == mv.ShowTiles()


def test_a_winner_who_declares_by_hand_can_leave_the_rest():
    south = Seat(played(every_claim(), "Sm Wn Nn"), 1, winning=False)
    assert south.offered == {"e", "cL", "cU"}
    south.prompts.declare_rest()
    assert word_for(south.due().move) in {"e", "cL", "cU"}


def test_original_call_is_offered_only_for_a_discard_that_leaves_the_hand_waiting():
    prompts = Seat(stacked("123456789C 123D 5D RD", "222333444666D 7D", moves=OPENED), 0).prompts
    calls = {word for word in map(word_for, prompts.choices()) if word.startswith("o")}
    assert calls == {"oRD", "o5D"}
    with pytest.raises(RequestError, match="a tile that can still come"):
        prompts.choose(mv.Discard(TILE_BY_CODE["2C"], calling=True), prompts.prompt_id)


def test_riichi_is_offered_on_a_form_that_classical_lacks():
    east = Seat(dealt("riichi-lite", "1199C 2288D 3377B RD", draws="GD"), 0)
    assert {word for word in east.offered if word.startswith("o")} == {"oRD", "oGD"}
