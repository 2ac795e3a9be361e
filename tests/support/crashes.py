"""Killing a server at random moments of running games."""

import random
import signal
import threading
from contextlib import suppress

from mjserver.rules import events as ev
from protocol import notices as nt
from protocol import requests as rq
from tests.support.in_memory import NAMES
from tests.support.servers import play, serving


def _told(client):
    view = client.view
    events = [event for event in view.events if not isinstance(event, ev.ClaimDenied)]
    in_play = view.view and view.view.standing == view.standing
    return view.standing, events if in_play else []


def crash_and_return(folder, kills, tables=3, seed=1):
    """Assert after each kill that every client finds all that it had been told.

    Returns how many events were compared.
    """
    rng = random.Random(seed)
    (folder / "long").write_text("NumRounds 4000\n")
    flags = ("--tables", tables, "--store", "games.db", "--option-file", "long")
    seats = [(f"t{n}", name) for n in range(tables) for name in NAMES]
    tokens, told, compared = dict.fromkeys(seats, ""), {}, 0
    for kill in range(kills + 1):
        with serving(folder, *flags) as server:
            clients = {}
            for seat in seats:
                table, name = seat
                clients[seat] = server.join(
                    name, 0, rq.ChooseTable(table), rq.UseToken(tokens[seat])
                )
                tokens[seat] = tokens[seat] or clients[seat].expect(nt.Token).token
            for seat, client in clients.items():
                client.expect(nt.StartPlay)
                if seat in told:
                    (standing, events), (was, heard) = _told(client), told[seat]
                    # The store may be ahead of the client, even into the next hand.
                    assert standing.hands in (was.hands, was.hands + 1)
                    if standing.hands == was.hands:
                        assert (standing, events[: len(heard)]) == (was, heard)
                        compared += len(heard)
            if kill == kills:
                return compared
            killer = threading.Timer(
                rng.uniform(0, 0.4), server.process.send_signal, [signal.SIGKILL]
            )
            killer.start()
            everybody = list(clients.values())
            with suppress(ConnectionError):
                play(everybody, lambda: all(client.gone for client in everybody))  # noqa: B023
            killer.join()
            told = {seat: _told(client) for seat, client in clients.items()}
    return compared
