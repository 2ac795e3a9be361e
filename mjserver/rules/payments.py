"""Who pays whom at the end of a hand."""

from attrs import frozen

from mjserver.rules.moves import Seat
from protocol.tiles import WIND_NAMES


@frozen
class Payment:
    """For a deposit, the payer or the payee is None: the table."""

    payer: Seat | None
    payee: Seat | None
    amount: int


@frozen
class Settlement:
    payments: tuple[Payment, ...]
    cannon: Seat | None = None
    """The seat that is liable, and pays for all."""
    note: str = ""
    """A sentence on what is unusual in these payments."""

    @property
    def changes(self) -> tuple[int, ...]:
        """Each seat's gain."""
        gains = dict.fromkeys((0, 1, 2, 3, None), 0)
        for payment in self.payments:
            gains[payment.payer] -= payment.amount
            gains[payment.payee] += payment.amount
        return tuple(gains[seat] for seat in range(4))

    def explain(self) -> str:
        lines = [self.note] if self.note else []
        lines += [f"{_name(p.payer):5} -> {_name(p.payee):5} {p.amount:6}" for p in self.payments]
        net = (f"{name} {change:+}" for name, change in zip(WIND_NAMES, self.changes, strict=True))
        return "\n".join([*lines, "In all: " + ", ".join(net)])


def _name(seat: Seat | None) -> str:
    return "Table" if seat is None else WIND_NAMES[seat]
