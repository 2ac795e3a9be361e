"""Which messages are answered at once, and which wait a moment to share a commit."""

import pytest

from mjserver.rules.position import Phase
from mjserver.serving.server import BUSY_CONNECTIONS, HOLD_SECONDS
from protocol import notices as nt
from protocol.tiles import CODES
from tests.support.in_memory import MemoryServer


def send(client, line):
    """Unlike `say`, this lets no time pass."""
    client.server.loop.receive(client.handle, f"{line}\n".encode())


def test_a_pass_that_settles_nothing_is_announced_after_a_moment():
    server = MemoryServer()
    players = server.seat_four()
    serial = server.on_offer()
    passer = next(player for player in players if player.view.legal_moves())
    before = len(passer.heard)
    send(passer, f"NoClaim {serial}")
    assert passer.heard[before:] == []
    server.wait(HOLD_SECONDS)
    assert [type(notice) for notice in passer.heard[before:]] == [nt.PlayerDoesntClaim]


@pytest.mark.parametrize(("tables", "commits_at_once"), [(2, 2), (BUSY_CONNECTIONS // 4, 0)])
def test_only_a_busy_server_commits_the_moves_of_two_tables_together(tables, commits_at_once):
    server = MemoryServer(tables=tables)
    seated = [[server.join(f"P{n}@t{table}") for n in range(4)] for table in range(tables)]
    discarders = []
    for players in seated[:2]:
        while players[0].view.pause or players[0].view.view.phase is not Phase.TURN:
            assert any(player.act() for player in players)
        discarders += [player for player in players if player.view.legal_moves()]
    commits = []
    server.commit = lambda changed: commits.append({table.name for table in changed}) or True

    for player in discarders:
        send(player, f"Discard {CODES[player.view.view.mine.tiles[0]]} 0")
    assert len(commits) == commits_at_once
    assert sum(len(player.all(nt.PlayerDiscards)) for player in discarders) == commits_at_once

    server.wait(HOLD_SECONDS)
    assert commits[:2] == ([{"t0"}, {"t1"}] if commits_at_once else [{"t0", "t1"}])
    assert all(player.all(nt.PlayerDiscards) for players in seated[:2] for player in players)
