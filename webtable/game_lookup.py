"""Finding the game that a key opens, on its table or in the store, and what may be read of it."""

from collections.abc import Sequence
from pathlib import Path

import trio
from attrs import evolve, frozen

from mjserver.records.documents.write import without_secrets
from mjserver.records.session import GameSession
from mjserver.serving.handle import ServerHandle
from mjserver.store import readers
from mjserver.store.rows import GameStatus, GameSummary, StoredPlayer, StoredTable
from mjserver.table import access
from webtable.errors import RequestError
from webtable.messages import Json, Key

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
    def closed(self) -> bool:
        """Whether nobody can sit or watch any more."""
        return bool(self.stored and self.stored.status is not GameStatus.PARKED)


class GameLookup:
    def __init__(self, server: ServerHandle, store: Path) -> None:
        self._server, self._store = server, store

    async def find(self, key: Key) -> FoundGame:
        """Raises `RequestError` unless the key opens a game."""
        if found := (await self._find_all([key]))[0]:
            return found
        raise RequestError(CLOSED)

    async def look(self, keys: Sequence[Key]) -> list[Json | None]:
        """A line about each key's game, or None where there is none."""
        return [self._line(found) if found else None for found in await self._find_all(keys)]

    async def visible_game(self, key: Key) -> tuple[GameSession, bool]:
        """As much of a game as the key's holder may have, and whether that is all of it.

        While anybody else plays, that is the finished hands, and no seed that tells of later ones.
        """
        found = await self.find(key)
        if found.stored:
            read = await trio.to_thread.run_sync(
                readers.read_game, self._store, found.stored.number
            )
            _, table, session = read
        elif live := self._server.snapshot(key.game):
            table, session = live.table, live.session
        else:
            raise RequestError(CLOSED)
        if not session.people:
            raise RequestError("The game has not started yet")
        if holder := access.holder_of(table.players, key.token):
            session = evolve(session, human=holder.place)
        if access.may_read_whole(table.players, key.token):
            return session, True
        visible = without_secrets(session)
        return visible, visible.game is session.game

    async def _find_all(self, keys: Sequence[Key]) -> list[FoundGame | None]:
        stored: dict[str, GameSummary] = {}
        if elsewhere := {key.game for key in keys} - set(self._server.game_ids):
            games = await trio.to_thread.run_sync(readers.games_with_ids, self._store, elsewhere)
            stored = {game.table.game_id: game for game in games}
        return [self._opened_by(key, stored.get(key.game)) for key in keys]

    def _opened_by(self, key: Key, stored: GameSummary | None) -> FoundGame | None:
        if live := self._server.snapshot(key.game):
            table, stored = live.table, None
        elif stored and (stored.over or stored.status is GameStatus.PARKED):
            table = stored.table
        else:
            return None
        if not access.may_look(table, key.invite, key.token):
            return None
        return FoundGame(table, access.holder_of(table.players, key.token), stored)

    def _line(self, found: FoundGame) -> Json:
        table, stored, holder = found.table, found.stored, found.holder
        if stored:
            totals, manager = stored.totals or (0,) * 4, stored.manager
            line = {"hand": stored.hands, "wind": stored.wind, "over": stored.over}
            line |= {"started": bool(stored.people), "training": stored.training}
        else:
            live = self._server.snapshot(table.game_id)
            assert live is not None
            session, standing = live.session, live.session.game.standing
            totals, manager = standing.totals, session.manager
            line = {"hand": standing.hands, "wind": standing.wind, "over": session.game.over}
            line |= {"started": bool(session.people), "training": session.training}
        seated = sorted((p for p in table.players if not access.is_free(p)), key=lambda p: p.place)
        people = [
            {
                "name": player.person.name,
                "robot": bool(player.person.robot),
                "you": player is holder,
                "place": player.place,
                "total": totals[player.place],
            }
            for player in seated
        ]
        if found.closed:
            return {**line, "people": people}
        return {
            **line,
            "people": people,
            "seeded": table.from_document,
            "free": 4 - len(seated),
            "manager": bool(holder and holder.person.id == manager),
        }
