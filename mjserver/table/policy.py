"""All that differs between a server of one table and a server of many."""

import math
from pathlib import Path

from attrs import frozen

from mjserver.table.refusal import Refusal

ONLY_TABLE = "main"


@frozen
class OneTable:
    """The reference's way: there is one table, and the server ends with it."""

    capacity = 1
    abandon_after = math.inf
    many = False

    def split_name(self, name: str) -> tuple[str, str | None]:
        """The player's part of a name given in Connect, and the table's."""
        return name, None

    def table_name(self, asked: str | None) -> str | None:
        """The name of the table that a client gets, or None if any will do."""
        if asked not in (None, ONLY_TABLE):
            raise Refusal("This server has only one table")
        return ONLY_TABLE

    def folder(self, save_dir: Path, table: str) -> Path:
        return save_dir

    def labelled(self, table: str, report: str) -> str:
        return report

    def closes_when_over(self, *, people_left: bool) -> bool:
        """Whether a finished game's table closes when a player leaves it."""
        return True


@frozen
class ManyTables:
    """Tables open as clients come, and are freed or make way when they are empty."""

    capacity: int
    abandon_after: float = math.inf
    many = True

    def split_name(self, name: str) -> tuple[str, str | None]:
        if "@" not in name[1:]:
            return name, None
        player, _, table = name.rpartition("@")
        if not player.strip():
            raise Refusal("Give your own name before the table's")
        return player, table

    def table_name(self, asked: str | None) -> str | None:
        return asked

    def folder(self, save_dir: Path, table: str) -> Path:
        return save_dir / table

    def labelled(self, table: str, report: str) -> str:
        return "\n".join(f"[{table}] {line}" for line in report.splitlines())

    def closes_when_over(self, *, people_left: bool) -> bool:
        return not people_left


Policy = OneTable | ManyTables
