"""Views of staged positions, hands played out in memory, and the reference's table."""

import subprocess
from contextlib import ExitStack, contextmanager
from copy import deepcopy

from mjserver.rules.options import Options
from mjserver.rules.position import Position
from mjserver.rules.shapes import count_tiles
from mjserver.rules.view import View
from protocol.tiles import HIDDEN, parse_tiles
from robots import Discard
from robots.arena.contest import Contest
from robots.arena.table import play_out
from robots.tiers import robot_for
from tests.rules.staging import SOUTH
from tests.support import needs
from tests.support.servers import started


def view_of(table, seat=SOUTH):
    truth = table.position
    view = View(truth.options, truth.standing, seat)
    for slot in Position.__slots__:
        setattr(view, slot, deepcopy(getattr(truth, slot)))
    for holding in view.holdings:
        if holding is not view.mine:
            holding.counts, holding.last_drawn = count_tiles([HIDDEN] * len(holding.tiles)), HIDDEN
    return view


def discard(code, calling=False):
    return Discard(*parse_tiles(code), calling)


def hands_played_by(strategy, count):
    """Finished hands in which it sits South against beginners."""
    for wall in range(count):
        hand = Contest((), Options(), 5).hand(4 * wall + 1)
        others = robot_for("basic")
        play_out(hand, [others, strategy, others, others])
        yield hand


@contextmanager
def reference_table(folder, robots):
    """The reference's server for one round, on folder/s and logging to folder/log."""
    programs, address = needs.reference(), ["--server", folder / "s"]
    (folder / "short").write_text("GameOption 0 NumRounds nat 0 1 1 rounds\n")
    flags = ["--seed", "3", "--option-file", folder / "short", "--logfile", folder / "log"]
    with ExitStack() as running:
        server = started([programs / "mj-server", *address, *flags], stdout=subprocess.PIPE)
        running.enter_context(server).stdout.readline()
        robot = [programs / "mj-player", *address]
        yield [running.enter_context(started(robot)) for _ in range(robots)]
