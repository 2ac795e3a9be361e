"""What must hold at every step of random legal games under random options."""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.legality import legal_moves, why_not
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.replay import replay
from mjserver.rules.shapes import count_tiles
from mjserver.rules.view import View
from mjserver.rules.wall import Schedule, Wall, kind_of, wall_size
from mjserver.rules.win import Source
from mjserver.wire.client_state import ClientState
from mjserver.wire.events import notice_for
from mjserver.wire.options import option_list
from mjserver.wire.requests import move_for, request_for
from mjserver.wire.setup import game_notice, new_hand_notice
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.tiles import HIDDEN, HONOURS, MAJORS, SUITS, TILE_BY_CODE, Place
from tests.rules.staging import copier, snapshot
from tests.support.games import random_options, steps

SEEDS = range(16)
IDS = (7, 3, 12, 5)
_BY_TILE = (mv.Discard, mv.DeclareBonus, mv.ConcealedKong, mv.AddToPung)
_FORMS = (mv.FormChow, mv.FormPung, mv.FormPair)
EVERY_MOVE = [
    *(kind(tile) for kind in (*_BY_TILE, *_FORMS) for tile in range(HIDDEN + 1)),
    *(mv.Discard(tile, calling=True) for tile in range(HIDDEN + 1)),
    *map(mv.Chow, Place),
    *(mv.FinishOpening(), mv.Pass(), mv.Pung(), mv.Kong(), mv.MahJong()),
    *(mv.Pair(), mv.Wonders(), mv.FormWonders(), mv.ShowTiles()),
]


def random_game(seed):
    """A game and its steps. Some walls are stacked, to bring kongs, threats and limit hands."""
    rng = random.Random(seed)
    options = Options().changed(random_options(rng))
    schedule = Schedule(seed)
    if stacked := [(), (), SUITS[2], HONOURS, MAJORS][seed % 5]:
        tiles = [kind_of(tile_id) for tile_id in range(wall_size(options))]
        tiles.sort(key=lambda tile: rng.random() - (tile in stacked) / 2)
        schedule = Schedule(wall=Wall.from_tiles(tiles))
    game = Game(options, schedule)
    return game, steps(game, rng, whim=[0.05, 0.2, 0.5][seed % 3])


def positions(seed, hands=5):
    """The game, its hand and the latest events, after each step of the first few hands."""
    game, playing = random_game(seed)
    hand = None
    for _, _, events in playing:
        hand = game.hand or hand
        yield game, hand, events
        if len(game.history) == hands:
            return


def face_up(position):
    tiles = []
    for holding in position.holdings:
        tiles += [*holding.bonus, *holding.discards, *(t for m in holding.melds for t in m.tiles)]
        tiles += holding.tiles * holding.shown
    robbed = position.win and position.source is Source.ROBBED and position.offer is not None
    return tiles + [position.offer] * bool(robbed)


@pytest.mark.parametrize("seed", SEEDS)
def test_tiles_are_conserved_and_settlements_sum_to_zero(seed):
    for game, hand, _ in positions(seed):
        position, wall = hand.position, hand.wall.tiles
        on_table = face_up(position)
        held = [t for holding in position.holdings if not holding.shown for t in holding.tiles]
        assert sorted([*on_table, *held, *(wall[i] for i in position.undrawn)]) == sorted(wall)
        assert position.seen == count_tiles(on_table)
        assert sum(position.changes) == sum(game.standing.totals) == 0


def _is_allowed_though_unlisted(position, seat, move):
    """Moves that are never needed: an unplaced chow, a change of mind, a set after showing."""
    if position.phase is Phase.CLAIMS and position.answers[seat] == mv.Pass():
        return isinstance(move, mv.Claim)
    if move == mv.Chow(Place.ANY):
        return any(isinstance(listed, mv.Chow) for listed in legal_moves(position, seat))
    return position.holdings[seat].shown and isinstance(move, _FORMS)


@pytest.mark.parametrize("seed", SEEDS)
def test_listed_moves_are_accepted_and_others_change_nothing(seed):
    rng, tried = random.Random(seed), Counter()
    for game, hand, _ in positions(seed):
        position, seat = hand.position, rng.randrange(4)
        if game.hand is None or rng.random() > 3 / (3 + tried[position.phase] ** 1.5):
            continue
        tried[position.phase] += 1
        for mover in {seat, *position.awaited()[:1]}:
            listed = legal_moves(position, mover)
            assert bool(listed) == (mover in position.awaited())
            before, copy = snapshot(game), copier(hand)
            for move in EVERY_MOVE:
                if move in listed:
                    assert copy().play(mover, move)
                elif not _is_allowed_though_unlisted(position, mover, move):
                    with suppress(mv.IllegalMove):
                        assert game.play(mover, move) == []
                        assert isinstance(move, mv.Pass | mv.ShowTiles)
            assert snapshot(game) == before
    assert tried.keys() >= {Phase.OPENING, Phase.TURN, Phase.CLAIMS}


def _over_the_wire(notices):
    lines = [encode(notice) for notice in notices]
    return [nt.decode(frame) for frame in Framer(MAX_NOTICE_BYTES).feed(b"".join(lines))]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_client_is_told_no_hidden_tile_and_yet_knows_its_moves(seed):
    follower, player, rng = ClientState(), seed % 4, random.Random(seed)
    for game, hand, events in positions(seed):
        position, standing = hand.position, hand.position.standing
        seat, notices = standing.seat_of(player), []
        if not follower.ids:
            notices += [
                nt.ConnectReply(VERSION, IDS[player]),
                game_notice(standing, IDS, VERSION, 0),
            ]
            notices += [*option_list(game.options), nt.StartPlay(0)]
        if not hand.moves:
            notices.append(new_hand_notice(standing, IDS))
        seen = filter(None, (ev.visible_to(seat, event) for event in events))
        of_play = [notice_for(event, standing.by_seat(IDS)) for event in seen]
        for notice in _over_the_wire(notices + of_play):
            follower.hear(notice)

        words = re.findall(r"\w+", b"".join(map(encode, of_play)).decode())
        known = {
            *face_up(position),
            *position.holdings[seat].tiles,
            position.win and position.win.tile,
        }
        assert {TILE_BY_CODE[word] for word in words if word in TILE_BY_CODE} <= known
        for other, holding in enumerate(position.holdings):
            open_to_us = other == seat or holding.shown
            expected = holding.tiles if open_to_us else (HIDDEN,) * len(holding.tiles)
            assert follower.view.holdings[other].tiles == expected

        moves = legal_moves(position, seat)
        assert follower.legal_moves() == moves
        assert follower.standing == game.standing
        for move in moves[:3]:
            request = rq.decode(encode(request_for(move, follower.view)).rstrip())
            assert move_for(request)[0] == move
        # A refusal that the seat could have worked out for itself gives nothing away.
        if position.phase is not Phase.PLACING:
            for move in rng.sample(EVERY_MOVE, 5):
                assert why_not(follower.view, seat, move) == why_not(position, seat, move)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hand_is_rebuilt_from_its_moves_from_its_events_or_as_one_seat_saw_it(seed):
    log = []
    for game, hand, events in positions(seed, hands=3):
        log += events
        if game.hand:
            continue
        record, truth = game.history[-1], hand.position
        assert record.events() == log
        assert record.final_position().changes == truth.changes
        again = Game(record.options, standing=record.standing)
        replay(again, record.wall, log)
        assert (again.history, again.standing) == ([record], game.standing)
        view = View(record.options, record.standing, seed % 4)
        for event in log:
            view.observe(event)
        hidden = [*(record.wall.tiles[i] for i in truth.undrawn)]
        for seat, holding in enumerate(truth.holdings):
            hidden += holding.tiles * (seat != view.seat and not holding.shown)
        assert all(view.unseen(tile) == hidden.count(tile) for tile in set(record.wall.tiles))
        log = []


def test_the_random_games_meet_every_event_of_play():
    met = {type(e) for seed in SEEDS[:8] for _, _, events in positions(seed) for e in events}
    rulings_and_rarities = {ev.OptionSet, ev.TileSwapped, ev.WondersShown}
    not_classical = {ev.KongShown, ev.BonusOffered, ev.IndicatorShown, ev.Paid}
    assert met >= set(ev.Event.__args__) - rulings_and_rarities - not_classical
