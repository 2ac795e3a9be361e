"""What `table.access` asks of a club."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial

from mjserver.club import labels
from mjserver.club.members import Members
from mjserver.club.passwords import is_password
from mjserver.club.records import ClubRecords
from mjserver.store.club_rows import Event
from mjserver.table import access
from mjserver.table.lifecycle import Status
from mjserver.table.snapshot import TableSummary

_ORIGIN = "member "


def origin_of(member: int) -> str:
    """It takes the place of a network address, since a whole club may share one."""
    return f"{_ORIGIN}{member}"


class ClubMembership:
    """The `Membership` of a club. It must be told of every change at a table."""

    def __init__(self, records: ClubRecords, members: Members) -> None:
        self._records, self._members = records, members
        self._tables: dict[str, TableSummary] = {}
        self._seats: defaultdict[int, dict[str, None]] = defaultdict(dict)  # unfinished games

    @property
    def tables(self) -> Mapping[str, TableSummary]:
        """By the id of their game."""
        return self._tables

    def note_table(self, game_id: str, table: TableSummary | None) -> None:
        """None once it has closed."""
        if before := self._tables.get(game_id):
            for player in before.players:
                self._seats[player.member].pop(game_id, None)
        if table is None:
            self._tables.pop(game_id, None)
            return
        self._tables[game_id] = table
        for player in table.players if table.status is not Status.OVER else ():
            if player.member:
                self._seats[player.member][game_id] = None

    def tables_of(self, member: int) -> list[TableSummary]:
        """Those at which they have a seat in a game that is not over."""
        return [self._tables[game_id] for game_id in self._seats.get(member, ())]

    def name_of(self, member: int) -> str | None:
        found = self._members.active(member)
        return found.name if found else None

    def is_muted(self, member: int) -> bool:
        found = self._members.active(member)
        return found is None or found.muted

    def may_invite(self, opened_from: str) -> bool:
        host = opened_from.removeprefix(_ORIGIN)
        return host == opened_from or bool(self._members.active(int(host)))

    def password_check(self, member: int, password: str) -> Callable[[], bool]:
        found = self._members.active(member)
        return partial(is_password, password, found.password_hash if found else "")

    def is_secret(self, label: str) -> bool:
        kind, number = labels.parse(label)
        return kind == "event" and not self._records.get(Event, number).closed

    def seat_of(self, member: int) -> TableSummary | None:
        return access.current_seat(self.tables_of(member), member)

    def seat_to_resume(self, member: int) -> TableSummary | None:
        return self.seat_of(member) or next(reversed(self.tables_of(member)), None)
