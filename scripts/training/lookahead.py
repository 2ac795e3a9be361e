"""A hand's prospects worked out a turn ahead, over every tile that it could draw or claim.

This is nearer the truth than the network's own figure, so it is the target that the network learns.
"""

import numpy as np
from attrs import frozen

from mjserver.rules.melds import PLACES, Meld, Shape, claimed_meld
from protocol.tiles import HIDDEN, PLAYING
from robots.expert import layout as at
from robots.expert.encoding import hand_of
from robots.expert.features import features
from robots.expert.network import Floats, Network
from robots.expert.plans import Flags
from robots.expert.prospects import LOSS, LOSS_SCORE, WIN, WIN_SCORE, prospects
from robots.expert.stakes import Stakes

_WALL, _ANYBODY, _LEFT = range(3)
_NEAR = (at.APART <= 2) | np.eye(at.KINDS, dtype=np.bool_)
_SPARE = 4
_AT_ONCE = 384  # hands, so that their features stay in the processor's cache
# As seen at the simulated tables: how often a rival's turn ends the hand, over the hazard that
# the reading gives, and how many chows nobody overrules. The first takes in the part of our own
# discards' danger that no choice of discard saves.
_PACE, _PACE_FADES, _CHOWS_GRANTED = 1.0, 4.0, 0.94


@frozen
class Turn:
    """Some hands and what they face. The last axis is for the hands."""

    hands: Floats
    now: Floats
    later: Floats
    """The setting at their next turn, before any draw."""
    stakes: Stakes
    """At that turn."""
    wins: Floats
    """By tile: the score for going out on it from the wall, and then on a discard. Else 0."""
    losing: Floats
    spare: Flags
    """By tile: whether to try discarding it after any draw. Those near the draw are tried too."""


@frozen
class _Steps:
    """Every way to use a new tile."""

    sources: at.Indices
    tiles: at.Indices
    changes: Floats
    kongs: Flags
    needs: at.Indices
    """The two rows of a hand that the change lowers most."""


def _steps() -> _Steps:
    steps = []
    for tile in PLAYING:
        one, nothing = np.eye(at.HAND_SIZE, dtype=np.float32)[tile], [0] * at.KINDS
        pung, kong = (Meld(shape, tile, exposed=True) for shape in (Shape.PUNG, Shape.KONG))
        uses = [(_WALL, Meld(Shape.KONG, tile)), (_ANYBODY, pung), (_ANYBODY, kong)]
        uses += [(_LEFT, chow) for p in PLACES if (chow := claimed_meld(Shape.CHOW, tile, p))]
        for source, meld in uses:
            used = [-meld.tiles.count(kind) for kind in PLAYING]
            steps.append((source, tile, one + hand_of(used, [meld]), meld.shape is Shape.KONG))
        steps.append((_WALL, tile, hand_of(nothing, [kong]) - hand_of(nothing, [pung]), True))
        steps.append((_WALL, tile, one, False))
    sources, tiles, changes, kongs = map(np.array, zip(*steps, strict=True))
    needs = np.argsort(changes[:, : at.OPEN_PUNGS.stop], axis=1)[:, :2].T
    return _Steps(sources, tiles, changes.T.copy(), kongs, needs)


_STEPS = _steps()


def worth_trying(values: Floats, thrown: at.Indices) -> Flags:
    """A turn's spare tiles: the best few discards by these values, and those near the one made."""
    spare: Flags = values >= np.sort(values, axis=0)[-_SPARE]
    return spare | _NEAR[:, np.minimum(thrown, at.KINDS - 1)]


def a_turn_ahead(network: Network, turn: Turn) -> Floats:
    best, gap, live = _best_uses(network, turn), turn.hands[at.GAP], turn.now[at.LIVE]
    values = np.einsum("ksth,kh->sth", best, turn.stakes.worth)
    chow = values[_LEFT] > np.nan_to_num(values[_ANYBODY], nan=-np.inf)
    best = np.nan_to_num(best)

    drawn = turn.later[at.UNSEEN] * turn.later[at.DRAWN]
    ahead: Floats = (best[:, _WALL] * drawn).sum(axis=1) / drawn.sum(axis=0) * (live > gap)
    lost = np.zeros_like(ahead)
    lost[LOSS], lost[LOSS_SCORE] = 1, turn.losing
    hazard = ((turn.now[at.HAZARD] + turn.later[at.HAZARD]) / 20) ** 2
    ending = _PACE * hazard / (1 + _PACE_FADES * hazard)
    share = turn.now[at.UNSEEN] / turn.now[at.UNSEEN].sum(axis=0)
    from_left = share * turn.now[at.FROM_LEFT]
    from_left_use = (
        from_left * np.where(chow, _CHOWS_GRANTED, 1).astype(np.float32),
        np.where(chow, best[:, _LEFT], best[:, _ANYBODY]),
        np.where(chow, values[_LEFT], values[_ANYBODY]),
    )
    other_use = (share * turn.now[at.OFFERED] - from_left) / 2, best[:, _ANYBODY], values[_ANYBODY]
    # Backwards through the rivals' turns: a claim is made if it beats what would follow a pass.
    for before, (chances, claimed, worth) in enumerate([from_left_use, other_use, other_use], 1):
        taken = chances * (worth > (ahead * turn.stakes.worth).sum(axis=0))
        going_on = ahead + (taken * (claimed - ahead[:, None])).sum(axis=1)
        earlier = (going_on + ending * (lost - going_on)) * (live > gap - before)
        ahead = np.where(gap >= before, earlier, ahead)
    return ahead


def _best_uses(network: Network, turn: Turn) -> Floats:
    """By source, tile and hand: the prospects of its best use, or NaN where there is none."""
    hands, size = turn.hands, turn.hands.shape[1]
    unseen = np.array([turn.later[at.UNSEEN], turn.now[at.UNSEEN], turn.now[at.UNSEEN]])
    possible = unseen[_STEPS.sources, _STEPS.tiles] > 0
    for rows in _STEPS.needs:
        possible &= hands[rows] + _STEPS.changes[rows, np.arange(len(rows))][:, None] >= 0
    steps, owners = possible.nonzero()
    after = hands.take(owners, axis=1) + _STEPS.changes.take(steps, axis=1)
    after[at.GAP] = 0

    # The row after the last tile is for a kong, which no discard follows.
    kongs, claims = _STEPS.kongs[steps], _STEPS.sources[steps] != _WALL
    tried = turn.spare[:, owners] | _NEAR[:, _STEPS.tiles[steps]] | claims
    uses, thrown = np.vstack([tried & (after[at.HELD] > 0) & ~kongs, kongs]).T.nonzero()
    thrown[thrown == at.KINDS] = HIDDEN
    sources, tiles, owners = _STEPS.sources[steps[uses]], _STEPS.tiles[steps[uses]], owners[uses]

    parts = []
    for start in range(0, len(uses), _AT_ONCE):
        some = slice(start, start + _AT_ONCE)
        settings, each = turn.later.take(owners[some], axis=1), np.arange(len(uses[some]))
        settings[tiles[some], each] = np.maximum(
            unseen[sources[some], tiles[some], owners[some]] - 1, 0
        )
        seen = features(at.discarding(after.take(uses[some], axis=1), thrown[some]), settings)
        parts.append(np.vstack([prospects(network, seen), seen.losing]))
    found = np.hstack(parts)
    ahead, values = turn.stakes.weigh(found[:4], found[4], thrown, owners)

    best = np.full((4, 3, at.KINDS, size), np.nan, np.float32)
    keys = (sources * at.KINDS + tiles) * size + owners
    highest = np.full(3 * at.KINDS * size, -np.inf, np.float32)
    np.maximum.at(highest, keys, values)
    (top,) = (values == highest[keys]).nonzero()
    best.reshape(4, -1)[:, keys[top]] = ahead[:, top]
    won = np.zeros_like(best[:, :2])
    won[WIN], won[WIN_SCORE] = 1, turn.wins
    best[:, :2] = np.where(turn.wins > 0, won, best[:, :2])
    return best
