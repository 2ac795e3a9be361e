"""Nothing that an agent gets depends on hidden tiles, or on what the others can claim or do claim.

Each test plays two hands that look the same from one seat, and compares all that the seat can read
at every step, whoever's turn it is.
"""

import random
from collections import namedtuple
from itertools import groupby

import numpy as np
import pytest

from mjserver.rules import events as ev
from mjserver.rules.hand import Hand
from mjserver.rules.position import Phase
from mjserver.rules.sets.registry import RULE_SETS
from mjserver.rules.wall import Wall
from protocol.tiles import FIRST_FLOWER, Place
from robots import Chow, ConcealedKong, MahJong, Pass, Pung
from robots.env import MOVES, fields
from tests.robots.env.hands import seat_to_act, seeded_hand, stacked_hand, table_for
from tests.robots.seats import discard

PASS = MOVES.index(Pass())
Reading = namedtuple("Reading", "turn observation mask told")


def reading(table, seat):
    agent = f"player_{seat}"
    seen = table.observe(agent)
    told = table.rewards[agent], table.terminations[agent], dict(table.infos[agent])
    arrays = seen["observation"].tobytes(), seen["action_mask"].tobytes()
    return Reading(table.agent_selection, *arrays, told)


def shown(readings):
    """Each observation that differs from the one before."""
    return [observation for observation, _ in groupby(each.observation for each in readings)]


def legal_actions(table):
    return np.flatnonzero(table.last()[0]["action_mask"])


def with_hidden_tiles_shuffled(record, played, seat, rng):
    """The hand on another wall, which looks the same to the seat for that many moves."""
    position, events = None, []
    for _, (hand, latest) in zip(range(played + 1), record.replay(), strict=False):
        position = hand.position
        events += latest
    tiles = list(record.wall.tiles)
    front, back = iter(range(len(tiles))), reversed(range(len(tiles)))
    draws = [(e.seat, next(back if e.loose else front)) for e in events if isinstance(e, ev.Drew)]
    shown = {place % len(tiles) for place in position.rules.indicator_places(record.options)}
    places = [place for place in position.undrawn if place not in shown]
    held = [holding.counts.copy() for holding in position.holdings]
    for other, place in reversed(draws):
        if other != seat and held[other][tiles[place]] and not position.holdings[other].calling:
            held[other][tiles[place]] -= 1
            places.append(place)
    places = [place for place in places if tiles[place] < FIRST_FLOWER]
    for place, tile in zip(
        places, rng.sample([tiles[p] for p in places], len(places)), strict=True
    ):
        tiles[place] = tile
    return Hand(record.options, record.standing, Wall.from_tiles(tiles, record.wall.deal))


def twins(rules, skip_forced, count):
    """A seat, and its readings up to one of its choices: as dealt, and with tiles shuffled."""
    rng, table = random.Random(1), table_for(hand := seeded_hand(rules, 1), skip_forced)
    readings, choices = [], []
    while (seat := seat_to_act(table)) is not None:
        readings.append([reading(table, each) for each in range(4)])
        if hand.position.phase is Phase.CLAIMS and len(legal_actions(table)) > 1:
            choices.append((len(readings), seat, len(hand.moves)))
        table.step(table.ask("speed"))
    record = hand.record()
    steps = record.steps()
    for length, seat, played in choices[:count]:
        other = with_hidden_tiles_shuffled(record, played, seat, rng)
        twin = table_for(other, skip_forced)
        seen = [reading(twin, seat)]
        while (acting := seat_to_act(twin), now := len(other.moves)) != (seat, played):
            legal = legal_actions(twin)
            same = MOVES.index(next(move for who, move in steps[now:] if who == acting))
            if now == played:  # before the seat answers, the other makes any claim that it can
                twin.step(legal[0])
            else:  # only an outranked claim can have lost its tiles
                twin.step(same if same in legal else PASS)
            seen.append(reading(twin, seat))
        yield seat, [each[seat] for each in readings[:length]], seen


@pytest.mark.parametrize("rules", RULE_SETS)
def test_shuffling_hidden_tiles_changes_neither_when_a_seat_is_asked_nor_what_it_sees(rules):
    others_asked_differently = 0
    for seat, *both in twins(rules, skip_forced=True, count=8):
        asked = [[each for each in seen if each.turn == f"player_{seat}"] for seen in both]
        assert asked[0] == asked[1]
        assert shown(both[0]) == shown(both[1])
        others_asked_differently += len(both[0]) != len(both[1])
    assert others_asked_differently


@pytest.mark.parametrize("rules", RULE_SETS)
def test_with_forced_moves_it_does_not_change_whose_turn_it_is_either(rules):
    _, first, second = zip(*twins(rules, skip_forced=False, count=4), strict=True)
    assert first == second


def test_a_seat_is_asked_alike_whatever_another_has_claimed():
    def norths_readings(souths_answer):
        table = table_for(stacked_hand("5B", "123456789C 11D 46B", "", "55B"))
        table.step(MOVES.index(discard("5B")))
        waiting = reading(table, 3)
        table.step(MOVES.index(souths_answer))
        assert table.agent_selection == "player_3" and MOVES.index(Pung()) in legal_actions(table)
        return waiting, reading(table, 3), reading(table, 0)

    passed = norths_readings(Pass())
    assert norths_readings(Chow(Place.MIDDLE)) == passed
    assert norths_readings(MahJong()) == passed


@pytest.mark.parametrize("rules", ["mcr", "taiwanese16"])
def test_a_face_down_kong_shows_no_tile(rules):
    def south_after_a_kong_of(kind):
        dealt = seeded_hand(rules, 1)
        tiles = [tile for tile in dealt.wall.tiles if tile not in (31, 32)]
        for place in (0, 4, 8, 12):
            tiles.insert(place, kind)
        tiles[100:100] = [31 + 32 - kind] * 4
        wall = Wall.from_tiles(tiles, dealt.wall.deal)
        table = table_for(Hand(dealt.position.options, dealt.position.standing, wall))
        table.step(MOVES.index(ConcealedKong(kind)))
        while seat_to_act(table) != 1:
            table.step(legal_actions(table)[-1])
        assert fields(table.last()[0]["observation"])["concealed_kongs"].tolist() == [0, 0, 0, 1]
        return reading(table, 1)

    assert south_after_a_kong_of(31) == south_after_a_kong_of(32)
