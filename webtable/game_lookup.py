"""Finding the game that a key opens, on its table or in the store, and what may be read of it."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

import trio
from attrs import frozen

from mjserver.serving.handle import ServerHandle
from mjserver.store import readers
from mjserver.store.rows import GameStatus, GameSummary, StoredPlayer, StoredTable
from mjserver.table import access
from mjserver.table.membership import Membership
from webtable import standings_json
from webtable.errors import RequestError
from webtable.messages import Json, Key
from webtable.stored_game import StoredGame

CLOSED = "This table has closed, or the link is not whole"


@frozen
class FoundGame:
    """A game as the holder of a key finds it."""

    table: StoredTable
    holder: StoredPlayer | None
    """The player whose token the key has."""
    stored: GameSummary | None
    """None while the game is on a table. Of a tournament, it is the latest match."""

    @property
    def place(self) -> int | None:
        return self.holder.place if self.holder else None

    @property
    def closed(self) -> bool:
        """Whether nobody can sit or watch any more."""
        return bool(self.stored and self.stored.status is not GameStatus.PARKED)


class GameLookup:
    def __init__(self, server: ServerHandle, store: Path, membership: Membership | None) -> None:
        self._server, self._store, self._membership = server, store, membership

    async def find(self, key: Key) -> FoundGame:
        """Raises `RequestError` unless the key opens a game."""
        stored = {} if self._server.snapshot(key.game) else await self._latest([key.game])
        if found := self._opened_by(key, stored.get(key.game)):
            return found
        raise RequestError(CLOSED)

    async def look(self, keys: Sequence[Key]) -> list[Json | None]:
        """A line about each key's game, or None where there is none."""
        latest = await self._latest({key.game for key in keys})
        found = [self._opened_by(key, latest.get(key.game)) for key in keys]
        return await trio.to_thread.run_sync(_lines, found, latest)

    async def standings(self, key: Key) -> Json:
        """As they stand, with the totals of each match."""
        found, latest = await self._find_with_summary(key)

        def read() -> Json:
            stored = len(readers.match_numbers(self._store, latest))
            matches = standings_json.matches(latest, stored)
            return {**standings_json.overview(latest, found.place), "matches": matches}

        return await trio.to_thread.run_sync(read)

    async def visible_game(
        self, key: Key, match: int | None = None, *, played: bool = False
    ) -> StoredGame:
        """As much of a game as the key's holder may have.

        `match` is by default the latest or, with `played`, the latest that has a finished hand.
        """
        found, latest = await self._find_with_summary(key)
        access.check_reading(found.table, self._membership)
        if match is None:
            match = max(0, latest.match - (played and not latest.hands))
        numbers = await trio.to_thread.run_sync(readers.match_numbers, self._store, latest)
        if not 0 <= (back := latest.match - match) < len(numbers):
            raise RequestError(f"Match {match + 1} has not been played at this table")
        whole = latest.finished or access.may_read_whole(found.table, key)
        in_tournament = match if latest.tournament else None
        return StoredGame(self._store, numbers[-1 - back], in_tournament, found.place, whole)

    async def _latest(self, game_ids: Collection[str]) -> dict[str, GameSummary]:
        """The store has all that any client has been told, of the games on tables too."""
        return await trio.to_thread.run_sync(readers.latest_games, self._store, game_ids)

    async def _find_with_summary(self, key: Key) -> tuple[FoundGame, GameSummary]:
        latest = (await self._latest([key.game])).get(key.game)
        if latest and (found := self._opened_by(key, latest)):
            return found, latest
        raise RequestError(CLOSED)

    def _opened_by(self, key: Key, stored: GameSummary | None) -> FoundGame | None:
        if live := self._server.snapshot(key.game):
            table, stored = live.table, None
        elif stored and stored.status is GameStatus.DAMAGED:
            return None
        elif stored and (stored.over or stored.table.binding or stored.status is GameStatus.PARKED):
            table = stored.table
        else:
            return None
        if not access.may_look(table, key.invite, key, self._membership):
            return None
        return FoundGame(table, access.holder_of(table.players, key), stored)


def _lines(
    games: Sequence[FoundGame | None], latest: Mapping[str, GameSummary]
) -> list[Json | None]:
    return [
        _line(found, game) if found and (game := latest.get(found.table.game_id)) else None
        for found in games
    ]


def _line(found: FoundGame, game: GameSummary) -> Json:
    table, holder = found.table, found.holder
    seated = sorted((p for p in table.players if not access.is_free(p)), key=lambda p: p.place)
    people = [
        {
            "name": player.person.name,
            "robot": bool(player.person.robot),
            "you": player is holder,
            "place": player.place,
        }
        for player in seated
    ]
    line = standings_json.overview(game, found.place)
    line |= {"training": game.training, "people": people}
    if found.closed:
        return line
    return {
        **line,
        "seeded": table.from_document,
        "free": 4 - len(seated),
        "manager": bool(holder and holder.person.id == game.manager),
    }
