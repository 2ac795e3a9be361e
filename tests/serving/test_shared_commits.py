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


def discard(player):
    send(player, f"Discard {CODES[player.view.view.mine.tiles[0]]} 0")


def play_to_first_turn(players):
    """At one table of several, which `MemoryServer.play_to` cannot do."""
    while players[0].view.pause or players[0].view.view.phase is not Phase.TURN:
        assert any(player.act() for player in players)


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


def test_a_draw_goes_at_once_to_the_drawer_and_to_the_others_with_the_discard():
    server = MemoryServer()
    players = server.seat_four()
    serial = server.on_offer()
    before = {player: len(player.heard) for player in players}

    def news(player):
        return [type(notice) for notice in player.heard[before[player] :]]

    for player in [player for player in players if player.view.legal_moves()]:
        send(player, f"NoClaim {serial}")
    (drawer,) = [player for player in players if news(player)]
    draw = [*[nt.PlayerDoesntClaim] * 3, nt.PlayerDraws]
    assert news(drawer) == draw
    discard(drawer)
    assert [news(player) for player in players] == [[*draw, nt.PlayerDiscards]] * 4


def test_a_draw_reaches_the_others_after_a_moment_however_quickly_another_table_plays():
    server = MemoryServer(tables=2)
    slow, quick = [[server.join(f"P{n}@t{table}") for n in range(4)] for table in range(2)]
    for players in (slow, quick):
        play_to_first_turn(players)

    def play_a_turn(players):
        (discarder,) = [player for player in players if player.view.legal_moves()]
        discard(discarder)
        for player in players:
            if player is not discarder:
                send(player, f"NoClaim {player.view.view.serial}")

    play_a_turn(slow)
    due = server.now + HOLD_SECONDS
    assert sum(bool(player.all(nt.PlayerDoesntClaim)) for player in slow) == 1
    server.now += HOLD_SECONDS * 0.9
    play_a_turn(quick)
    assert server.loop.deadline <= due
    server.wait(HOLD_SECONDS * 0.2)
    assert all(player.heard[-1].__class__ is nt.PlayerDraws for player in slow + quick)


@pytest.mark.parametrize(("tables", "commits_at_once"), [(2, 2), (BUSY_CONNECTIONS // 4, 0)])
def test_only_a_busy_server_commits_the_moves_of_two_tables_together(tables, commits_at_once):
    server = MemoryServer(tables=tables)
    seated = [[server.join(f"P{n}@t{table}") for n in range(4)] for table in range(tables)]
    discarders = []
    for players in seated[:2]:
        play_to_first_turn(players)
        discarders += [player for player in players if player.view.legal_moves()]
    commits = []
    server.commit = lambda changed: commits.append({table.name for table in changed}) or True

    for player in discarders:
        discard(player)
    assert len(commits) == commits_at_once
    assert sum(len(player.all(nt.PlayerDiscards)) for player in discarders) == commits_at_once

    server.wait(HOLD_SECONDS)
    assert commits[:2] == ([{"t0"}, {"t1"}] if commits_at_once else [{"t0", "t1"}])
    assert all(player.all(nt.PlayerDiscards) for players in seated[:2] for player in players)
