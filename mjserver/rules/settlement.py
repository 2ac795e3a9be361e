"""Who pays whom once all four hands are scored."""

from collections.abc import Sequence
from itertools import combinations

from attrs import frozen

from mjserver.rules.danger import fulfils
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.position import Position
from mjserver.rules.win import Source
from protocol.tiles import WIND_NAMES


@frozen
class Payment:
    payer: Seat
    payee: Seat
    amount: int


@frozen
class Settlement:
    payments: tuple[Payment, ...]
    cannon: Seat | None = None
    """The seat that let off a cannon, and pays for all."""

    @property
    def changes(self) -> tuple[int, ...]:
        """Each seat's gain."""
        changes = [0] * 4
        for payment in self.payments:
            changes[payment.payer] -= payment.amount
            changes[payment.payee] += payment.amount
        return tuple(changes)

    def explain(self) -> str:
        lines = []
        if self.cannon is not None:
            lines.append(f"{WIND_NAMES[self.cannon]} let off a cannon, and pays for everybody.")
        lines += [
            f"{WIND_NAMES[p.payer]:5} -> {WIND_NAMES[p.payee]:5} {p.amount:6}"
            for p in self.payments
        ]
        net = (f"{name} {change:+}" for name, change in zip(WIND_NAMES, self.changes, strict=True))
        return "\n".join([*lines, "In all: " + ", ".join(net)])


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

    losers = [seat for seat in range(4) if seat != winner]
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
    return Settlement(tuple(payments), cannon)


def settlement_of(position: Position) -> Settlement:
    """The settlement of a hand in which all four seats have been scored."""
    win = position.win
    assert win is not None
    holding = position.holdings[win.seat]
    fulfilled = any(fulfils(holding.melds, threat) for threat in holding.liable_for)
    return settle(
        [holding.score or 0 for holding in position.holdings],
        win.seat,
        position.options,
        discarder=win.supplier if win.source is Source.DISCARD else None,
        cannon=holding.liable if fulfilled else None,
    )
