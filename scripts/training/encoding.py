"""What the agent can see at simulated tables, in the form that the robots read."""

import numpy as np

from protocol.tiles import FIRST_WIND
from robots.expert import layout as at
from scripts.training.scores import bonus_score, common_score
from scripts.training.tables import KINDS, compiled, doubles_for

_DOUBLES, _LATELY, _DECLARED, _WORTH = (
    rows.start for rows in (at.DOUBLES, at.LATELY, at.DECLARED, at.WORTH)
)


@compiled
def _fill_setting(table, setting):
    for tile in range(KINDS):
        setting[tile] = 4 - table.seen[tile] - table.hands[table.agent, tile]
    for honour in range(7):
        setting[_DOUBLES + honour] = doubles_for(table, table.agent, FIRST_WIND + honour)
    setting[at.BONUS_POINTS], setting[at.BONUS_DOUBLES] = bonus_score(table, table.agent)
    setting[at.GOING_OUT], setting[at.LIMIT] = table.going_out, table.limit
    setting[at.FULLY_CONCEALED], setting[at.SEMI_CONCEALED] = table.fully, table.semi
    setting[at.SEVEN_PAIRS], setting[at.LOSERS_SETTLE] = table.pairs, table.settle
    setting[at.DISCARDS], setting[at.LIVE] = table.discards, max(table.live, 0)
    setting[at.BONUS_LEFT] = table.bonus_left


@compiled
def _fill_seat(table, seat, shown):
    weight, hand = 1.0, table.hands[seat]
    for tile in table.rivers[seat, : table.river_sizes[seat]][::-1]:
        shown[tile] += 1
        shown[_LATELY + tile] += weight
        weight *= at.FADING
    for tile in range(KINDS):
        shown[_DECLARED + tile] = table.declared[seat, tile]
        shown[_WORTH + tile] = doubles_for(table, seat, tile)
    points, doubles, _, _ = common_score(table, hand, seat, np.zeros(KINDS, np.int16), -1)
    shown[at.SEAT_SETS], shown[at.SEAT_CHOWS] = hand[at.SETS], hand[at.CHOWS]
    shown[at.WINNING] = min(points + table.going_out + 2 << doubles, table.limit)
    shown[at.LOSING], shown[at.STAKE] = min(points << doubles, table.limit), 1 + (seat == 0)


@compiled
def encode(tables, places):
    """The settings, and what each seat has shown, at some of the tables."""
    settings = np.zeros((len(places), at.SETTING_SIZE), np.float32)
    seats = np.zeros((len(places), 4, at.SEAT_SIZE), np.float32)
    for index, place in enumerate(places):
        table = tables[place]
        _fill_setting(table, settings[index])
        for step in range(4):
            _fill_seat(table, (table.agent + step) % 4, seats[index, step])
    return settings.T.copy(), seats.T.copy()
