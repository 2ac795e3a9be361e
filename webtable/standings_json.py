"""Standings, verdicts and a game's particulars, as the values that a page makes its text from."""

from collections.abc import Sequence

from attrs import asdict

from mjserver.records.people import Person
from mjserver.records.session import Tournament
from mjserver.records.standings import Challenge, Placing, ranked
from mjserver.rules.sets.registry import rule_set
from mjserver.store.rows import GameSummary
from webtable.messages import Json


def placings(standings: Sequence[Placing], own: int | None) -> list[Json]:
    """`own` is the reader's place."""
    return [
        {
            "rank": placing.rank,
            "place": placing.place,
            "name": placing.person.label,
            "tier": placing.person.robot,
            "you": placing.place == own,
            "total": placing.total,
            "penalty": placing.penalty,
        }
        for placing in standings
    ]


def match_in_play(tournament: Tournament | None, binding: bool) -> Json | None:
    """Its `number` counts from 0. The matches of a `binding` table are an event's boards."""
    if tournament is None:
        return None
    match: Json = {"number": len(tournament.results), "of": tournament.matches}
    return {**match, "board": True} if binding else match


def challenge(of: Challenge | None, people: Sequence[Person], own: int | None) -> Json | None:
    """`people` are by place, and none before the seats are fixed."""
    if of is None:
        return None
    name = people[of.place].label if people else ""
    return {**asdict(of), "verdict": of.verdict, "name": name, "you": of.place == own}


def overview(game: GameSummary, own: int | None) -> Json:
    """Of a game, or of a tournament whose latest match this is."""
    standings = ranked(game.people, _match_totals(game), game.penalties)
    return {
        "date": f"{(game.started or game.updated).replace(' ', 'T')}Z",
        "rules": rule_set(game.rule_set).title,
        "origin": _origin(game),
        "hand": game.hands,
        "wind": game.wind,
        "started": bool(game.people),
        "over": game.finished,
        "match": match_in_play(game.tournament, game.table.binding),
        "challenge": challenge(game.challenge, game.people, own),
        "standings": placings(standings, own),
    }


def matches(game: GameSummary, stored: int) -> list[Json]:
    """Those in which a hand has been finished. The store has the moves of the last `stored`."""
    totals = _match_totals(game)
    first_stored = game.match + 1 - stored
    return [
        {"number": number, "totals": each, "replayable": number >= first_stored}
        for number, each in enumerate(totals[: game.match + bool(game.hands)])
    ]


def _match_totals(game: GameSummary) -> list[list[int]]:
    """Before penalties. A match that has yet to begin counts only if it is the first."""
    earlier = game.tournament.results if game.tournament else ()
    latest = [total + penalty for total, penalty in zip(game.totals, game.penalties, strict=True)]
    played = [*earlier, latest] if game.hands or not earlier else [*earlier]
    start = rule_set(game.rule_set).start_points
    return [[start + total for total in totals] for totals in played]


def _origin(game: GameSummary) -> str:
    if game.tournament:
        return "tournament"
    if game.challenge:
        return "challenge"
    return game.table.began_as or ("document" if game.table.from_document else "new")
