"""Between the program's values and the JSON that a store holds.

The field names of these rows are the stored keys, and no other class's are. Every value is
written, so that neither a renamed attribute nor a changed default can alter a stored game.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from attrs import field, frozen
from attrs.validators import deep_iterable, in_, optional
from cattrs import BaseValidationError, transform_error
from cattrs.preconf.json import make_converter

from mjserver.records.documents.our_part import read_options, write_options
from mjserver.records.errors import RecordError
from mjserver.records.people import Person, PersonalityName, Tier
from mjserver.records.session import Board, GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import IllegalMove
from mjserver.rules.options import Options
from mjserver.rules.result import Result
from mjserver.rules.sets.registry import UnknownRules, rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import FULL_SIZE, Schedule, Wall, WallError, is_deal
from mjserver.wire.versions import protocol_of

T = TypeVar("T")
_BELOW_FOUR = in_(range(4))


class Damaged(RecordError):
    """What is stored of one game is not what we write. The rest of the store may be sound."""


def _four(_row: object, _field: object, values: tuple[object, ...]) -> None:
    if len(values) != 4:
        raise ValueError("there are four seats")


def none_or_four(_row: object, _field: object, people: tuple[Person, ...]) -> None:
    if len(people) not in (0, 4):
        raise ValueError("a game has four players")


@frozen
class PersonRow:
    id: int
    name: str
    robot: Tier | None = None
    personality: PersonalityName | None = None


@frozen
class RulesRow:
    rule_set: str
    options: dict[str, int]
    """By wire name."""


@frozen
class StandingRow:
    dealer: int = field(validator=_BELOW_FOUR)
    wind: int = field(validator=_BELOW_FOUR)
    east_wins: int
    totals: tuple[int, ...] = field(validator=_four)
    hands: int
    rounds: int
    counters: int = 0
    deposits: int = 0


@frozen
class WallRow:
    ids: bytes
    deal: bytes
    seed: int | None = None


@frozen
class ResultRow:
    """How a hand ended, by seat."""

    winner: int | None = field(validator=optional(_BELOW_FOUR))
    supplier: int | None = field(validator=optional(_BELOW_FOUR))
    scores: tuple[int, ...] = field(validator=_four)
    changes: tuple[int, ...] = field(validator=_four)


@frozen
class HandRow:
    """All of a hand but its moves, which have a column of their own."""

    rules: RulesRow
    revision: int
    standing: StandingRow
    wall: WallRow
    scores: tuple[int | None, ...] = field(default=(None,) * 4, validator=_four)
    """Those given so far."""
    result: ResultRow | None = None


@frozen
class BoardRow:
    seed: int
    dealer: int = field(validator=_BELOW_FOUR)
    wind: int = field(validator=_BELOW_FOUR)


@frozen
class TournamentRow:
    seed: int
    matches: int
    results: tuple[tuple[int, ...], ...] = field(default=(), validator=deep_iterable(_four))
    boards: tuple[BoardRow, ...] = ()


@frozen
class GameRow:
    rules: RulesRow
    revision: int
    """Of the rule set, in the latest hand."""
    standing: StandingRow
    seed: int | None
    is_match: bool
    wall: WallRow | None
    hand: HandRow | None
    over: bool
    people: tuple[Person, ...] = field(validator=none_or_four)
    manager: int
    tier: Tier | None
    training: bool
    human: int | None = field(validator=optional(_BELOW_FOUR))
    to_beat: int | None
    tournament: TournamentRow | None
    from_mjs: bool
    mjpf_ruleset: str | None = None
    owners: tuple[str, ...] = ()


def _person(data: object, _: type) -> Person:
    row = _converter.structure(data, PersonRow)
    return Person(row.id, row.name, row.robot, row.personality)


_converter = make_converter(forbid_extra_keys=True)
_converter.register_structure_hook(Person, _person)
_converter.register_unstructure_hook(
    Person,
    lambda p: (
        {"id": p.id, "name": p.name, "robot": p.robot}
        | ({"personality": p.personality} if p.personality else {})
    ),
)


def to_json(row: object) -> str:
    return _converter.dumps(row)


def from_json(text: object, kind: type[T]) -> T:
    try:
        data = json.loads(str(text))
    except json.JSONDecodeError as error:
        raise Damaged(f"its JSON is broken: {error}") from None
    if not isinstance(data, dict):
        raise Damaged("its JSON is not an object")
    try:
        return _converter.structure(data, kind)
    except BaseValidationError as error:
        raise Damaged(transform_error(error)[0]) from None


@lru_cache(maxsize=64)
def _rules_row(options: Options) -> RulesRow:
    # A house rule is written only when it is in force, like any rule that is no option.
    xmj = rule_set(options.rules).known_to_xmj
    values = {
        option.name: options.value_of(option.name)
        for option in options.offered
        if option.attribute or not xmj
    }
    values |= {"BonusScores": int(options.bonus_scores), "Protocol": protocol_of(options)}
    return RulesRow(options.rules, values | write_options(options))


def _options(row: RulesRow) -> Options:
    return _options_with(row.rule_set, tuple(row.options.items()))


@lru_cache(maxsize=64)
def _options_with(rules: str, values: tuple[tuple[str, int], ...]) -> Options:
    try:
        return read_options(dict(values), rule_set(rules).options, "options")
    except (RecordError, UnknownRules) as error:
        raise Damaged(str(error)) from None


def _standing_row(s: Standing) -> StandingRow:
    return StandingRow(
        s.dealer, s.wind, s.east_wins, s.totals, s.hands, s.rounds, s.counters, s.deposits
    )


def _standing(row: StandingRow) -> Standing:
    return Standing(
        row.dealer,
        row.wind,
        row.east_wins,
        row.totals,
        row.hands,
        row.rounds,
        row.counters,
        row.deposits,
    )


def _wall_row(wall: Wall) -> WallRow:
    return WallRow(wall.ids, wall.deal, wall.seed)


def _wall(row: WallRow) -> Wall:
    if len(set(row.ids).intersection(range(FULL_SIZE))) != len(row.ids):
        raise Damaged("a wall is not a set of tiles")
    if not is_deal(row.deal):
        raise Damaged("a deal is uneven")
    return Wall(row.ids, row.deal, row.seed)


def hand_row(record: HandRecord) -> HandRow:
    r = record.result
    return HandRow(
        rules=_rules_row(record.options),
        revision=record.revision,
        standing=_standing_row(record.standing),
        wall=_wall_row(record.wall),
        scores=record.scores,
        result=ResultRow(r.winner, r.supplier, r.scores, r.changes) if r else None,
    )


def hand_record(row: HandRow, moves: str) -> HandRecord:
    r = row.result
    result = Result(r.winner, r.supplier, r.scores, r.changes) if r else None
    start = _options(row.rules), _standing(row.standing), _wall(row.wall)
    return HandRecord(*start, moves, revision=row.revision, result=result, scores=row.scores)


def tournament_of(row: TournamentRow | None) -> Tournament | None:
    if row is None:
        return None
    boards = tuple(Board(board.seed, board.dealer, board.wind) for board in row.boards)
    return Tournament(row.seed, row.matches, row.results, boards)


def _tournament_row(t: Tournament) -> TournamentRow:
    boards = tuple(BoardRow(board.seed, board.dealer, board.wind) for board in t.boards)
    return TournamentRow(t.seed, t.matches, t.results, boards)


def game_row(session: GameSession) -> GameRow:
    game, schedule, t = session.game, session.game.schedule, session.tournament
    hand = game.hand.record() if game.hand else None
    latest = hand or (game.history[-1] if game.history else None)
    return GameRow(
        rules=_rules_row(game.options),
        revision=latest.revision if latest else rule_set(game.options.rules).revision,
        standing=_standing_row(game.standing),
        seed=schedule.seed,
        is_match=schedule.is_match,
        wall=_wall_row(schedule.wall) if schedule.wall else None,
        hand=hand_row(hand) if hand else None,
        over=game.over,
        people=session.people,
        manager=session.manager,
        tier=session.tier,
        training=session.training,
        human=session.human,
        to_beat=session.to_beat,
        tournament=_tournament_row(t) if t else None,
        from_mjs=session.from_mjs,
        mjpf_ruleset=session.mjpf_ruleset,
        owners=session.owners,
    )


def game_session(row: GameRow, history: list[HandRecord], moves: str) -> GameSession:
    """The game with its hand in play, if any, replayed through `moves`."""
    schedule = Schedule(row.seed, row.is_match, _wall(row.wall) if row.wall else None)
    game = Game(_options(row.rules), schedule, _standing(row.standing), history, over=row.over)
    if row.hand:
        with replaying(record := hand_record(row.hand, moves)):
            game.resume(record)
    return GameSession(
        game,
        people=row.people,
        manager=row.manager,
        tier=row.tier,
        training=row.training,
        human=row.human,
        to_beat=row.to_beat,
        tournament=tournament_of(row.tournament),
        from_mjs=row.from_mjs,
        mjpf_ruleset=row.mjpf_ruleset,
        owners=row.owners,
    )


@contextmanager
def replaying(record: HandRecord) -> Iterator[None]:
    """Only a refusal by the rules means damage. Any other error in them is our own fault."""
    try:
        record.steps()
    except ValueError as error:
        raise Damaged(str(error)) from None
    try:
        yield
    except (IllegalMove, WallError) as error:
        raise Damaged(f"hand {record.standing.hands + 1} breaks the rules: {error}") from None
