"""The han, fu and points of a riichi-lite hand, before counters and deposits."""

from attrs import evolve

from mjserver.rules.forms import Forms, sets_and_pair, seven_different_pairs, thirteen_orphans
from mjserver.rules.moves import Seat
from mjserver.rules.score import Award, Entry, Score
from mjserver.rules.sets.riichi_lite import yaku
from mjserver.rules.shapes import count_tiles
from mjserver.rules.tally import added
from mjserver.rules.win import WinningHand

UNIT = "point"
FORMS = Forms((sets_and_pair, seven_different_pairs, thirteen_orphans))

_YAKU = {key: row for row in yaku.YAKU + yaku.YAKUMAN for key in row.keys.split()}
_FU = {key: row for row in yaku.FU for key in row.keys.split()}
_YAKUMAN_HAN, _YAKUMAN_BASE = 13, 8000
_LIMITS = ((11, 6000, "sanbaiman"), (8, 4000, "baiman"), (6, 3000, "haneman"))
"""The least han for each limit above mangan, and its basic points."""
_MANGAN = 2000


def table() -> tuple[Entry, ...]:
    return tuple(row.entry() for row in (*yaku.YAKU, yaku.DORA, *yaku.YAKUMAN, *yaku.FU))


def basic_points(han: int, fu: int) -> tuple[int, str]:
    """The basic points of a hand that is no yakuman, and the name of its limit, if any."""
    for least, base, name in _LIMITS:
        if han >= least:
            return base, name
    base = fu << (han + 2)
    return (_MANGAN, "mangan") if base >= _MANGAN else (base, "")


def share(base: int, times: int) -> int:
    """One player's payment: a multiple of the basic points, rounded up to a hundred."""
    return -(-base * times // 100) * 100


def _paid(base: int, seat: Seat, self_drawn: bool) -> int:
    if seat == 0:
        return 3 * share(base, 2) if self_drawn else share(base, 6)
    return share(base, 2) + 2 * share(base, 1) if self_drawn else share(base, 4)


def possible_totals(seat: Seat, self_drawn: bool) -> set[int]:
    """What a win can be paid. One han never comes with under 30 fu."""
    counts = [(han, fu) for han in range(1, _YAKUMAN_HAN) for fu in (25, *range(20, 120, 10))]
    bases = {basic_points(han, fu)[0] for han, fu in counts if han > 1 or fu >= 30}
    return {_paid(base, seat, self_drawn) for base in (*bases, _YAKUMAN_BASE)}


def _fu_awards(hand: WinningHand, parts: list[str], seven_pairs: bool) -> list[Award]:
    if seven_pairs:
        return [yaku.SEVEN_PAIRS_FU.award()]
    base = [yaku.BASE_FU, *[yaku.CLOSED_RON_FU] * (hand.closed and not hand.self_drawn)]
    return [row.award() for row in base + [_FU[part] for part in parts if part != "base"]]


def score(hand: WinningHand) -> Score | None:
    """The best reading's score, which is 0 with no yaku; None if the hand is not complete.

    What counts towards the minimum is the han without dora.
    """
    # Imported here so that only a table that plays riichi waits for the package to load.
    from mjserver.rules.sets.riichi_lite.calculator import value_of

    readings = list(FORMS.readings(count_tiles((*hand.concealed, hand.tile)), hand.melds))
    if not readings:
        return None
    if not (value := value_of(hand, readings)):
        return Score((), 0, "No yaku", 0, hand.melds + readings[0])
    rows = [_YAKU[key] for key in value.yaku]
    awards = [row.award(hand.closed) for row in rows]
    if rows[0] in yaku.YAKUMAN:
        qualifying, base = _YAKUMAN_HAN, _YAKUMAN_BASE
        summary = "A yakuman" + ", since yakuman do not add up" * (len(rows) > 1)
    else:
        qualifying = added(awards)
        han = qualifying + value.dora
        base, limit = basic_points(han, value.fu)
        summary = f"{han} han and {value.fu} fu" + f", a {limit}" * bool(limit)
        awards += [evolve(yaku.DORA.award(), amount=value.dora)] * bool(value.dora)
        awards += _fu_awards(hand, value.fu_parts, len(value.formed) == 7)
    total = _paid(base, hand.seat, hand.self_drawn)
    summary += f": {total} points"
    return Score(tuple(awards), total, summary, qualifying, hand.melds + value.formed)
