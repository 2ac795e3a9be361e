"""Our part of a document, `classical` or `rules`: a game's options, players, walls and hands."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from attrs import evolve

from mjserver.records.documents import fields as fl
from mjserver.records.documents.converter import Seed
from mjserver.records.documents.events import play_log
from mjserver.records.documents.rulesets import our_key
from mjserver.records.errors import RecordError, error_context
from mjserver.records.people import MAX_NAME, Person
from mjserver.records.session import MAX_OWNER_LENGTH, MAX_OWNERS, GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import IllegalMove, Move, Ruling, Seat
from mjserver.rules.notation import read_move
from mjserver.rules.option import OptionError
from mjserver.rules.options import Options
from mjserver.rules.result import UNKNOWN_REVISION, Figures, Result
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, Wall, WallError, wall_size
from mjserver.wire.versions import at_protocol, protocol_of
from protocol.codec import VERSION
from protocol.tiles import WIND_LETTERS, format_tiles, parse_tiles

# Kept beside the options, though only the server sets them.
_BONUS_SCORES = "BonusScores"
_PROTOCOL = "Protocol"


def write_options(options: Options) -> dict[str, int]:
    values = options.differences()
    if not options.bonus_scores:
        values[_BONUS_SCORES] = 0
    if protocol_of(options) != VERSION:
        values[_PROTOCOL] = protocol_of(options)
    return values


def read_options(values: Mapping[str, int], base: Options, path: str) -> Options:
    rest = dict(values)
    bonus_scores = bool(rest.pop(_BONUS_SCORES, base.bonus_scores))
    protocol = rest.pop(_PROTOCOL, protocol_of(base))
    if protocol not in range(1000, 2000):
        raise RecordError(f"{path}.{_PROTOCOL} must be from 1000 to 1999")
    try:
        return at_protocol(evolve(base.changed(rest), bonus_scores=bonus_scores), protocol)
    except OptionError as error:
        raise RecordError(f"{path}: {error}") from None


def write_setup(session: GameSession) -> fl.OurPart:
    """The game as it stands, without any of its hands."""
    game, schedule, tournament = session.game, session.game.schedule, session.tournament
    wall = _write_wall(schedule.wall) if schedule.wall else None
    return fl.OurPart(
        fl.OUR_PART_VERSION,
        write_options(game.options),
        players=[fl.PlayerFields(p.id, p.name, p.robot, p.personality) for p in session.people],
        manager=session.manager,
        owners=[*session.owners[-MAX_OWNERS:]],
        schedule=fl.ScheduleFields(_seed(schedule.seed), schedule.is_match, wall),
        tournament=_write_tournament(tournament) if tournament else None,
        to_beat=session.to_beat,
        over=game.over,
        standing=_write_standing(game.standing),
    )


def read_players(ours: fl.OurPart, key: str) -> tuple[Person, ...]:
    ids = {player.id for player in ours.players}
    if len(ids) != len(ours.players) or len(ids) not in (0, 4):
        raise RecordError(f"{key}.players must be four players with different ids")
    if any(len(player.name) > MAX_NAME for player in ours.players):
        raise RecordError(f"{key}.players: a name has up to {MAX_NAME} characters")
    return tuple(Person(p.id, p.name, p.robot, p.personality) for p in ours.players)


def read_setup(ours: fl.OurPart, base: Options) -> GameSession:
    """`base` are the defaults of the game's rule set."""
    key = our_key(base)
    if ours.standing is None:
        raise RecordError(f"{key}.standing is missing")
    people = read_players(ours, key)
    if len(ours.owners) > MAX_OWNERS or any(len(o) > MAX_OWNER_LENGTH for o in ours.owners):
        raise RecordError(
            f"{key}.owners has up to {MAX_OWNERS} entries of {MAX_OWNER_LENGTH} characters"
        )
    schedule, tournament = ours.schedule, ours.tournament
    wall = _read_wall(schedule.wall, f"{key}.schedule.wall") if schedule.wall else None
    game = Game(
        read_options(ours.options, base, f"{key}.options"),
        Schedule(schedule.seed, schedule.match, wall),
        _read_standing(ours.standing, f"{key}.standing"),
        over=ours.over,
    )
    return GameSession(
        game,
        people,
        ours.manager,
        to_beat=ours.to_beat,
        owners=tuple(ours.owners),
        tournament=_read_tournament(tournament, key) if tournament else None,
    )


def write_hands(setup: fl.OurPart, records: Sequence[HandRecord]) -> fl.OurPart:
    """Add the hands. The moves of the last one go in the document's `events`."""
    if not records:
        return setup
    *earlier, last = records
    return evolve(
        setup,
        standing=_write_standing(last.standing),
        hand=fl.HandFields(write_options(last.options), _seedless(last.wall), last.revision),
        earlier=[
            fl.EarlierHand(
                _write_standing(record.standing),
                write_options(record.options),
                record.moves,
                _seed(record.wall.seed),
                _seedless(record.wall),
                record.revision,
                _write_result(record.result) if record.result else None,
            )
            for record in earlier
        ],
    )


def read_game(ours: fl.OurPart, base: Options, seed: int, log: Sequence[Any]) -> GameSession:
    """Play every hand through the rules."""
    session, key = read_setup(ours, base), our_key(base)
    game = session.game
    if ours.hand is None:
        if log or ours.earlier:
            raise RecordError(f"{key}.hand is missing")
        return session
    options, standing, game.over = game.options, game.standing, False
    starts = [
        _read_standing(hand.standing, f"{key}.earlier[{index}].standing")
        for index, hand in enumerate(ours.earlier)
    ]
    for index, (start, end) in enumerate(pairwise([*starts, standing])):
        hand = ours.earlier[index]
        path = f"{key}.earlier[{index}]"
        wall = _prepare(game, base, start, hand, path)
        result = _read_result(hand.result, f"{path}.result") if hand.result else None
        if result:
            figures = Figures(_revision(hand.revision), result.scores, result.changes)
        else:
            figures = Figures(UNKNOWN_REVISION, changes=start.changes_to(end))
        with error_context(f"{path}.moves"):
            _play_moves(game, wall, hand.moves, figures)
        if result not in (None, game.history[-1].result):
            raise RecordError(f"{path}.result does not follow from the moves and the scores")
    last = fl.EarlierHand(
        _write_standing(standing), ours.hand.options, "", Seed(seed), ours.hand.wall
    )
    play_log(
        game,
        _prepare(game, base, standing, last, f"{key}.hand"),
        log,
        _revision(ours.hand.revision),
    )
    if game.hand is None:
        # Options can change, and a game be ended, between hands.
        game.options, game.over = options, game.over or ours.over
    return session


def _prepare(
    game: Game, base: Options, standing: Standing, hand: fl.EarlierHand, path: str
) -> Wall:
    """Set the game up for a recorded hand, and give its wall."""
    if game.over or (game.history and standing != game.standing):
        raise RecordError(f"{path}: its standing does not follow from the hand before")
    game.standing = standing
    game.options = read_options(hand.options, base, f"{path}.options")
    if hand.wall:
        wall = _read_wall(hand.wall, f"{path}.wall")
        if len(wall.ids) != wall_size(game.options):
            raise RecordError(f"{path}.wall: {len(wall.ids)} tiles do not suit the option Flowers")
        try:
            return wall.suited_to(game.options)
        except WallError as error:
            raise RecordError(f"{path}.wall: {error}") from None
    if hand.seed is None:
        raise RecordError(f"{path}.seed is missing")
    return Wall.from_seed(hand.seed, game.options)


def _play_moves(game: Game, wall: Wall, moves: str, figures: Figures) -> None:
    game.deal(wall, figures)
    for index, word in enumerate(moves.split()):
        try:
            if game.hand is None or not game.play(*_read_move(word)):
                raise IllegalMove("it is out of place")
        except IllegalMove as error:
            raise RecordError(f"move {index}, {word[:40]!r}, is illegal ({error})") from None
    if game.hand:
        raise RecordError("they stop before the end of the hand")


def _read_move(word: str) -> tuple[Seat, Move | Ruling]:
    try:
        return read_move(word)
    except ValueError as error:
        raise IllegalMove(str(error)) from None


def _revision(given: int | None) -> int:
    return 1 if given is None else given


def _write_result(result: Result) -> fl.ResultFields:
    return fl.ResultFields([*result.scores], [*result.changes], result.winner, result.supplier)


def _read_result(result: fl.ResultFields, path: str) -> Result:
    scores = _four(result.scores, f"{path}.scores")
    return Result(result.winner, result.supplier, scores, _four(result.changes, f"{path}.changes"))


def _seed(seed: int | None) -> Seed | None:
    return None if seed is None else Seed(seed)


def _seedless(wall: Wall) -> fl.WallFields | None:
    return _write_wall(wall) if wall.seed is None else None


def _write_wall(wall: Wall) -> fl.WallFields:
    return fl.WallFields(format_tiles(wall.tiles), "".join(WIND_LETTERS[s] for s in wall.deal))


def _read_wall(wall: fl.WallFields, path: str) -> Wall:
    try:
        if not set(wall.deal) <= set(WIND_LETTERS):
            raise WallError("a deal is made of the letters E, S, W and N")
        return Wall.from_tiles(parse_tiles(wall.tiles), bytes(map(WIND_LETTERS.index, wall.deal)))
    except ValueError as error:
        raise RecordError(f"{path}: {str(error)[-80:]}") from None


def _write_standing(at: Standing) -> fl.StandingFields:
    return fl.StandingFields(
        at.dealer,
        at.wind,
        at.east_wins,
        [*at.totals],
        at.hands,
        at.rounds,
        at.counters,
        at.deposits,
    )


def _read_standing(at: fl.StandingFields, path: str) -> Standing:
    totals = _four(at.scores, f"{path}.scores")
    return Standing(
        at.dealer, at.wind, at.east_wins, totals, at.hands, at.rounds, at.counters, at.deposits
    )


def _write_tournament(tournament: Tournament) -> fl.TournamentFields:
    results = [[*totals] for totals in tournament.results]
    return fl.TournamentFields(Seed(tournament.seed), tournament.matches, results)


def _read_tournament(tournament: fl.TournamentFields, key: str) -> Tournament:
    path = f"{key}.tournament.results"
    if len(tournament.results) >= tournament.matches:
        raise RecordError(f"{path} leaves no match to be in play")
    results = (_four(totals, f"{path}[{n}]") for n, totals in enumerate(tournament.results))
    return Tournament(tournament.seed, tournament.matches, tuple(results))


def _four(numbers: list[int], path: str) -> tuple[int, ...]:
    if len(numbers) != 4:
        raise RecordError(f"{path} must have four numbers, not {len(numbers)}")
    return tuple(numbers)
