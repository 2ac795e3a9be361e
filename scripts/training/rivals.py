"""Fit robots/data/pace.npz and rivals.npz to games that xmj's server logged with --logfile.

Usage: python scripts/training/rivals.py FOLDER_TO_WRITE LOG...
"""

import re
import sys
from pathlib import Path

import numpy as np
from attrs import evolve
from learner import Learner

from mjserver.rules import events as ev
from mjserver.rules.declaring import best_win
from mjserver.rules.position import Position, Source, Win
from mjserver.rules.scoring import declared_hand
from mjserver.rules.view import View
from mjserver.wire.follower import Follower
from protocol import notices
from protocol.framing import MAX_NOTICE_BYTES, Framer
from protocol.tiles import PLAYING
from robots.distance import Distance
from robots.expert.network import chance
from robots.expert.rivals import pace_inputs, reading_inputs, rivals_of, shown_by

# What all were told, and what each was told alone that matters here.
SENT = re.compile(rb">cnx(?:\* |\d+ (?=Game |PlayerDraws))(.*)", re.DOTALL)


def logged_hands(path):
    table = Follower()
    for frame in Framer(MAX_NOTICE_BYTES).feed(path.read_bytes()):
        if sent := SENT.match(frame):
            event = table.hear(notices.decode(sent[1]))
            if isinstance(event, ev.Settled | ev.WashedOut):
                yield table.view.options, table.view.standing, table.events


def pace_samples(options, standing, events):
    """For each discard and each player: sets, discards so far, and whether a win or set follows."""
    position, rows = Position(options, standing), []
    for event in events:
        if isinstance(event, ev.Discarded):
            rows += [[len(h.melds), position.discard_count, 0, 0] for h in position.holdings]
        elif rows and isinstance(event, ev.WentOut | ev.Took) and not position.win:
            rows[event.seat - 4][2 + isinstance(event, ev.Took)] = 1
        position.apply(event)
    return rows


def reading_samples(options, standing, events):
    """Before each discard, for each rival and each tile in hand: the inputs, and the truth."""
    view = View(options, standing, 0)  # told everything, so that it can stand for any seat
    for event in events:
        if isinstance(event, ev.Discarded):
            view.seat = event.seat
            tiles = [tile for tile in PLAYING if view.mine.counts[tile]]
            unseen = np.array([view.unseen(tile) for tile in PLAYING], "f4")
            truth = [row for seat in rivals_of(view) for row in wants(view, seat, tiles)]
            yield reading_inputs(view, unseen)[:, tiles].reshape(len(truth), -1), truth
        view.apply(event)


def wants(view, seat, tiles):
    theirs = view.holdings[seat]
    distance = Distance(theirs.counts, len(theirs.melds))
    for tile in tiles:
        growth = 0
        if distance.now == 1 and distance.after(tile, 1) == 0:
            win = Win(seat, tile, Source.DISCARD, view.seat, len(theirs.melds))
            if best := best_win(evolve(declared_hand(view, seat), win=win), tile):
                growth = best[1].total / shown_by(view, seat).winning
        yield growth > 0, theirs.counts[tile] >= 2, growth


def reading_slope(outputs, truth):
    slope = chance(outputs) - truth
    slope[:, 2] = truth[:, 0] - truth[:, 2] * np.exp(-outputs[:, 2])
    return slope


def fit(path, inputs, truth, widths, slope):
    learner = Learner(inputs, widths, np.random.default_rng(1))
    for rate in (3e-3, 1e-3):
        learner.fit(
            inputs, truth, slope, steps=min(6000, len(inputs) // 10), rate=rate, memory=0.999
        )
    learner.save(path)
    print(f"{path.name}: {len(inputs)} samples, with means {truth.mean(axis=0)}")


def main(folder, *logs):
    hands = [hand for log in logs for hand in logged_hands(log)]
    if not hands:
        sys.exit("These logs hold no finished hand in the format of xmj's server")
    rows = np.array([row for hand in hands for row in pace_samples(*hand)])
    inputs, truth = pace_inputs(rows[:, 0], rows[:, 1]), rows[:, 2:].astype("f4")
    fit(folder / "pace.npz", inputs, truth, [6, 2], lambda outputs, truth: chance(outputs) - truth)
    inputs, truth = zip(*(pair for hand in hands for pair in reading_samples(*hand)), strict=True)
    inputs, truth = np.vstack(inputs), np.array([row for rows in truth for row in rows], "f4")
    fit(folder / "rivals.npz", inputs, truth, [32, 16, 3], reading_slope)
    won, lost = [], []
    for *_, events in hands:
        winners = [event.seat for event in events if isinstance(event, ev.WentOut)]
        scores = {event.seat: event.score for event in events if isinstance(event, ev.Scored)}
        for seat, score in scores.items():
            (won if seat in winners else lost).append(score)
    print(f"{len(hands)} hands: winners score {np.mean(won):.1f}, losers {np.mean(lost):.1f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
