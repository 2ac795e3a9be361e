"""Events as notices, moves as requests, and the notices that set a game up."""

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.melds import Shape
from mjserver.rules.options import Options
from mjserver.rules.standing import Standing
from mjserver.wire.events import encode_event, event_for, notice_for
from mjserver.wire.options import option_list
from mjserver.wire.requests import MOVE_REQUESTS, move_for, request_for
from mjserver.wire.setup import game_notice, new_hand_notice, read_game_notice
from mjserver.wire.versions import at_protocol
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import encode
from protocol.tiles import HIDDEN, Place, parse_tiles
from tests.rules.staging import WEST, read, stage

IDS = (7, 3, 12, 5)
B5, RD, F1 = parse_tiles("5B RD 1F")

EVENTS = {
    "PlayerDraws 12 5B": ev.Drew(WEST, B5),
    "PlayerDrawsLoose 12 --": ev.Drew(WEST, HIDDEN, loose=True),
    "PlayerDeclaresSpecial 12 1F": ev.BonusDeclared(WEST, F1),
    "PlayerDeclaresSpecial 12 --": ev.OpeningFinished(WEST),
    "PlayerDiscards 12 5B 4 1": ev.Discarded(WEST, B5, 4, calling=True),
    "PlayerAddsToPung 12 5B 4": ev.KongDeclared(WEST, B5, 4, annexed=True),
    "PlayerDeclaresClosedKong 12 5B 4": ev.KongDeclared(WEST, B5, 4, annexed=False),
    "PlayerDoesntClaim 12 4 1": ev.Passed(WEST, 4, timed_out=True),
    "PlayerClaimsChow 12 4 AnyPos": ev.Claimed(WEST, 4, mv.Chow(Place.ANY)),
    "PlayerClaimsPung 12 4": ev.Claimed(WEST, 4, mv.Pung()),
    "PlayerClaimsKong 12 4": ev.Claimed(WEST, 4, mv.Kong()),
    "PlayerClaimsMahJong 12 4": ev.Claimed(WEST, 4, mv.MahJong()),
    "ClaimDenied 12": ev.ClaimDenied(WEST),
    "PlayerChows 12 5B AnyPos": ev.ChowGranted(WEST, B5),
    "PlayerChows 12 5B Lower": ev.Took(WEST, Shape.CHOW, B5, Place.LOWER),
    "PlayerPungs 12 5B": ev.Took(WEST, Shape.PUNG, B5),
    "PlayerKongs 12 5B": ev.Took(WEST, Shape.KONG, B5),
    "PlayerPairs 12 5B": ev.Took(WEST, Shape.PAIR, B5),
    "DangerousDiscard 12 4 1": ev.DangerAnnounced(WEST, 4, no_choice=True),
    "PlayerMahJongs 12 --": ev.WentOut(WEST, HIDDEN),
    "PlayerRobsKong 12 5B": ev.WentOut(WEST, B5, robbed=True),
    "PlayerFormsClosedChow 12 5B": ev.Formed(WEST, Shape.CHOW, B5),
    "PlayerFormsClosedPung 12 5B": ev.Formed(WEST, Shape.PUNG, B5),
    "PlayerFormsClosedPair 12 5B": ev.Formed(WEST, Shape.PAIR, B5),
    "PlayerSpecialSet 12 RD 5B RD": ev.WondersShown(WEST, (B5, RD), RD),
    "PlayerFormsClosedSpecialSet 12 5B RD": ev.WondersShown(WEST, (B5, RD)),
    "PlayerShowsTiles 12 5B RD": ev.TilesShown(WEST, (RD, B5)),
    "HandScore 12 44 why": ev.Scored(WEST, 44, "why"),
    "Settlement -8 4 3 1 why": ev.Settled((-8, 4, 3, 1), "why"),
    "WashOut": ev.WashedOut(),
    "GameOption 0 ScoreLimit nat 0 1 500": ev.OptionSet("ScoreLimit", 500),
    "# mjserver indicator 5B": ev.IndicatorShown(B5),
    "# mjserver kong-shown 12 5B": ev.KongShown(WEST, B5),
    "# mjserver bonus-offered 12 1F 4": ev.BonusOffered(WEST, F1, 4),
    "# mjserver paid -3 1 1 1 why": ev.Paid((-3, 1, 1, 1), "why"),
    "PlayerDeclaresClosedKong 12 RD 4": ev.KongDeclared(WEST, RD, 4, False, face_down=True),
    "SwapTile 12 5B RD": ev.TileSwapped(WEST, B5, RD),
}


@pytest.mark.parametrize(("start", "event"), EVENTS.items())
def test_each_event_and_its_notice(start, event):
    notice = notice_for(event, IDS)
    assert encode(notice).decode().startswith(start)
    assert event_for(notice, IDS) == event


@pytest.mark.parametrize(
    "event", [*EVENTS.values(), ev.Passed(0, 123), ev.Discarded(3, RD, 123), ev.Drew(1, F1, True)]
)
def test_an_event_is_encoded_as_its_notice_is(event):
    assert encode_event(event, IDS) == encode(notice_for(event, IDS))


@pytest.mark.parametrize("event", EVENTS.values())
def test_only_an_events_own_seat_sees_more_than_a_spectator(event):
    for seat in {0, 1, 2, 3} - {getattr(event, "seat", None)}:
        assert ev.visible_to(seat, event) == ev.visible_to(None, event)


def test_no_event_is_left_out():
    assert {type(event) for event in EVENTS.values()} == set(ev.Event.__args__)


@pytest.mark.parametrize("abandoned", [False, True])
def test_an_abandoned_hand_is_told_from_an_exhausted_wall(abandoned):
    assert event_for(notice_for(ev.WashedOut(abandoned), IDS), IDS).abandoned == abandoned


@pytest.mark.parametrize(
    "line",
    [
        "PlayerDraws 99 5B",
        "PlayerReady 12",
        "GameOver",
        "GameOption 0 End bool 0 1 1 x",
        "GameOption 0 ScoreLimit nat 0 1 -5 x",
    ],
)
def test_notices_that_report_no_event(line):
    assert event_for(nt.decode(line.encode()), IDS) is None


MOVES = {
    "Discard 5B 0": "discards 5B",
    "Discard 5B 1": "calls with 5B",
    "DeclareSpecial 1F": "declares 1F",
    "DeclareSpecial --": "finishes",
    "DeclareClosedKong 5B": "kongs 5B",
    "AddToPung 5B": "adds 5B",
    "NoClaim 21": "passes",
    "Chow 21 Middle": "claims chow Middle",
    "Pung 21": "claims pung",
    "Kong 21": "claims kong",
    "MahJong 21": "claims mah-jong",
    "Pair": "takes pair",
    "SpecialSet": "takes wonders",
    "FormClosedChow 5B": "forms chow 5B",
    "FormClosedPung 5B": "forms pung 5B",
    "FormClosedPair 5B": "forms pair 5B",
    "FormClosedSpecialSet": "forms wonders",
    "ShowTiles": "shows",
}


@pytest.mark.parametrize(("line", "phrase"), MOVES.items())
def test_each_move_and_its_request(line, phrase):
    request, (_, move) = rq.decode(line.encode()), read(f"West {phrase}")
    assert request_for(move, stage("East discards 5B").position) == request
    assert move_for(request) == (move, 21 if "21" in line else None)


def test_no_move_is_left_out():
    assert {type(rq.decode(line.encode())) for line in MOVES} == MOVE_REQUESTS


def test_a_drawn_win_quotes_no_serial():
    assert request_for(mv.MahJong(), stage("East draws 5B").position) == rq.MahJong(0)


def test_the_game_notice_goes_by_seat_and_is_read_back_by_player():
    standing = Standing(dealer=1, wind=2, east_wins=4, totals=(10, 20, 30, -60), rounds=2)
    notice = game_notice(standing, IDS, 1110, 12)
    assert encode(notice) == b"Game 3 12 5 7 W 4 7 20 30 -60 10 1110 12\r\n"
    assert read_game_notice(notice) == (standing, IDS)


@pytest.mark.parametrize("line", [b"Game 1 1 2 3 E 0 1", b"Game 1 2 3 4 E 0 9"])
def test_a_game_needs_four_players(line):
    with pytest.raises(ValueError, match="four different players"):
        read_game_notice(nt.decode(line + b" 0 0 0 0 1111 0"))


def test_the_list_of_options_fits_the_original_clients():
    listed = option_list(Options())
    assert (len(listed), listed[-1].name) == (24, "End")
    assert all(len(notice.name) <= 15 and 0 < len(notice.description) <= 127 for notice in listed)


def test_an_old_protocol_lists_fewer_options_and_knows_no_nat():
    old = at_protocol(Options(), 1019)
    assert len(option_list(old)) == 18
    listed = option_list(old, include_disabled=True)
    assert (len(listed), {notice.type for notice in listed}) == (24, {"int", "bool", "score"})


def test_the_break_in_the_wall_is_one_that_xmj_can_draw():
    for hands in range(100):
        notice = new_hand_notice(Standing(dealer=2, hands=hands), IDS)
        assert notice.east == 12
        assert notice.side in range(4)
        assert notice.stack in range(18)
