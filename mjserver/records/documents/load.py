"""From a document to a game on a table."""

from attrs import evolve, frozen

from mjserver.records.disk import error_context
from mjserver.records.documents import fields as fl
from mjserver.records.documents.classical import read_options
from mjserver.records.documents.converter import Seed, structure
from mjserver.records.documents.document import Document
from mjserver.records.documents.jsontext import brief
from mjserver.records.documents.rulesets import is_known, tile_set
from mjserver.records.documents.write import challenge, outcome_of
from mjserver.records.errors import RecordError
from mjserver.records.session import MAX_MATCHES, MJPF_DRAWS, GameSession, Tournament
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.seeds import match_seed
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule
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
        _options(document, Options())
        score_to_beat(document)
        if document.kind == fl.BUNDLE:
            tournament_seed(document)


def game_of(document: Document) -> GameSession:
    """The game in a document, to convert or to make another document from."""
    refuse_view_only(document)
    return _replay(document) if document.has_play else game_to_play(document)


def game_to_play(
    document: Document, *, matches: int | None = None, options: Options | None = None
) -> GameSession:
    """The game that opening this document starts or continues.

    `options` are for what a deal or a bundle does not set; a resume has its own. `matches` is the
    length of a tournament. A result is played as a challenge.
    """
    refuse_view_only(document)
    if not document.has_play:
        with error_context(document.name):
            return _new_game(document, matches, options or Options())
    session = _replay(document)
    if document.kind == "result":
        with error_context(document.name):
            return _new_game(challenge(session), None, options or Options())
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


def why_not_played(document: Document) -> str | None:
    """Why a sound deal or bundle can only be shown."""
    game = document.envelope.game
    if document.has_play:
        return None
    reason = tile_set(document.envelope).why_not_classical()
    if not is_known(game.ruleset):
        reason = "has a rule set that we do not know"
    return reason and (
        f"this {game.ruleset} game {reason}, so it can be shown but not played; "
        f"mj-server --seed {game.seed} plays its seed with our tiles"
    )


def refuse_view_only(document: Document) -> None:
    if document.view_only:
        raise RecordError(
            f"{document.name}: it is view-only: it can be shown and played back, "
            "but not continued, branched or analysed"
        )


def _refuse_foreign_resume(document: Document) -> None:
    if document.kind == "resume":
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


def _options(document: Document, base: Options) -> Options:
    base = evolve(base, flowers=tile_set(document.envelope).bonus)
    if document.ours is None:
        return base.changed(MJPF_DRAWS)
    return read_options(document.ours.options, base, "classical.options")


def _new_game(document: Document, matches: int | None, base: Options) -> GameSession:
    _refuse_foreign_resume(document)
    if reason := why_not_played(document):
        raise RecordError(reason)
    fields, ours = document.envelope.game, document.ours
    wind = ours.wind if ours else 0
    session = GameSession(
        Game(_options(document, base), Schedule(fields.seed), Standing(wind=wind, rounds=wind)),
        tier=fields.tier,
        training=fields.mode == "training",
        human=fields.human_seat,
        to_beat=score_to_beat(document),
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
    if document.ours:
        return ()
    remarks = [
        f"This {document.envelope.game.ruleset} {document.kind} is from another app. It is played "
        f"under Chinese Classical rules, taking its set to have "
        f"{len(tile_set(document.envelope).ids)} tiles, with FlowersLoose on."
    ]
    if (result := document.data.get("result")) is not None:
        remarks.append(f"Its result, under that app's rules: {printable(brief(result, 300))}")
    return tuple(remarks)
