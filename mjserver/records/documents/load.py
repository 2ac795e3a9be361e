"""From a document to a game on a table."""

from attrs import evolve, frozen

from mjserver.records.documents import fields as fl
from mjserver.records.documents.converter import Seed, structure
from mjserver.records.documents.document import Document
from mjserver.records.documents.jsontext import brief
from mjserver.records.documents.our_part import read_options, read_players
from mjserver.records.documents.rulesets import tile_set
from mjserver.records.documents.write import challenge, outcome_of
from mjserver.records.errors import RecordError, error_context
from mjserver.records.people import Person
from mjserver.records.session import MAX_MATCHES, GameSession, Tournament, mjpf_draws
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.ruleset import RuleSet
from mjserver.rules.seeds import match_seed
from mjserver.rules.sets.registry import DEFAULT_RULES, rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule, wall_size
from protocol.text import printable


@frozen
class _Seeded:
    seed: Seed


def check(document: Document) -> None:
    """Replay all that the document records, and test what it claims."""
    if document.has_play:
        _replay(document)
        return
    with error_context(document.name):
        _refuse_foreign_resume(document)
        options_of(document, (document.our_rules or DEFAULT_RULES).options)
        score_to_beat(document)
        _opponents(document)
        if document.kind == fl.BUNDLE:
            tournament_seed(document)


def game_of(document: Document) -> GameSession:
    """The game in a document, to convert or to make another document from."""
    refuse_view_only(document)
    return _replay(document) if document.has_play else game_to_play(document)


def game_to_play(
    document: Document,
    *,
    matches: int | None = None,
    options: Options | None = None,
    rules: RuleSet | None = None,
) -> GameSession:
    """The game that opening this document starts or continues.

    `rules` is one of `rule_sets_for` it, by default the first. `options` are for what a deal or a
    bundle does not set, and count only if they are of that rule set; a resume has its own.
    `matches` is the length of a tournament. A result is played as a challenge.
    """
    refuse_view_only(document)
    with error_context(document.name):
        _refuse_foreign_resume(document)
        rules = _chosen(document, rules)
    base = options if options and options.rules == rules.id else rules.options
    if not document.has_play:
        with error_context(document.name):
            return _new_game(document, matches, base)
    session = _replay(document)
    if document.kind == "result":
        with error_context(document.name):
            return _new_game(challenge(session), None, base)
    if document.is_branch:
        return document.recorded(document.envelope.game.branch_point_index)
    return session


def tournament_seed(document: Document) -> int:
    given = document.envelope.tournament or {}
    if "seed" not in given:
        raise RecordError(f'tournament has no "seed", only the keys {brief([*given], 300)}')
    return structure(given, _Seeded, "tournament").seed


def score_to_beat(document: Document) -> int | None:
    """What one of our challenges asks for. Another app's result has no shape that we know."""
    if document.ours is None or document.data.get("result") is None:
        return None
    return structure(document.data["result"], fl.Outcome, "result").gain


def rule_sets_for(document: Document) -> list[RuleSet]:
    """The rule sets under which it can be played. `mj-server` takes the first, unless told.

    That is the one that we wrote it for, or else Classical, which xmj can play, if its tiles suit.
    """
    ours, own, tiles = document.our_rules, document.own_rules, tile_set(document.envelope)
    if ours and document.has_play:
        return [ours]
    if own is None or tiles.seats != 4:
        return []
    possible = [rules for rules in (ours, DEFAULT_RULES, own) if rules and tiles.suits(rules)]
    is_challenge = ours and document.data.get("result") is not None
    return possible[:1] if is_challenge else list(dict.fromkeys(possible))


def why_not_played(document: Document) -> str | None:
    """Why a sound deal or bundle can only be shown."""
    if rule_sets_for(document):
        return None
    game = document.envelope.game
    reason = (
        f"has {game.seats} seats" if document.own_rules else "has a rule set that we do not know"
    )
    return (
        f"this {game.ruleset} game {reason}, so it can be shown but not played; "
        f"mj-server --seed {game.seed} plays its seed with our tiles"
    )


def _chosen(document: Document, rules: RuleSet | None) -> RuleSet:
    if reason := why_not_played(document):
        raise RecordError(reason)
    possible = rule_sets_for(document)
    if rules and rules not in possible:
        names = " or ".join(each.id for each in possible)
        raise RecordError(f"it can be played under the rules {names}, but not {rules.id}")
    return rules or possible[0]


def refuse_view_only(document: Document) -> None:
    if document.view_only:
        raise RecordError(
            f"{document.name}: it is view-only: it can be shown and played back, "
            "but not continued, branched or analysed"
        )


def _refuse_foreign_resume(document: Document) -> None:
    if document.kind == "resume" and document.ours is None:
        game = document.envelope.game
        raise RecordError(
            "it is a resume from another app, whose events we cannot read; to play its deal from "
            f"the start, load what this writes: mjpf deal --from FILE (seed {game.seed})"
        )


def _replay(document: Document) -> GameSession:
    session = document.recorded()
    if document.kind == "result":
        with error_context(document.name):
            claimed = structure(document.data["result"], fl.Outcome, "result")
            if claimed != outcome_of(session, whole_game=claimed.totals is not None):
                raise RecordError("result is not what the events lead to")
    return session


def options_of(document: Document, base: Options) -> Options:
    """Those of a deal or a bundle, played under the rule set of `base`."""
    base, ours = evolve(base, flowers=tile_set(document.envelope).bonus), document.ours
    if ours is None:
        return base.changed(mjpf_draws(base))
    if document.data.get("result") is not None:
        base = evolve(base, own=())  # the receiver's house rules would change the score to beat
    assert document.our_rules is not None
    path = f"{document.our_key}.options"
    if document.our_rules is rule_set(base.rules):
        return read_options(ours.options, base, path)
    # Under other rules only its tiles are kept, so that the wall is the same.
    flowers = options_of(document, document.our_rules.options).flowers
    return evolve(base.changed(mjpf_draws(base)), flowers=flowers)


def _opponents(document: Document) -> tuple[Person, ...]:
    return read_players(document.ours, document.our_key) if document.ours else ()


def _new_game(document: Document, matches: int | None, base: Options) -> GameSession:
    fields, ours = document.envelope.game, document.ours
    standing = Standing()
    if ours:
        standing = Standing(wind=ours.wind, rounds=ours.wind)
    if ours and document.our_rules is rule_set(base.rules):
        standing = evolve(standing, counters=ours.counters, deposits=ours.deposits)
    session = GameSession(
        Game(options_of(document, base), Schedule(fields.seed), standing),
        tier=fields.tier,
        training=fields.mode == "training",
        human=fields.human_seat,
        to_beat=score_to_beat(document),
        opponents=_opponents(document),
    )
    session.mjpf_ruleset = document.ruleset_to_keep(session.game.options)
    if document.kind == fl.BUNDLE:
        seed, matches = tournament_seed(document), matches or (ours.matches if ours else None)
        if matches is None:
            raise RecordError("the bundle does not say how many matches to play: give --matches N")
        if not 1 <= matches <= MAX_MATCHES:
            raise RecordError(f"a tournament has from 1 to {MAX_MATCHES} matches")
        session.tournament = Tournament(seed, matches)
        session.game.schedule = Schedule(match_seed(seed, 0), is_match=True)
    session.remarks = _remarks(document, session)
    return session


def _remarks(document: Document, session: GameSession) -> tuple[str, ...]:
    if session.to_beat is not None:
        return (f"The score to beat in the first hand is {session.to_beat:+}.",)
    rules = rule_set(session.game.options.rules)
    if document.our_rules is rules:
        return ()
    game, tiles = document.envelope.game, wall_size(session.game.options)
    origin = "was written for other rules" if document.ours else "is from another app"
    reading = "rules" if rules is not document.own_rules else "rules as we read them"
    remarks = [
        f"This {game.ruleset} {document.kind} {origin}. "
        f"It is played under {rules.title} {reading}, taking its set to have {tiles} tiles"
        f"{', with FlowersLoose on' * bool(mjpf_draws(rules.options))}."
    ]
    if (result := document.data.get("result")) is not None:
        remarks.append(f"Its result, under that app's rules: {printable(brief(result, 300))}")
    return tuple(remarks)
