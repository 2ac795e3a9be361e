"""Carrying out what a page asks of its seat."""

from mjserver.table.snapshot import TableSummary
from protocol import requests as rq
from webtable import messages as ms
from webtable.errors import RequestError
from webtable.local_tables import LocalTables
from webtable.page_state import barred
from webtable.seat_session import SeatSession
from webtable.wording import move_named


class PageCommands:
    def __init__(self, session: SeatSession, tables: LocalTables | None) -> None:
        """There are no `tables` for a seat on another server."""
        self._session, self._tables = session, tables

    def carry_out(self, command: ms.PageCommand) -> None:
        """Raises `RequestError`, `Refusal` or `ConnectionLost`."""
        session = self._session
        match command:
            case ms.Play():
                self._require("seat")
                session.play(move_named(command.word), command.prompt_id)
                return
            case ms.SetAutoPlay():
                session.prompts.auto_play = command.auto_play
            case _:
                session.refresh()
                self._require("seat")
                self._act_at_table(command)
        session.notify()

    def _act_at_table(self, command: ms.PageCommand) -> None:
        session = self._session
        match command:
            case ms.Chat():
                session.say(command.text, command.to)
            case ms.SetOptions():
                self._require_manager()
                session.set_options(command.values)
            case ms.FillSeats():
                tables, table = self._local()
                self._require_manager()
                tables.fill(table, command.tier)
            case ms.ManageSeat():
                tables, table = self._local()
                tables.manage_seat(table, session.client.id, command)
            case ms.Press(button="ready"):
                session.ready()
            case ms.Press(button="declare"):
                session.prompts.declare_rest()
            case ms.Press(button="save"):
                session.send(rq.SaveState(""))
            case ms.Press(button="pause"):
                self._require("pause")
                session.send(rq.RequestPause("to continue play"))
            case ms.Press(button="take_back"):
                self._require("take_back")
                tables, table = self._local()
                tables.take_back(table, session.client.id)
            case ms.Press(button="leave"):
                self._require("host")
                session.leave()

    def _local(self) -> tuple[LocalTables, TableSummary]:
        self._require("host")
        assert self._tables and self._session.table
        return self._tables, self._session.table

    def _require(self, what: str) -> None:
        if reason := barred(self._session)[what]:
            raise RequestError(reason)

    def _require_manager(self) -> None:
        if not self._session.is_manager:
            raise RequestError("Only the table's manager may do that")
