"""What holds after every move of random games, under each rule set but Classical."""

import random

import pytest

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.legality import legal_moves
from mjserver.rules.melds import Shape
from mjserver.rules.position import Phase
from mjserver.rules.replay import replay
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.rules.wall import Schedule
from mjserver.wire.client_state import ClientState
from mjserver.wire.events import encode_event
from mjserver.wire.options import option_list
from mjserver.wire.setup import game_notice, new_hand_notice, rules_notices
from protocol import notices as nt
from protocol.codec import VERSION, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.memo import memoised
from protocol.tiles import HIDDEN
from tests.support.games import new_game, play, steps

OTHERS = [rules.id for rules in RULE_SETS.values() if rules.automatic]
IDS = (7, 3, 12, 5)
decode = memoised(nt.decode)


def random_game(name, seed):
    """Seed 0 has the defaults, and the others any options, with a minimum that is within reach."""
    rng, options = random.Random(seed), rule_set(name).options
    values = {"NumRounds": 1}
    for option in options.offered if seed else ():
        if option.choices:
            values[option.name] = rng.choice(option.choices)[0]
        elif option.kind == "bool" or option.name.startswith("Minimum"):
            values[option.name] = rng.randrange(2)
    return Game(options.changed(values), Schedule(seed)), rng


def hear(client, data):
    for frame in Framer(MAX_NOTICE_BYTES).feed(data):
        client.hear(decode(frame))


def seated_client(game, player_id):
    client = ClientState()
    notices = [
        nt.ConnectReply(VERSION, player_id),
        *rules_notices(game.options, game.standing),
        game_notice(game.standing, IDS, VERSION, 0),
        *option_list(game.options),
        nt.StartPlay(0),
    ]
    hear(client, b"".join(map(encode, notices)))
    return client


def all_tiles(hand):
    position = hand.position
    found = [*hand.wall.tiles[position.undrawn.start : position.undrawn.stop]]
    for holding in position.holdings:
        found += [*holding.tiles, *holding.bonus, *holding.discards]
        found += [tile for meld in holding.melds for tile in meld.tiles]
    robbed_a_kong = position.win and position.offer is not None and position.source.name == "ROBBED"
    return sorted(found + ([position.offer] if robbed_a_kong and position.offer < 34 else []))


def check_secrets(view, position):
    for seat, holding in enumerate(view.holdings):
        if seat != view.seat and not position.holdings[seat].shown:
            assert holding.counts == [0] * HIDDEN + [sum(position.holdings[seat].counts)]
        secret = seat != view.seat and view.rules.face_down_kongs and view.phase is not Phase.OVER
        for told, meld in zip(holding.melds, position.holdings[seat].melds, strict=True):
            concealed_kong = meld.shape is Shape.KONG and not meld.exposed
            assert told.tile == (HIDDEN if secret and concealed_kong else meld.tile)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", OTHERS)
def test_a_game_followed_by_four_clients(name, seed):
    game, rng = random_game(name, seed)
    clients = [seated_client(game, player_id) for player_id in IDS]
    hand = None
    for mover, _, events in steps(game, rng):
        hand = game.hand or hand
        position = hand.position
        ids = position.standing.by_seat(IDS)
        for seat, client in enumerate(position.standing.by_seat(clients)):
            if mover is None:
                client.hear(new_hand_notice(position.standing, IDS))
            for event in filter(None, (ev.visible_to(seat, event) for event in events)):
                hear(client, encode_event(event, ids))
            assert (moves := client.legal_moves()) == legal_moves(position, seat)
            assert client.is_asked == bool(moves) == (seat in position.awaited())
            assert client.view.live_tiles == position.live_tiles
            assert client.standing == game.standing or game.standing.rounds
            check_secrets(client.view, position)
        assert all_tiles(hand) == sorted(hand.wall.tiles)
        assert sum(game.standing.totals) + game.standing.deposits == 0
        if position.win:
            scored = clients[0].view.rules.score_of(clients[0].view, position.win.seat)
            assert scored.total == position.holdings[position.win.seat].score
        if len(game.history) == 5:
            break
    assert len(game.history) >= 4
    assert not game.over or game.standing.deposits == 0


@pytest.mark.parametrize("name", OTHERS)
def test_a_hand_is_replayed_from_its_moves_or_its_events(name):
    game = play(new_game(4, name, NumRounds=1), until=lambda game: len(game.history) == 4)
    for record in game.history:
        by_moves, by_events = Game(), Game(record.options, standing=record.standing)
        by_moves.resume(record)
        replay(by_events, record.wall, record.events())
        assert by_moves.history == by_events.history == [record]


@pytest.mark.parametrize("name", OTHERS)
def test_a_move_that_is_not_offered_is_refused_and_changes_nothing(name):
    game, rng = random_game(name, 1)
    tried = [mv.MahJong(), mv.Pung(), mv.Kong(), mv.FinishOpening(), mv.ShowTiles(), mv.Pair()]
    for count, _ in enumerate(steps(game, rng)):
        if game.hand and count % 5 == 0:
            before, position = game.hand.record(), game.hand.position
            for seat in position.awaited():
                tile = rng.choice(position.holdings[seat].tiles)
                with_tile = (mv.Discard(tile), mv.Discard(tile, True), mv.DeclareBonus(tile))
                for move in {*tried, *with_tile} - {*legal_moves(position, seat)}:
                    with pytest.raises(mv.IllegalMove):
                        game.play(seat, move)
            assert game.hand.record() == before
        if count == 600:
            break
    assert count > 300
