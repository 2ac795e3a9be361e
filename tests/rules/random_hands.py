"""Random complete hands of every form, drawn from few kinds so that rare patterns come up."""

from collections import Counter

from mjserver.rules.melds import Meld, Shape, starts_chow
from mjserver.rules.win import Source, WinningHand
from protocol.tiles import (
    BONUS,
    GREEN,
    HONOURS,
    MAJORS,
    PLAYING,
    SUITS,
    TERMINALS,
    WINDS,
    parse_tiles,
)

REVERSIBLE = parse_tiles("1234589D 245689B WD")


def _ranks(*ranks):
    return [9 * suit + rank for suit in range(3) for rank in ranks]


def _kinds(rng):
    suit, low = list(rng.choice(SUITS)), rng.randrange(7)
    return sorted(
        rng.choice(
            [
                *(
                    PLAYING,
                    range(27),
                    suit,
                    suit + list(HONOURS),
                    suit[low : low + 4] + list(WINDS),
                ),
                *(HONOURS, MAJORS, TERMINALS, GREEN, REVERSIBLE, _ranks(1, 3, 5, 7)),
                *(
                    _ranks(low, low + 1, low + 2),
                    _ranks(2, 3, 4, 5, 6),
                    _ranks(0, 1, 2, 3),
                    _ranks(5, 6, 7, 8),
                ),
                *(_ranks(0, 1, 2, 4, 6, 7, 8), suit[:3] + suit[4:5] + suit[6:]),
            ]
        )
    )


def _sets_and_pair(rng, sets):
    kinds = _kinds(rng)
    starts = [k for k in kinds if starts_chow(k) and k + 1 in kinds and k + 2 in kinds]
    chow, kong, claim = (
        rng.choice(odds) for odds in ([0, 0.5, 0.8, 1], [0, 0.1, 0.7], [0, 0.5, 0.9])
    )
    melds, held = [], [rng.choice(kinds)] * 2
    for _ in range(sets):
        exposed = rng.random() < claim
        if starts and rng.random() < chow:
            meld = Meld(Shape.CHOW, rng.choice(starts), exposed)
        else:
            meld = Meld(
                Shape.KONG if rng.random() < kong else Shape.PUNG, rng.choice(kinds), exposed
            )
        if exposed or meld.shape is Shape.KONG:
            melds.append(meld)
        else:
            held += meld.tiles
    return melds, held


def _tiles(rng):
    knitting = [
        9 * suit + rank
        for n, suit in enumerate(rng.sample(range(3), 3))
        for rank in (n, n + 3, n + 6)
    ]
    suit, form = rng.choice(SUITS), rng.random()
    if form < 0.01:
        return [], [*MAJORS, rng.choice(sorted(MAJORS))]
    if form < 0.02:
        return [], [suit[0], suit[0], *suit, suit[8], suit[8], rng.choice(suit)]
    if form < 0.025:
        return [], 2 * list(suit[(low := rng.randrange(3)) : low + 7])
    if form < 0.045:
        return [], rng.sample([*knitting, *HONOURS], 14)
    if form < 0.1:
        melds, held = _sets_and_pair(rng, 1)
        return melds, held + knitting
    if form < 0.17:
        return [], 2 * rng.choices(_kinds(rng), k=7)
    return _sets_and_pair(rng, 4)


def random_win(rng):
    """A hand that is complete under `mcr`, won in a way that its tiles allow."""
    while True:
        melds, held = _tiles(rng)
        copies = Counter([*held, *(tile for meld in melds for tile in meld.tiles)])
        if max(copies.values()) <= 4:
            break
    tile = held.pop(rng.randrange(len(held)))
    sources = [Source.DISCARD] * 5 + [Source.WALL] * 4 + [Source.ROBBED] * (copies[tile] == 1)
    source = rng.choice(sources + [Source.LOOSE] * any(m.shape is Shape.KONG for m in melds))
    return WinningHand(
        tuple(melds),
        tuple(sorted(held)),
        tile,
        source,
        tuple(rng.sample(BONUS, rng.choice([0, 0, 1, 3]))),
        seat=rng.randrange(4),
        wind=rng.randrange(4),
        kong_run=int(source is Source.LOOSE),
        last_tile=source is not Source.ROBBED and rng.random() < 0.05,
        fourth=tile not in held and rng.random() < 0.05,
    )
