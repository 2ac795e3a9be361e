"""A hand of the pad as the page draws it: the form that takes it in, and its result."""

from mjserver.rules.moves import Seat
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.score import Score, counted
from mjserver.rules.standing import Standing
from mjserver.rules.written import HandError
from protocol.tiles import BONUS, CODES, HONOURS, SUITS, WIND_NAMES
from webtable.board_json import itemised, meld_json, stakes
from webtable.lookup import of_this_hand
from webtable.messages import Json
from webtable.pad.messages import Draft
from webtable.pad.real_hand import Outcome, RealHand, Unfinished
from webtable.pad.tapped import INDICATOR, kinds_offered
from webtable.rules_json import options_for
from webtable.wording import codes, error_text, sentence

_WHOLE_HAND = "Tap in the whole hand below. A tap on a tile up here takes it away."
_WHAT_SCORES = "Tap in the pungs, kongs, pairs and bonus tiles. The rest can be left out."
_KIND_LABELS = {
    "tile": "One tile",
    "chow": "Chow",
    "pung": "Pung",
    "kong": "Concealed kong",
    "claimed-chow": "Claimed chow",
    "claimed-pung": "Claimed pung",
    "claimed-kong": "Claimed kong",
    "added-kong": "Kong added to a pung",
    INDICATOR: "Dora indicator",
}


def heading(standing: Standing, rules: RuleSet) -> str:
    parts = [f"{WIND_NAMES[standing.wind]} round", f"hand {standing.hands + 1}"]
    return ", ".join([*parts, *stakes(standing, rules)])


def hand_form(draft: Draft) -> Json:
    """`impossible` is a fault that the last tap has made, and `problem` anything that is amiss."""
    options, standing = options_for(draft.rules), draft.before.standing()
    hand = RealHand(draft.entry, standing, options, draft.names)
    rules = hand.rules
    rows = [*SUITS, *[HONOURS] * rules.honours, *[BONUS] * options.flowers]
    form = {
        "heading": heading(standing, rules),
        "unit": counted(2, rules.unit).removeprefix("2 "),
        "keys": [codes(row) for row in rows],
        "kinds": [[kind, _KIND_LABELS[kind]] for kind in kinds_offered(options)],
        "all_may_win": rules.three_may_win and hand.supplier is not None,
        "players": [_player_form(hand, standing.seat_of(player)) for player in range(4)],
    }
    try:
        hand.check_tiles()
    except HandError as error:
        return form | {"problem": problem_text(error), "impossible": True}
    try:
        return form | {"result": result(hand, hand.outcome())}
    except HandError as error:
        return form | {"problem": problem_text(error), "unfinished": isinstance(error, Unfinished)}


def problem_text(error: HandError) -> str:
    # Only these have a player's name in them, which must not be taken for a tile's code.
    if isinstance(error, Unfinished):
        return sentence(str(error))
    return of_this_hand(error_text(error))


def _player_form(hand: RealHand, seat: Seat) -> Json:
    tapped, written, won = hand.tapped[seat], hand.written(seat), seat in hand.winners
    whole_needed = won or hand.options.losers_purity
    return {
        "seat": seat,
        "won": won,
        "scored": hand.is_scored(seat),
        "advice": _WHOLE_HAND if whole_needed else _WHAT_SCORES,
        "taps": [
            {**meld_json(tap.meld), "label": _KIND_LABELS[tap.kind], "kind": tap.kind}
            for tap in tapped.taps
        ],
        "winning": None if written.tile is None else CODES[written.tile],
        "could_have_won": codes(tapped.could_have_won(hand.drawn)),
        "statements": [*hand.statements(seat).items()],
    }


def result(hand: RealHand, outcome: Outcome) -> Json:
    """In the shape of a table's result, so that the page draws both alike."""
    standing, settlement = hand.standing, outcome.settlement
    totals = standing.by_seat(outcome.after.totals)
    hands = [
        {
            **_tiles_and_score(hand, seat, score),
            "name": hand.names[seat],
            "score": score and score.total,
            "change": settlement.changes[seat],
            "total": hand.rules.start_points + totals[seat],
            "tags": [sentence(hand.rules.call)] * hand.has_called(seat)
            + ["Ready"] * hand.is_ready(seat),
        }
        for seat, score in enumerate(outcome.scores)
    ]
    payments = [[each.payer, each.payee, each.amount] for each in settlement.payments]
    return {
        "hand": standing.hands,
        "dealer": standing.dealer,
        "hands": hands,
        "winners": hand.winners,
        "how": _how(hand),
        "unit": "points",
        "payments": payments or None,
        "cannon": settlement.cannon,
        "liability": hand.rules.liability,
    }


def _tiles_and_score(hand: RealHand, seat: Seat, score: Score | None) -> Json:
    if not score:
        return {"melds": [], "tiles": [], "bonus": []}
    written = hand.written(seat)
    rest = written.tiles
    for tile in (tile for meld in score.melds for tile in meld.tiles):
        rest.remove(tile)
    return {
        "melds": [meld_json(meld) for meld in score.melds],
        "tiles": codes(rest),
        "bonus": codes(written.bonus),
        **itemised(score, hand.options),
    }


def _how(hand: RealHand) -> str:
    winners = " and ".join(hand.names[seat] for seat in hand.winners)
    if not hand.winners:
        return "Nobody went out"
    if hand.supplier is None:
        return f"{winners} won with a self-drawn tile"
    return f"{winners} won with a tile from {hand.names[hand.supplier]}"
