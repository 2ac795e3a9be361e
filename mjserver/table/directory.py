"""Finding tables: those in play, and those parked until their players come back."""

import math
import re
from collections.abc import Iterator
from itertools import chain, count

from attrs import frozen

from mjserver.store.rows import StoredTable
from mjserver.system import is_portable_name
from mjserver.table import access
from mjserver.table.credentials import address_of, digest
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from mjserver.table.requests import JoinRequest
from mjserver.table.snapshot import TableSummary
from mjserver.table.table import Table
from protocol import notices as nt
from protocol.codec import encode

MAX_PARKED = 10_000
"""The games of tables parked before these are still kept, but do not come back by themselves."""

_TABLE_NAME = re.compile(r"\w[\w-]{0,31}")
_TABLES_LISTED_A_SECOND = 500  # a longer list is kept for a while, so that asking is cheap


@frozen(eq=False)
class ParkedTable:
    """A table that was freed for being empty. Its game is in the store or in a file."""

    stored: StoredTable

    @property
    def name(self) -> str:
        return self.stored.name

    def expects(self, origin: str, asked: JoinRequest) -> bool:
        players = [Player.restore(player) for player in self.stored.players]
        if self.stored.invitation_hash:
            return access.is_admitted(players, self.stored.invitation_hash, asked)
        return not asked.watch and access.is_expected(players, origin, asked)


def table_name(asked: str) -> str:
    """Raises `Refusal` unless it can also be the name of a folder."""
    if not _TABLE_NAME.fullmatch(name := asked.casefold()):
        raise Refusal("A table's name is up to 32 letters, digits, hyphens and underscores")
    if not is_portable_name(name):
        raise Refusal("The server's system does not allow a table to have that name")
    return name


def _keys(stored: StoredTable, name_key: str) -> frozenset[str]:
    """What a returning player may give in order to be led here."""
    keys = {name_key, stored.invitation_hash}
    for player in stored.players:
        person, origin = player.person, player.origin
        keys |= {player.token_hash, player.code_hash}
        if not (person.robot or player.token_hash):
            address = "anywhere" if origin is None else address_of(origin)
            keys |= {f"from {address} {person.name}", f"id {person.id} {person.name}"}
    return frozenset(keys - {""})


def _keys_given(origin: str, asked: JoinRequest) -> list[str]:
    """Each is narrow, so that the work of finding a table does not grow with the parked ones."""
    keys = [digest(secret) for secret in (asked.token, asked.code, asked.invitation) if secret]
    if not asked.watch:
        keys += [f"from {address} {asked.name}" for address in (address_of(origin), "anywhere")]
    if asked.has_password:
        keys.append(f"id {asked.id} {asked.name}")
    return keys


class TableDirectory:
    """Two tables can have one name, when a parked one comes back after its name was taken."""

    def __init__(self) -> None:
        self.tables: dict[str, Table] = {}
        """By the id of their game, as is `parked`."""
        self.parked: dict[str, ParkedTable] = {}
        self.empty_since: dict[Table, float] = {}
        """Longest first."""
        self._by_key: dict[str, dict[Table | ParkedTable, None]] = {}
        self._keys: dict[Table | ParkedTable, frozenset[str]] = {}
        self._filling: dict[Table, None] = {}  # unnamed, with a seat for a newcomer
        self._numbers = count(1)
        self._listing, self._listing_until = b"", -math.inf

    def new_name(self) -> str:
        return next(str(n) for n in self._numbers if not any(self._named(str(n))))

    def update(self, now: float, table: Table, summary: TableSummary, stored: StoredTable) -> None:
        """Add a table, or take note of who is at it now."""
        self.tables[table.game_id] = table
        self._index(table, _keys(stored, f"table {table.name}"))
        if summary.has_people or summary.only_robots:
            self.empty_since.pop(table, None)
        else:
            self.empty_since.setdefault(table, now)
        public = table.name.isdigit() and not stored.invitation_hash
        if public and not summary.started and len(summary.players) < 4:
            self._filling[table] = None
        else:
            self._filling.pop(table, None)

    def remove(self, table: Table) -> None:
        del self.tables[table.game_id]
        self._index(table, frozenset())
        self.empty_since.pop(table, None)
        self._filling.pop(table, None)

    def park(self, stored: StoredTable) -> None:
        parked = self.parked[stored.game_id] = ParkedTable(stored)
        self._index(parked, _keys(stored, f"parked {stored.name}"))
        if len(self.parked) > MAX_PARKED:
            self.unpark(next(iter(self.parked)))

    def unpark(self, game_id: str) -> None:
        if parked := self.parked.pop(game_id, None):
            self._index(parked, frozenset())

    def find(self, origin: str, asked: JoinRequest) -> Table | ParkedTable | None:
        """The table for a client, or None if it needs a new one. Raises `Refusal`."""
        if asked.game in self.tables:
            return self.tables[asked.game]
        if asked.ticket:
            raise Refusal("That seat no longer needs a robot")
        if asked.game is not None:
            if (parked := self.parked.get(asked.game)) and parked.expects(origin, asked):
                return parked
            raise Refusal("That game is no longer being played here")
        for key in _keys_given(origin, asked):
            for table in self._with_key(key):
                if asked.table in (None, table.name) and table.expects(origin, asked):
                    return table
        if asked.table is not None:
            return next(self._with_key(f"table {asked.table}"), None)
        if asked.watch:
            return next(iter(self.tables.values()), None)
        return next((table for table in self._filling if table.has_room_for(asked)), None)

    def files_of_others(self, table: Table) -> set[str]:
        """The files of the other games that share a table's folder."""
        others = (other for other in self._named(table.name) if other is not table)
        stored = (o.stored if isinstance(o, ParkedTable) else o.snapshot().table for o in others)
        return {file for other in stored for file in other.files}

    def listing(self, now: float) -> bytes:
        if now >= self._listing_until:
            listed = [table.listed() for table in self.tables.values()]
            self._listing = b"".join(map(encode, [*filter(None, listed), nt.TablesEnd()]))
            self._listing_until = now + len(listed) // _TABLES_LISTED_A_SECOND
        return self._listing

    def _named(self, name: str) -> Iterator[Table | ParkedTable]:
        return chain(self._by_key.get(f"table {name}", ()), self._by_key.get(f"parked {name}", ()))

    def _with_key(self, key: str) -> Iterator[Table | ParkedTable]:
        """Those in play first, and then the parked ones from the latest."""
        found = self._by_key.get(key, {})
        yield from (table for table in found if isinstance(table, Table))
        yield from (table for table in reversed(found) if isinstance(table, ParkedTable))

    def _index(self, table: Table | ParkedTable, keys: frozenset[str]) -> None:
        before = self._keys.pop(table, frozenset())
        for key in before - keys:
            del self._by_key[key][table]
            if not self._by_key[key]:
                del self._by_key[key]
        for key in keys - before:
            self._by_key.setdefault(key, {})[table] = None
        if keys:
            self._keys[table] = keys
