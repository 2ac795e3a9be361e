"""The tables of one server: opening them, finding a client its seat, and giving them up."""

import hmac
import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.table import robots, seating
from mjserver.table.house import Closing, House, HouseRules
from mjserver.table.peer import Peer, Wishes
from mjserver.table.refusal import Refusal
from mjserver.table.table import Table
from protocol import notices as nt
from protocol.codec import encode
from protocol.requests import Connect

ONLY_TABLE = "main"
_TABLE_NAME = re.compile(r"\w[\w-]{0,31}")  # it is also the name of a folder
_TABLES_LISTED_A_SECOND = 500  # a longer list is kept for a while, so that asking is cheap


def _has_people(table: Table) -> bool:
    return any(player.peer and not player.robot for player in table.players)


class Hall:
    def __init__(
        self, rules: HouseRules, house: House, new_game: Callable[[], GameSession] | None
    ) -> None:
        """With no `new_game`, only the host opens tables."""
        self.rules = rules
        self.tables: dict[str, Table] = {}
        self.touched: dict[Table, None] = {}
        """Tables that may have something to store, or a new deadline. The server empties it."""
        self.trouble = ""
        """Why nobody can play or be seated just now."""
        self._house = house
        self._new_game = new_game
        self._by_game: dict[str, Table] = {}
        self._short: dict[Table, None] = {}  # those that a client could still join
        self._numbers = count(1)
        self._listing, self._listing_until = b"", -math.inf

    def open(
        self,
        now: float,
        name: str | None = None,
        session: GameSession | None = None,
        robots: Mapping[int, Person] | None = None,
    ) -> Table:
        """A new table, for the house's usual game and robots unless others are given."""
        if self.trouble:
            raise Refusal(self.trouble)
        if len(self.tables) >= (self.rules.tables or 1):
            raise Refusal("Every table is taken")
        if session is None:
            if self._new_game is None:
                raise Refusal("There is no such table, and only the host opens one")
            session = self._new_game()
        while name is None or name in self.tables:
            name = str(next(self._numbers)) if self.rules.tables else ONLY_TABLE
        table = self.empty_table(now, name, session)
        seating.lay(table, session, seating.robots_for(table) if robots is None else robots)
        self.add(table)
        return table

    def empty_table(self, now: float, name: str, session: GameSession) -> Table:
        return Table(name, self.rules, self._house, session, self.rules.seating, now=now)

    def add(self, table: Table) -> None:
        self.tables[table.name] = self._by_game[table.game_id] = table
        self.review(table)

    def review(self, table: Table) -> None:
        """Take note of who is at a table now."""
        if self.tables.get(table.name) is not table:
            return
        self.touched[table] = None
        people = [player for player in table.players if not player.robot]
        if len(table.players) < 4 or not all(player.peer for player in people):
            self._short[table] = None
        else:
            self._short.pop(table, None)
        only_robots = len(table.players) == 4 and not people
        if only_robots or _has_people(table):
            table.empty_since = None
        elif table.empty_since is None:
            table.empty_since = table.now

    def deadline(self, table: Table) -> float:
        """When `tick` is next due for a table."""
        due = table.deadline
        if table.empty_since is not None:
            due = min(due, table.empty_since + self.rules.abandon_after)
        if not table.active or self.rules.stand_in is not None:
            due = min([due, *(when for when, _ in robots.robots_due(table))])
        if not table.active:
            due = min([due, *(player.expected_by for player in table.players)])
        return due

    def tick(self, now: float, table: Table) -> None:
        table.now = now
        self.touched[table] = None
        table.tick()
        for player in table.players:
            if player.expected_by <= now and not table.closed:
                player.expected_by = math.inf
                if self.rules.end_on_disconnect and not table.finished:
                    seating.end_early(table, player)
                self._lose_a_person(table)
        robots.send_for_robots(table)
        if table.stuck:
            self.close(table, Closing.NO_WALL)
        elif table.empty_since is not None and now >= table.empty_since + self.rules.abandon_after:
            self.close(table, Closing.FINISHED if table.game.over else Closing.ABANDONED)

    def close(self, table: Table, why: Closing) -> None:
        if self.tables.get(table.name) is not table:
            return
        del self.tables[table.name], self._by_game[table.game_id]
        self._short.pop(table, None)
        table.closed = True
        self.touched[table] = None
        self._house.closed(table, why)
        seating.clear(table, f"This table has closed: {why.value}")

    def halt(self, reason: str) -> None:
        """Stop all play without a word, until `carry_on`."""
        self.trouble = reason
        for table in self.tables.values():
            table.halted = True
            table.suspend(None)

    def carry_on(self, now: float) -> None:
        self.trouble = ""
        for table in self.tables.values():
            table.now, table.halted = now, False
            table.resume()
            self.touched[table] = None

    def stop(self, reason: str) -> None:
        """Send everybody away, and leave the games as they are."""
        for table in self.tables.values():
            table.halted = True
            seating.clear(table, reason)
        self.tables.clear()

    def part(self, now: float, peer: Peer, *, for_good: bool = True) -> None:
        """A peer leaves its table, which may be the end of that table."""
        table, player = peer.table, peer.player
        if table is None:
            return
        table.now = now
        was_over, its_own = table.finished, bool(player and player.peer is peer)
        seating.leave(table, peer, for_good=for_good)
        self.review(table)
        if was_over and player:
            if not (_has_people(table) and self.rules.tables):
                self.close(table, Closing.FINISHED)
        elif its_own and for_good and player and not player.robot:
            self._lose_a_person(table)

    def _lose_a_person(self, table: Table) -> None:
        if self.rules.exit_on_disconnect:
            self.close(table, Closing.FINISHED if table.game.over else Closing.PLAYER_LEFT)
        elif table.finished and not any(player.present for player in table.players):
            self.close(table, Closing.FINISHED)
        elif not _has_people(table) and self.rules.tables and self._new_game:
            if table.game.over:
                self.close(table, Closing.FINISHED)
            elif not table.session.dealt:
                self.close(table, Closing.ABANDONED)

    def listing(self, now: float) -> bytes:
        if now < self._listing_until:
            return self._listing
        listed: list[nt.Notice] = []
        for table in self.tables.values():
            present = sum(player.present for player in table.players)
            watching = sum(peer.player is None for peer in table.voice.audience)
            listed.append(nt.TableListed(table.name, table.state, present, watching))
        self._listing = b"".join(map(encode, [*listed, nt.TablesEnd()]))
        self._listing_until = now + len(listed) // _TABLES_LISTED_A_SECOND
        return self._listing

    def watch(self, now: float, peer: Peer, name: str) -> None:
        table = self.tables.get(name.casefold()) if name else next(iter(self.tables.values()), None)
        if table is None:
            raise Refusal("There is no such table")
        table.now = now
        seating.watch(table, peer)
        self.touched[table] = None

    def seat_robot(self, now: float, peer: Peer, ticket: str) -> bool:
        """Seat one of the house's robots, and say whether that is what the peer is."""
        game_id, dot, _ = ticket.partition(".")
        if not dot:
            return False
        table = self._by_game.get(game_id)
        for player in table.players if table and not table.finished else ():
            if table and hmac.compare_digest(player.ticket.encode(), ticket.encode()):
                table.now, player.ticket = now, ""
                if player.robot:
                    seating.sit(table, peer, player, player.name, wants_token=False)
                else:
                    seating.stand_in(table, peer, player)
                self.review(table)
                return True
        raise Refusal("That seat no longer needs a robot")

    def seat(self, now: float, peer: Peer, connect: Connect, wishes: Wishes) -> None:
        """Find a client its table and its seat. Raises `Refusal`."""
        if self.trouble:
            raise Refusal(self.trouble)
        name, wanted = connect.name, wishes.table
        if self.rules.tables and wanted is None and "@" in name[1:]:
            name, _, wanted = name.rpartition("@")
            if not name.strip():
                raise Refusal("Give your own name before the table's")
        tables_before = len(self.tables)
        table = self._table_for(now, connect.id, name, wanted, wishes)
        table.now = now
        holder = seating.holder_of(table, wishes.token)
        if wishes.holder in table.players and wishes.holder and wishes.holder.token_hash:
            holder = wishes.holder
        try:
            if table.finished:
                raise Refusal("The game is over")
            player = holder or seating.find_place(table, connect.id, name)
            if (
                self.rules.passwords
                and player.id != connect.id
                and player.id in self.rules.passwords
            ):
                raise Refusal("Your seat in this game has another id")
            player.asked_for_id = bool(connect.id)
            seating.sit(
                table, peer, player, name, wants_token=wishes.token is not None and not holder
            )
        except Refusal:
            if self.rules.tables and len(self.tables) > tables_before:
                self.close(table, Closing.UNUSED)
            raise
        finally:
            self.review(table)

    def _table_for(
        self, now: float, player_id: int, name: str, wanted: str | None, wishes: Wishes
    ) -> Table:
        if wishes.game is not None:
            if wishes.game not in self._by_game:
                raise Refusal("That game is no longer being played here")
            return self._by_game[wishes.game]
        if wanted is not None:
            if not _TABLE_NAME.fullmatch(wanted.casefold()):
                raise Refusal("A table's name is up to 32 letters, digits, hyphens and underscores")
            if not self.rules.tables and wanted.casefold() != ONLY_TABLE:
                raise Refusal("This server has only one table")
            return self.tables.get(wanted.casefold()) or self.open(now, wanted.casefold())
        if not self.rules.tables:
            return self.tables.get(ONLY_TABLE) or self.open(now)
        for table in self.tables.values() if wishes.token else ():
            if seating.holder_of(table, wishes.token):
                return table
        return self._next_free_seat(now, player_id, name)

    def _next_free_seat(self, now: float, player_id: int, name: str) -> Table:
        """A seat that this player left, or else one at a table that nobody has named."""
        for table in self._short:
            for player in table.players:
                same = player.name == name and player_id in (0, player.id)
                if same and seating.is_vacant(player) and not table.ending:
                    return table
        for table in self._short:
            if table.name.isdigit() and not table.session.dealt:
                with suppress(Refusal):
                    seating.find_place(table, player_id, name)
                    return table
        return self.open(now)
