"""The decisions in games that xmj's server logged with --logfile, as simulated tables."""

import re

import numpy as np

from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.melds import PLACES, Shape
from mjserver.wire.client_state import ClientState
from protocol import notices
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.tiles import FIRST_FLOWER
from scripts.training import tables as tb
from scripts.training.opponent_model import MOST_MOVES
from scripts.training.tables import compiled

# What all were told, and what each was told alone that matters here.
SENT = re.compile(rb">cnx(?:\* |\d+ (?=Game |PlayerDraws))(.*)", re.DOTALL)
DRAW, CHOSEN, MADE = 0, 1, 2
"""A step of a hand: a draw, or a move that was chosen or made or both."""


def logged_hands(path):
    """The prevailing wind and the events of each finished hand."""
    table = ClientState()
    for frame in Framer(MAX_NOTICE_BYTES).feed(path.read_bytes()):
        if sent := SENT.match(frame):
            event = table.hear(notices.decode(sent[1]))
            if isinstance(event, ev.Settled | ev.WashedOut):
                yield table.view.standing.wind, table.events


def steps_of(events):
    """A kind of step, a seat, a move and a tile in each row, up to the mah-jong."""
    steps, answers, offer = [], {}, None
    for event in events:
        match event:
            case ev.Discarded(seat, tile) if tile < FIRST_FLOWER:
                steps.append((CHOSEN | MADE, seat, tb.DISCARD, tile))
                answers, offer = {other: tb.PASS for other in range(4) if other != seat}, tile
            case ev.Claimed(seat, _, claim) if answers:
                # Where a chow would have gone is known only if it succeeds.
                answers[seat] = {mv.Pung: tb.PUNG, mv.Kong: tb.KONG}.get(type(claim))
            case ev.Took(seat, shape, tile, place):
                pung = tb.PUNG if shape is Shape.PUNG else tb.KONG
                answers[seat] = move = PLACES.index(place) if place else pung
                steps += [*_answered(answers, offer), (MADE, seat, move, tile)]
            case ev.Drew(seat, tile):
                steps += [*_answered(answers, offer), (DRAW, seat, 0, tile)]
            case ev.KongDeclared(seat, tile, _, annexed):
                kong = tb.ADD_TO_PUNG if annexed else tb.CONCEALED_KONG
                steps.append((MADE if offer is None else CHOSEN | MADE, seat, kong, tile))
            case ev.WentOut():
                break
    return np.array(steps, np.int16)


def _answered(answers, offer):
    steps = [(CHOSEN, seat, move, offer) for seat, move in answers.items() if move is not None]
    answers.clear()
    return steps


@compiled
def _replay(tables, steps, chosen):
    table, count = tables[-1], 0
    moves = np.empty((MOST_MOVES, 2), np.int64)
    for index in range(len(steps)):
        kind, seat, move, tile = steps[index].astype(np.int64)
        if kind == DRAW:
            tb.give(table, seat, tile)
        if kind & CHOSEN:
            claiming, chowing = table.phase == tb.CLAIMS, seat == (table.turn + 1) % 4
            if tb.list_moves(table, table.hands[seat], claiming, chowing, moves) > 1:
                table.agent = seat
                tables[count], chosen[count] = table, index
                count += 1
        if kind & MADE:
            tb.make(table, seat, move, tile)
    return count


def decisions(wind, steps):
    """The table before each choice, with the chooser as its agent. Then the move and the tile.

    Last comes the next discard of each seat, or -1.
    """
    tables, chosen = tb.empty_tables(len(steps)), np.zeros(len(steps), int)
    tables["wind"] = wind
    chosen = chosen[: _replay(tables, steps, chosen)]
    following = []
    for seat in range(4):
        own = np.flatnonzero((steps[:, 1] == seat) & (steps[:, 2] == tb.DISCARD))
        following.append(np.append(steps[own, 3], -1)[np.searchsorted(own, chosen)])
    return tables[: len(chosen)].copy(), steps[chosen, 2:], np.transpose(following)
