"""Duplicate events: the same boards at every table, and each result against the same seat's."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction

from attrs import define, evolve, frozen

from mjserver.club import labels
from mjserver.club.members import tidy_name
from mjserver.club.ranks import beaten, ranks
from mjserver.club.records import ClubRecords
from mjserver.records.people import Tier
from mjserver.records.session import Board, mjpf_draws
from mjserver.rules.options import Options
from mjserver.store.club_results import FinishedGame
from mjserver.store.club_rows import Event, Member
from mjserver.table.refusal import Refusal

MAX_BOARDS = 64


@frozen
class BoardResult:
    member: int
    board: int
    """From 0."""
    seat: int
    change: int
    share: Fraction
    """Of the other results in this seat that it beats, with the robot's as one of them."""
    over_robot: int


@define
class EventLine:
    member: int
    rank: int = 0
    boards: int = 0
    share: Fraction = Fraction(0)
    """The average over all the event's boards. One that was not played counts as nothing."""
    over_robot: int = 0


def compare(event: Event, games: Iterable[FinishedGame]) -> list[BoardResult]:
    """The robot must have played every board."""
    fields: defaultdict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for game in games:
        for place, played in enumerate(game.seats):
            if played.member and not game.void:
                seat = (place - event.boards[game.match].dealer) % 4
                fields[game.match, seat][played.member] = played.total
    results = []
    for (board, seat), changes in sorted(fields.items()):
        robot = event.robot_changes[board][seat]
        for member, change in changes.items():
            others = [robot, *(other for who, other in changes.items() if who != member)]
            share = Fraction(beaten(change, others)) / len(others)
            results.append(BoardResult(member, board, seat, change, share, change - robot))
    return results


def standings(event: Event, results: Iterable[BoardResult]) -> list[EventLine]:
    """Best first."""
    by_member = {member: EventLine(member) for member in sorted(event.entrants)}
    for result in results:
        line = by_member[result.member]
        line.boards += 1
        line.share += result.share / len(event.boards)
        line.over_robot += result.over_robot
    lines = [*by_member.values()]
    for line, rank in zip(lines, ranks([line.share for line in lines]), strict=True):
        line.rank = rank
    return sorted(lines, key=lambda line: line.rank)


def has_results(event: Event) -> bool:
    return event.closed and len(event.robot_changes) == len(event.boards)


def is_open(event: Event, now: int) -> bool:
    """Whether a member can still begin it."""
    return not event.closed and (event.closes is None or now < event.closes)


class Events:
    """Methods that change something raise `Refusal`."""

    def __init__(self, records: ClubRecords) -> None:
        self._records = records

    @property
    def secret_labels(self) -> list[str]:
        """Those of the games whose boards somebody may have yet to play."""
        return [labels.of_event(each.id) for each in self._records.all(Event) if not each.closed]

    def add(
        self, name: str, options: Options, tier: Tier, boards: int, alone: bool, closes: int | None
    ) -> Event:
        """The deal and the wind go round as in a game where no dealer wins."""
        if not 1 <= boards <= MAX_BOARDS:
            raise Refusal(f"An event has from 1 to {MAX_BOARDS} boards")
        # No seed follows from another, so a board that has been played tells nothing of the rest.
        dealt = tuple(Board(secrets.randbits(64), n % 4, n // 4 % 4) for n in range(boards))
        values = options.changed(mjpf_draws(options)).differences()
        event_id = self._records.next_id(Event)
        event = Event(event_id, tidy_name(name), options.rules, values, tier, dealt, alone, closes)
        self._records.save(event)
        return event

    def enter(self, now: int, event_id: int, members: Collection[int]) -> Event:
        """Comes before they are given seats."""
        event = self._records.get(Event, event_id)
        if not is_open(event, now):
            raise Refusal("That event has closed")
        for member in set(members).intersection(event.entrants):
            name = self._records.get(Member, member).name
            raise Refusal(f"{name} has had a seat in this event, and nobody plays its boards twice")
        self._records.save(event := evolve(event, entrants=(*event.entrants, *members)))
        return event

    def keep_entrants(self, event_id: int, seated: Collection[int]) -> None:
        """The others' tables were never opened, so they can enter again."""
        event = self._records.get(Event, event_id)
        if (kept := tuple(m for m in event.entrants if m in seated)) != event.entrants:
            self._records.save(evolve(event, entrants=kept))

    def end(self, now: int, event_id: int) -> None:
        """Its time is up. It is `close`d once its tables have been."""
        event = self._records.get(Event, event_id)
        self._records.save(evolve(event, closes=min(now, event.closes or now)))

    def due_to_close(self, now: int) -> list[Event]:
        return [
            each for each in self._records.all(Event) if not (each.closed or is_open(each, now))
        ]

    def close(self, event_id: int) -> None:
        self._records.save(evolve(self._records.get(Event, event_id), closed=True))

    def awaiting_robot(self) -> Event | None:
        events = self._records.all(Event)
        return next((e for e in events if len(e.robot_changes) < len(e.boards)), None)

    def add_robot_result(self, event_id: int, changes: tuple[int, ...]) -> None:
        event = self._records.get(Event, event_id)
        self._records.save(evolve(event, robot_changes=(*event.robot_changes, changes)))
