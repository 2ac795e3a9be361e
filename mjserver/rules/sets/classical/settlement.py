"""Who pays whom once all four hands are scored."""

from collections.abc import Sequence
from itertools import combinations

from mjserver.rules.moves import Seat, others
from mjserver.rules.options import Options
from mjserver.rules.payments import Payment, Settlement
from mjserver.rules.ruleset import HandState
from mjserver.rules.sets.classical.danger import Threat, fulfils
from mjserver.rules.win import Source
from protocol.tiles import WIND_NAMES


def settle(
    scores: Sequence[int],
    winner: Seat,
    options: Options,
    discarder: Seat | None = None,
    cannon: Seat | None = None,
) -> Settlement:
    """The payments for these scores, by seat. `discarder` is None unless a discard won."""

    def stake(one: Seat, other: Seat) -> int:
        return 2 if options.east_doubles and 0 in (one, other) else 1

    losers = others(winner)
    payments = []
    for loser in losers:
        amount = scores[winner] * stake(loser, winner)
        if options.disc_doubles and discarder in (None, loser):
            amount *= 2
        payments.append(Payment(loser if cannon is None else cannon, winner, amount))
    if options.losers_settle and cannon is None:
        for pair in combinations(losers, 2):
            low, high = sorted(pair, key=scores.__getitem__)
            if difference := scores[high] - scores[low]:
                payments.append(Payment(low, high, difference * stake(low, high)))
    if cannon is None:
        return Settlement(tuple(payments))
    note = f"{WIND_NAMES[cannon]} let off a cannon, and pays for everybody."
    return Settlement(tuple(payments), cannon, note)


def settlement_of(position: HandState) -> Settlement:
    """The settlement of a hand in which all four seats have been scored."""
    win = position.win
    assert win is not None
    holding = position.holdings[win.seat]
    fulfilled = any(t in holding.liable_for and fulfils(holding.melds, t) for t in Threat)
    return settle(
        [holding.score or 0 for holding in position.holdings],
        win.seat,
        position.options,
        discarder=win.supplier if win.source is Source.DISCARD else None,
        cannon=holding.liable if fulfilled else None,
    )
