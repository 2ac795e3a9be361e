"""All of a club's rows, held in memory."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, TypeVar

from mjserver.rules.sets.registry import DEFAULT_RULES
from mjserver.store.club_rows import ClubRow, ClubSettings
from mjserver.store.club_schema import key_of
from mjserver.table.refusal import Refusal

RowT = TypeVar("RowT", bound=ClubRow)
Write = Callable[[Sequence[ClubRow], Sequence[ClubRow]], None]
"""Takes the rows to put and those to delete, and commits all of them or raises."""

USUAL_NAME = "Mah-jong club"


def read_only(put: Sequence[ClubRow], delete: Sequence[ClubRow]) -> None:
    raise AssertionError("these records are a copy")


class ClubRecords:
    """A change is written first, so one that cannot be written has not happened."""

    def __init__(self, rows: Iterable[ClubRow], write: Write) -> None:
        self.changes = 0
        """How many have been made."""
        self._write = write
        self._rows: defaultdict[type, dict[int | str, Any]] = defaultdict(dict)
        self._rows[ClubSettings][1] = ClubSettings(
            1, secrets.token_hex(4), USUAL_NAME, "", DEFAULT_RULES.id, {}
        )
        for row in rows:
            self._rows[type(row)][key_of(row)] = row

    @property
    def settings(self) -> ClubSettings:
        return self.get(ClubSettings, 1)

    def all(self, kind: type[RowT]) -> Collection[RowT]:
        """Those with numbers for keys come oldest first."""
        return self._rows[kind].values()

    def find(self, kind: type[RowT], key: int | str) -> RowT | None:
        return self._rows[kind].get(key)

    def get(self, kind: type[RowT], key: int | str) -> RowT:
        """Raises `Refusal`."""
        if row := self.find(kind, key):
            return row
        raise Refusal("The club has no record of that")

    def next_id(self, kind: type[ClubRow], first: int = 1) -> int:
        return int(next(reversed(self._rows[kind]), first - 1)) + 1

    def save(self, *put: ClubRow, delete: Sequence[ClubRow] = ()) -> None:
        self._write(put, delete)
        for row in delete:
            self._rows[type(row)].pop(key_of(row), None)
        for row in put:
            self._rows[type(row)][key_of(row)] = row
        self.changes += 1
