"""Results in words, for the players and for whoever runs the server."""

from collections.abc import Sequence

from mjserver.records.people import Person
from mjserver.records.session import Tournament
from mjserver.records.standings import Challenge, ranked
from mjserver.rules.position import Position
from mjserver.store.rows import StoredPlayer
from protocol.text import printable
from protocol.tiles import WIND_NAMES


def hand_result(position: Position, people: Sequence[Person]) -> str:
    standing = position.standing
    names = [printable(person.label) for person in standing.by_seat(people)]
    head = f"Hand {standing.hands + 1}, {WIND_NAMES[standing.wind]} round"
    changes = ", ".join(f"{n} {c:+}" for n, c in zip(names, position.changes, strict=True))
    if position.win is None:
        return f"{head}: wash-out" + f" ({changes})" * any(position.changes)
    wins = (f"{names[w.seat]} wins with {position.holdings[w.seat].score}" for w in position.wins)
    return f"{head}: {', '.join(wins)} ({changes})"


def _score_lines(scores: Sequence[tuple[Person, int]]) -> list[str]:
    return [f"{p.id:5d} ({printable(p.label):<20})  {score:5d}" for p, score in scores]


def final_scores(players: Sequence[StoredPlayer], totals: Sequence[int], last_dealer: int) -> str:
    """In the reference's layout, which scripts read: from South of the last hand round to East."""
    order = [(last_dealer + seat) % 4 for seat in (1, 2, 3, 0)]
    scores = [(players[p].person, totals[p] - players[p].penalty) for p in order]
    return "\n".join(["Game over. Final scores:", *_score_lines(scores)])


def tournament_standings(people: Sequence[Person], tournament: Tournament) -> str:
    lines = [f"Standings after match {len(tournament.results)} of {tournament.matches}:"]
    for placing in ranked(people, tournament.results):
        who = f"{printable(placing.person.label)} (player {placing.person.id})"
        lines.append(f"{placing.rank}. {who:<32} {placing.total:6d}")
    return "\n".join(lines)


def challenge_verdict(people: Sequence[Person], challenge: Challenge) -> str:
    made = f"{printable(people[challenge.place].label)} made {challenge.gained:+}"
    return f"The score to beat was {challenge.to_beat:+}, and {made}: {challenge.verdict}."
