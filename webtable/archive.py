"""Games on record: describing, replaying, reviewing, continuing and sharing them.

These run in the worker. A `Subject` is an upload, or what the asker may have of a table's game.
"""

from base64 import b64encode

from attrs import asdict, evolve

from mjserver import mjpf
from mjserver.records.documents import load, write
from mjserver.records.errors import RecordError
from mjserver.records.people import DEFAULT_TIER, Person
from mjserver.records.session import GameSession
from mjserver.records.tiers import tiers_played
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import Seat, SetOption
from mjserver.rules.option import MAX_VALUE
from mjserver.rules.position import Phase
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.sets.registry import DEFAULT_RULES, RULE_SETS
from webtable import board_json
from webtable.coaching import differences
from webtable.errors import RequestError
from webtable.learning import decisions
from webtable.learning.messages import Retry
from webtable.messages import Json, Opponent, Setup, Share, Source
from webtable.stored_game import StoredGame
from webtable.wording import UNTOLD, error_text, narrate, sentence

Subject = StoredGame | bytes

_UPLOAD = "That cannot be opened"
_NO_CLOCK_GIVEN = MAX_VALUE
"""A Timeout that is left standing only by a document that sets none."""


def describe(upload: bytes) -> Json:
    """What a file, code or picture holds, and what can be done with it."""
    document = mjpf.read(upload, _UPLOAD)
    mjpf.check(document)
    open_ended = document.kind == "tournament-bundle" and not (
        document.ours and document.ours.matches
    )
    found: Json = {
        "document": b64encode(document.json().encode()).decode(),
        "kind": document.kind,
        "replayable": bool(document.hands),
        "open_ended": open_ended,
    }
    try:
        matches, games = 1 if open_ended else None, {}
        for rules in _rule_sets(document):
            unset = rules.options.changed({"Timeout": _NO_CLOCK_GIVEN})
            game = load.game_to_play(document, matches=matches, options=unset, rules=rules)
            games[rules.id] = _playable(game)
    except RecordError as error:
        return {**found, "barred": sentence(error_text(error).removeprefix(f"{_UPLOAD}: "))}
    session = next(iter(games.values()))
    standing, timeout = session.game.standing, session.game.options.timeout
    return {
        **found,
        "rule_sets": [
            {"id": name, "remarks": game.remarks, "tiers": tiers_played(game.game.options)}
            for name, game in games.items()
        ],
        "hand": standing.hands,
        "wind": standing.wind,
        "seat": standing.seat_of(session.own_place),
        "training": session.training,
        "timeout": None if timeout == _NO_CLOCK_GIVEN else timeout,
        "name": session.people[session.own_place].name if session.people else "",
        "opponents": [asdict(opponent) for opponent in opponents_of(session)],
    }


def opponents_of(session: GameSession) -> list[Opponent]:
    """From the opener's right: the game's own robots, and a friend wherever one is named."""
    people = session.people or session.opponents or [Person(0, "")] * 4
    tier = session.tier or DEFAULT_TIER
    others = (people[(session.own_place + turn) % 4] for turn in (1, 2, 3))
    return [Opponent(p.robot or (None if p.name else tier), p.name, p.personality) for p in others]


def game_to_play(subject: Subject, setup: Setup) -> GameSession:
    """The game that a document starts or continues, or one taken over part-way through a hand."""
    source = setup.source or Source()
    if isinstance(subject, bytes) and source.step is None:
        document, earlier = mjpf.read(subject, _UPLOAD), None
    else:
        earlier = _finished_hands(subject)
        document = _branch(earlier, source)
    rules = RULE_SETS[setup.rules] if setup.rules else _rule_sets(document)[0]
    options = rules.options.changed(setup.options)
    session = load.game_to_play(document, matches=setup.matches, options=options, rules=rules)
    game = _playable(session).game
    if earlier and earlier.people:  # a branch is made for sharing, and so has no names
        session.people = tuple(
            evolve(now, name=was.name) if now.robot else now
            for now, was in zip(session.people, earlier.people, strict=True)
        )
    if setup.timeout is not None and setup.timeout != game.options.timeout:
        options = game.options.changed({"Timeout": setup.timeout})  # refuses a bad one
        if game.hand:
            game.play(0, SetOption("Timeout", setup.timeout))
        else:
            game.options = options
    return session


def replay(subject: Subject, source: Source) -> Json:
    """A hand with all tiles shown, as a board for each step at which something can be seen."""
    view_only = False
    if isinstance(subject, bytes):
        document = mjpf.read(subject, _UPLOAD)
        view_only = document.view_only
        session = document.recorded() if document.has_play else GameSession()
    else:
        session = _finished_hands(subject)
    record = _record(session, source)
    people = [person.label for person in session.people]
    names = record.standing.by_seat(people)
    frames: list[Json] = []
    for step, (hand, events) in enumerate(record.replay()):
        position = hand.position
        told = [narrate(e, names, position.rules) for e in events if not isinstance(e, UNTOLD)]
        if not frames:
            told = ["The tiles are dealt"]
        elif not told and position.phase.value != frames[-1]["board"]["phase"]:
            told = ["Play begins" if position.phase is Phase.TURN else "The hand is over"]
        if told:
            frames.append(
                {"step": step, "text": ". ".join(told), "board": board_json.board(position, names)}
            )
    return {
        "match": None if isinstance(subject, bytes) else subject.match,
        "hand": record.standing.hands,
        "hands": [other.standing.hands for other in session.game.records()],
        "seat": record.standing.seat_of(session.own_place),
        "view_only": view_only,
        "frames": frames,
        "result": board_json.result(position, names) if position.phase is Phase.OVER else None,
    }


def review(subject: Subject, source: Source) -> list[Json]:
    session = _finished_hands(subject)
    record = _record(session, source)
    return differences(record, _seat(session, record, source))


def costliest_decisions(subject: Subject) -> Json:
    return decisions.costliest(_finished_hands(subject))


def retry(subject: Subject, asked: Retry) -> Json:
    session, source = _finished_hands(subject), asked.source
    record = _record(session, source)
    seat = _seat(session, record, source)
    return decisions.retry_scene(record, seat, source.step or 0, asked.moves)


def share(subject: Subject, asked: Share) -> Json:
    """A document as a file, a code and, if it is short enough, a QR code."""
    session, source = _game_of(subject), asked.source
    partial = isinstance(subject, StoredGame) and not subject.whole
    if partial and not session.game.history:
        raise RequestError("While other people are playing, only a finished hand can be shared")
    hand = None if source.hand is None else source.hand + 1
    match asked.kind:
        case "save":
            document = write.resume(evolve(session, owners=()))
        case "deal":
            document = write.deal_of(session, hand)
        case "challenge":
            document = write.challenge(session, hand, seat=source.seat)
        case "result":
            document = write.result(session, hand, seat=source.seat)
        case "position" if source.step is not None:
            document = _branch(session, source)
        case "position":
            document = write.position(session, hand)
    code = document.code()
    fits = len(code) <= mjpf.MAX_QR_BYTES
    qr = b64encode(mjpf.qr(document, "png")).decode() if fits else None
    holds = _holds(session, document, asked)
    holds["match"] = None if isinstance(subject, bytes) else subject.match
    return {"file": document.json(), "code": code, "qr": qr, "partial": partial, "holds": holds}


def _holds(session: GameSession, document: mjpf.Document, asked: Share) -> Json:
    """Which hand and whose seat a document is of, and any score, as it has them itself."""
    game, seat = session.game, document.envelope.game.human_seat
    outcome = document.data.get("result", {})
    standings = [record.standing for record in (game.history if outcome else game.records())]
    named = (each for each in reversed(standings) if asked.source.hand in (None, each.hands))
    standing = next(named, game.standing)
    return {
        "hand": standing.hands,
        "seat": seat,
        "name": session.people[standing.player_at(seat)].name if session.people else "",
        "gain": outcome.get("gain"),
        "total": outcome["totals"][seat] if "totals" in outcome else None,
    }


def _rule_sets(document: mjpf.Document) -> list[RuleSet]:
    """Those that it can be played under, its own first. If none, loading it will say why."""
    own = document.our_rules or document.own_rules
    possible = load.rule_sets_for(document) or [DEFAULT_RULES]
    return sorted(possible, key=lambda rules: rules is not own)


def _playable(session: GameSession) -> GameSession:
    if session.game.over and not session.tournament:
        raise RecordError("this game is over, so it can be replayed but not continued")
    return session


def _game_of(subject: Subject) -> GameSession:
    if isinstance(subject, bytes):
        return load.game_of(mjpf.read(subject, _UPLOAD))
    return subject.read()


def _finished_hands(subject: Subject) -> GameSession:
    """A table's hand in play is not to be looked into. A document's is."""
    session = _game_of(subject)
    if isinstance(subject, bytes):
        return session
    return evolve(session, game=evolve(session.game, hand=None))


def _record(session: GameSession, source: Source) -> HandRecord:
    for record in reversed(session.game.records()):
        if source.hand in (None, record.standing.hands):
            return record
    raise RecordError("a hand can be replayed once it is finished")


def _seat(session: GameSession, record: HandRecord, source: Source) -> Seat:
    return record.standing.seat_of(session.own_place) if source.seat is None else source.seat


def _branch(session: GameSession, source: Source) -> mjpf.Document:
    record = _record(session, source)
    at = write.event_index(record, source.step or 0)
    return write.branch(session, at, _seat(session, record, source), record.standing.hands + 1)
