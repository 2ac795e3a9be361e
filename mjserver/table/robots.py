"""When a table sends for a robot: for a robot's own seat, or to stand in for a person."""

import math
import secrets

from mjserver.table.house import RobotOrder
from mjserver.table.player import Player
from mjserver.table.seating import derived_seed
from mjserver.table.table import Table

RETRY_SECONDS = 1.0
ARRIVAL_SECONDS = 30.0
"""How long a robot has to turn up before another is sent for."""


def robot_due(table: Table, player: Player, awaited: list[Player]) -> float:
    """When this seat next needs a robot sent for."""
    patience = table.rules.stand_in
    if player.stand_in or (player.robot and player.peer):
        return math.inf
    if player.ticket:
        return player.sent_for_at + ARRIVAL_SECONDS
    if player.robot:
        wanted = -math.inf
    elif patience is None or not table.started:
        return math.inf
    elif player.peer:
        wanted = table.progress_at + patience if player in awaited else math.inf
    elif player.left_at is not None:
        wanted = player.left_at + patience
    else:
        # After a load or a restart, robots do not play the game out before anybody is back.
        arrivals = [other.came_at for other in table.players if other.came_at is not None]
        wanted = min(arrivals, default=math.inf) + patience
    return max(wanted, player.sent_for_at + RETRY_SECONDS)


def is_overdue(table: Table, player: Player) -> bool:
    """Whether the table has waited as long as it will for this player's move."""
    patience = table.rules.stand_in
    waited = patience is not None and table.now >= table.progress_at + patience
    return waited and table.active and player in table.awaited()


def robots_due(table: Table) -> list[tuple[float, Player]]:
    if table.finished or table.halted:
        return []
    awaited = table.awaited() if table.active and table.rules.stand_in is not None else []
    return [(robot_due(table, player, awaited), player) for player in table.players]


def send_for_robots(table: Table) -> None:
    for due, player in robots_due(table):
        if due <= table.now:
            player.ticket, player.sent_for_at = (
                f"{table.game_id}.{secrets.token_hex(16)}",
                table.now,
            )
            tier = player.robot or table.rules.tier_for(table.session)
            seed = derived_seed(table, f"robot {player.id}")
            table.house.send_robot(RobotOrder(player.ticket, player.id, player.label, tier, seed))
