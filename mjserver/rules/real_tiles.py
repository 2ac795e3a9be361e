"""The score and payments of a hand that was played with real tiles, under any rule set."""

from typing import Any

from attrs import asdict, evolve, frozen

from mjserver.rules.circumstances import Circumstances, winning_hand
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.payments import Settlement
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.score import Score
from mjserver.rules.sets.registry import RULE_SETS, rule_set
from mjserver.rules.shapes import count_tiles
from mjserver.rules.written import HandError, WrittenHand, read_hand, write_melds
from protocol.tiles import CODES, HONOURS, WIND_LETTERS, format_tiles

_NO_PAYMENTS = Settlement(())
_NOT_IN_EVERY_RULE_SET = frozenset().union(
    *(rules.own_circumstances for rules in RULE_SETS.values())
)
_OF_A_LOSER = {"seat", "round"}


@frozen
class ScoredHand:
    score: Score
    reading: str
    """The tiles as they were scored, set by set."""
    settlement: Settlement = _NO_PAYMENTS
    why_not: str | None = None
    """Why the hand does not win, if it does not."""

    def as_json(self) -> dict[str, Any]:
        items = [
            {**asdict(award), "worth": award.worth, "tiles": [CODES[tile] for tile in award.tiles]}
            for award in self.score.awards
        ]
        payments = [
            {"payer": _letter(p.payer), "payee": _letter(p.payee), "amount": p.amount}
            for p in self.settlement.payments
        ]
        return {
            "score": self.score.total,
            "wins": self.why_not is None,
            "items": items,
            "payments": payments,
            "reading": self.reading,
            "summary": self.score.summary,
            "reason": self.why_not,
        }


def _letter(seat: Seat | None) -> str | None:
    return None if seat is None else WIND_LETTERS[seat]


def score_real_tiles(text: str, how: Circumstances, options: Options) -> ScoredHand:
    """Raises `HandError` for a hand that cannot be read, or cannot have come about."""
    hand = read_hand(text, rule_set(options.rules).hand_size, options.flowers)
    return score_written(hand, how, options)


def score_written(hand: WrittenHand, how: Circumstances, options: Options) -> ScoredHand:
    """Raises `HandError` for a hand that cannot have come about."""
    rules = rule_set(options.rules)
    _check_tiles(hand, rules, options)
    given = how.given()
    if foreign := _NOT_IN_EVERY_RULE_SET.intersection(given) - rules.own_circumstances:
        flag = min(foreign).replace("_", "-")
        raise HandError(f"--{flag} has no meaning under the {rules.id} rules")
    if hand.tile is not None:
        return _with_winning_tile(hand, how, rules, options)

    if score := rules.score_bonus_tiles(hand.bonus, how, options):
        how = how if how.robbed else evolve(how, drawn=True)
        return ScoredHand(score, _reading(hand, score), rules.settle_real(score, how, options))
    if not hand.tiles:
        raise _wrong_size(hand, rules)
    if hand.size == rules.hand_size and _OF_A_LOSER.issuperset(given):
        if score := rules.score_loser(hand, how, options):
            return ScoredHand(score, _reading(hand, score), why_not="This is a losing hand")
        raise HandError(
            f"the {rules.id} rules score only a winner: add the winning tile, as in +8B"
        )
    raise HandError("mark the winning tile with +, as in +8B")


def check_kinds(hand: WrittenHand, options: Options) -> None:
    """Raises `HandError` for a tile that this game is not played with."""
    if hand.bonus and not options.flowers:
        raise HandError(f"this game has no flowers or seasons, such as {CODES[hand.bonus[0]]}")
    for tile in hand.tiles:
        if tile in HONOURS and not rule_set(options.rules).honours:
            raise HandError(f"this game has no winds or dragons, such as {CODES[tile]}")


def _check_tiles(hand: WrittenHand, rules: RuleSet, options: Options) -> None:
    if not hand.tiles and not hand.bonus:
        raise HandError("the hand has no tiles")
    check_kinds(hand, options)
    unmarked_win = hand.tile is None and hand.size == rules.hand_size + 1
    if hand.tiles and hand.size != rules.hand_size and not unmarked_win:
        raise _wrong_size(hand, rules)


def _wrong_size(hand: WrittenHand, rules: RuleSet) -> HandError:
    return HandError(
        f"the hand has {hand.size} tiles and needs {rules.hand_size}, "
        "without the winning tile and bonus tiles, and with a kong counted as three"
    )


def _with_winning_tile(
    hand: WrittenHand, how: Circumstances, rules: RuleSet, options: Options
) -> ScoredHand:
    winning = winning_hand(hand, how)
    if reason := rules.why_impossible(winning, how):
        raise HandError(reason)
    if not (score := rules.score(winning, options)):
        nothing = Score((), 0, "No score", 0, hand.melds)
        return ScoredHand(
            nothing, _reading(hand, nothing), why_not=_incomplete(hand, rules, options)
        )
    if reason := rules.lacks(score, options):
        return ScoredHand(score, _reading(hand, score), why_not=reason)
    return ScoredHand(score, _reading(hand, score), rules.settle_real(score, how, options))


def _incomplete(hand: WrittenHand, rules: RuleSet, options: Options) -> str:
    waits = rules.waits(count_tiles(hand.concealed), hand.melds, options)
    if hand.tile in waits:
        return "Your hand is complete, but it has more chows than this table allows"
    possible = [CODES[tile] for tile in waits if hand.tiles.count(tile) < 4]
    return "Your hand is not complete" + f": it needs {' or '.join(possible)}" * bool(possible)


def _reading(hand: WrittenHand, score: Score) -> str:
    """The hand's own declared sets, then the melds made from the rest, and what is left over."""
    formed, rest = (
        score.melds[len(hand.melds) :],
        hand.tiles[sum(len(m.tiles) for m in hand.melds) :],
    )
    for tile in (tile for meld in formed for tile in meld.tiles):
        rest.remove(tile)
    parts = (
        write_melds((*hand.melds, *formed)),
        format_tiles(sorted(rest)),
        format_tiles(hand.bonus),
    )
    return " ".join(filter(None, parts))
