"""The documents that we write. Hands are numbered from 1, as the players count them."""

import secrets

from attrs import evolve

from mjserver.records.documents import fields as fl
from mjserver.records.documents import our_part
from mjserver.records.documents.accept import accept
from mjserver.records.documents.converter import Seed, unstructure
from mjserver.records.documents.document import Document
from mjserver.records.documents.events import logged_events, write_log
from mjserver.records.documents.jsontext import Json
from mjserver.records.documents.rulesets import (
    capability,
    is_known,
    our_key,
    ruleset_tiles,
    usual_ruleset,
)
from mjserver.records.errors import RecordError
from mjserver.records.people import DEFAULT_TIER, Person, Tier
from mjserver.records.session import GameSession, mjpf_draws
from mjserver.rules.game import Game
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import Seat
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, Wall

_CLOCKS = ("Timeout", "TimeoutGrace")


def deal(
    seed: int | None = None,
    *,
    options: Options,
    ruleset: str | None = None,
    tier: Tier = DEFAULT_TIER,
    training: bool = False,
    seat: Seat = 0,
    standing: Standing | None = None,
) -> Document:
    """A deal, from a random seed if none is given. A `ruleset` must suit the option Flowers.

    Of a `standing`, it keeps what bears on the hand's payments.
    """
    at = standing or Standing()
    game = _game_fields(_or_random(seed), ruleset or usual_ruleset(options), tier, training, seat)
    ours = fl.OurPart(
        fl.OUR_PART_VERSION, _options_of_deal(options), at.wind, at.counters, at.deposits
    )
    return _document("deal", game, ours, options)


def tournament(
    seed: int | None,
    matches: int,
    *,
    options: Options,
    tier: Tier = DEFAULT_TIER,
    training: bool = False,
    seat: Seat = 0,
) -> Document:
    """A bundle of matches, whose walls all follow from one seed."""
    game = _game_fields(_or_random(seed), usual_ruleset(options), tier, training, seat)
    ours = fl.OurPart(fl.OUR_PART_VERSION, _options_of_deal(options), matches=matches)
    about = {"seed": str(game.seed), "ruleset": game.ruleset, "format": "matches", "tier": tier}
    return _document("tournament-bundle", game, ours, options, (fl.BUNDLE,), tournament=about)


def resume(session: GameSession) -> Document:
    """The whole game, with its players' names: a save, and not for sharing."""
    return _with_play("resume", session)


def deal_of(session: GameSession, hand: int | None = None) -> Document:
    """The deal of a hand: by default the latest, or the next if none is recorded.

    It keeps the hand's options, FlowersLoose among them, or it would not be the hand played.
    """
    seed, options, standing = _start_of(session.game, hand)
    if seed is None:
        raise RecordError("that hand has no seed, so it cannot be made into a deal")
    seat, tier = standing.seat_of(session.own_place), _tier(session)
    return deal(
        seed,
        options=options,
        ruleset=_ruleset(session, options),
        tier=tier,
        training=session.training,
        seat=seat,
        standing=standing,
    )


def position(session: GameSession, hand: int | None = None) -> Document:
    """One hand, by default the latest, as far as it has been played. It has no names."""
    return _with_play("resume", _one_hand(session, index_of(session.game, hand)))


def branch(session: GameSession, at: int, seat: Seat, hand: int | None = None) -> Document:
    """A hand in which whoever opens it takes over `seat`, just before event `at` of its log."""
    alone = _one_hand(session, index_of(session.game, hand))
    taken = alone.game.records()[0].standing.player_at(seat)
    whole = _with_play("resume", evolve(alone, to_beat=None, human=alone.own_place))
    if not 0 <= at <= len(whole.data["events"]):
        raise RecordError(f"that hand has events 0 to {len(whole.data['events']) - 1}, not {at}")
    if whole.recorded(at).game.hand is None:
        raise RecordError(f"the hand is over by event {at}: branch at an earlier one")
    data = whole.data
    for player in data[whole.our_key].get("players", [])[taken : taken + 1]:
        player.pop("robot", None)
        player.pop("personality", None)
    game = {**data["game"], "humanSeat": seat, "branchPointIndex": at}
    return accept({**data, "requires": [*data["requires"], fl.BRANCH], "game": game})


def event_index(record: HandRecord, moves: int) -> int:
    """The event of a hand's log at which to branch so as to keep that many of its moves."""
    kept = evolve(record, moves=" ".join(record.moves.split()[:moves]))
    return len(logged_events(kept))


def result(session: GameSession, hand: int | None = None, *, seat: Seat | None = None) -> Document:
    """How a finished hand went; by default the whole game if it is over, or else its last hand.

    It is the result of the person's seat unless another is given, and has no names.
    """
    whole_game = session.game.over and hand is None
    index = index_of(session.game, hand, finished=True)
    shared = _seated(_nameless(session) if whole_game else _one_hand(session, index), seat)
    outcome = unstructure(outcome_of(shared, whole_game=whole_game))
    return _with_play("result", shared, (fl.RESULT,), result=outcome)


def challenge(
    session: GameSession, hand: int | None = None, *, seat: Seat | None = None
) -> Document:
    """The deal of a finished hand, with what the person, or `seat`, gained as the score to beat."""
    alone = _seated(_one_hand(session, index_of(session.game, hand, finished=True)), seat)
    data = deal_of(alone).data
    # Every rule is spelled out, so that the receiver's own preferences change no score.
    options = alone.game.history[0].options
    names = [o.name for o in options.offered if o.attribute and o.name not in _CLOCKS]
    ours = data[our_key(options)]
    ours["options"] = {name: options.value_of(name) for name in names} | ours["options"]
    ours["players"] = [unstructure(player) for player in _players_of_challenge(alone)]
    outcome = unstructure(outcome_of(alone, whole_game=False))
    return accept({**data, "uses": [*data["uses"], fl.RESULT], "result": outcome})


def without_secrets(session: GameSession) -> GameSession:
    """The finished hands of a game, with no seed that gives away a hand still to be played.

    One hand's seed gives away the rest of a seeded game or tournament, so until that is over its
    hands carry their walls.
    """
    session = evolve(session, owners=())
    game, matches = session.game, session.tournament
    more_matches = matches is not None and len(matches.results) + 1 < matches.matches
    if game.over and not more_matches:
        return session
    history = [*game.history]
    if not game.schedule.is_secret:
        history = [evolve(r, wall=Wall.from_tiles(r.wall.tiles, r.wall.deal)) for r in history]
    told = evolve(game, schedule=Schedule(), history=history, hand=None)
    return evolve(session, game=told, tournament=None)


def outcome_of(session: GameSession, *, whole_game: bool) -> fl.Outcome:
    """Of the game's latest hand."""
    game = session.game
    if game.hand or not game.history or (whole_game and not game.over):
        raise RecordError("a result needs play that has finished")
    end = game.history[-1].final_position()
    seat = end.standing.seat_of(session.own_place)
    return fl.Outcome(
        seat,
        end.changes[seat],
        end.win.seat if end.win else None,
        [(holding.score or 0) if end.win else 0 for holding in end.holdings],
        [*end.changes],
        [*end.standing.by_seat(game.standing.totals)] if whole_game else None,
    )


def _or_random(seed: int | None) -> int:
    return secrets.randbits(64) if seed is None else seed


def _tier(session: GameSession) -> Tier:
    return next((p.robot for p in session.people if p.robot), session.tier or DEFAULT_TIER)


def _seated(session: GameSession, seat: Seat | None) -> GameSession:
    if seat is None:
        return session
    if seat not in range(4):
        raise RecordError(f"a seat is from 0 to 3, not {seat}")
    return evolve(session, human=session.game.history[-1].standing.player_at(seat))


def index_of(game: Game, hand: int | None, *, finished: bool = False) -> int:
    """Where a hand, by default the latest, is among the game's records."""
    numbers = [r.standing.hands + 1 for r in (game.history if finished else game.records())]
    what = "finished hand" if finished else "hand"
    if not numbers:
        raise RecordError(f"the game has no {what} on record")
    if hand is not None and hand not in numbers:
        raise RecordError(f"there is no {what} {hand}, only {numbers[0]} to {numbers[-1]}")
    return numbers.index(hand or numbers[-1])


def _start_of(game: Game, hand: int | None) -> tuple[int | None, Options, Standing]:
    """The seed, options and standing of a hand: the latest, or the next if none is recorded."""
    if hand is None and not game.records():
        return game.schedule.seed_for(game.standing.hands), game.options, game.standing
    record = game.records()[index_of(game, hand)]
    return record.wall.seed, record.options, record.standing


def _nameless(session: GameSession) -> GameSession:
    people = [evolve(person, id=n + 1, name="") for n, person in enumerate(session.people)]
    people = people or [Person(n + 1, "") for n in range(4)]
    return evolve(session, people=tuple(people), manager=0, owners=())


def _players_of_challenge(alone: GameSession) -> list[fl.PlayerFields]:
    """By seat, since the hand becomes a game's first. The challenger's seat has no robot."""
    standing = alone.game.history[0].standing
    players = [
        fl.PlayerFields(seat + 1, "", person.robot, person.personality)
        for seat, person in enumerate(standing.by_seat(alone.people))
    ]
    own = standing.seat_of(alone.own_place)
    players[own] = fl.PlayerFields(own + 1)
    return players


def _one_hand(session: GameSession, index: int) -> GameSession:
    game = Game(schedule=session.game.schedule)
    game.resume(session.game.records()[index])
    return evolve(_nameless(session), game=game, tournament=None)


def _options_of_deal(options: Options) -> dict[str, int]:
    """How tiles are drawn is always said, so that the receiver's preferences do not change it."""
    return our_part.write_options(options) | {
        name: options.value_of(name) for name in mjpf_draws(options)
    }


def _ruleset(session: GameSession, options: Options) -> str:
    """That of the game's deal, unless its bonus tiles have since been taken out."""
    kept = session.mjpf_ruleset
    if kept and not is_known(options.rules) and (options.flowers or not ruleset_tiles(kept).bonus):
        return kept
    return usual_ruleset(options)


def _game_fields(seed: int, ruleset: str, tier: Tier, training: bool, seat: Seat) -> fl.GameFields:
    mode: fl.Mode = "training" if training else "play"
    return fl.GameFields(Seed(seed), ruleset, tier, mode, 4, seat, seat, 0)


def _with_play(
    kind: fl.Kind, session: GameSession, requires: tuple[str, ...] = (), **more: Json
) -> Document:
    records = session.game.records()
    seed, options, standing = _start_of(session.game, None)
    seat = standing.seat_of(session.own_place)
    return _document(
        kind,
        _game_fields(seed or 0, _ruleset(session, options), _tier(session), session.training, seat),
        our_part.write_hands(our_part.write_setup(session), records),
        options,
        (fl.EVENT_LOG, *requires, capability(rule_set(options.rules))),
        **more,
        events=write_log(records[-1]) if records else [],
    )


def _document(
    kind: fl.Kind,
    game: fl.GameFields,
    ours: fl.OurPart,
    options: Options,
    requires: tuple[str, ...] = (),
    **more: Json | list[Json],
) -> Document:
    uses = [fl.BONUS_TILES] if options.flowers else []
    if (announced := capability(rule_set(options.rules))) not in requires:
        uses.append(announced)
    envelope = fl.Envelope("mjpf", fl.SPEC, kind, [*requires], uses, game)
    return accept({**unstructure(envelope), our_key(options): unstructure(ours), **more})
