""".mjs files both ways with the reference's server."""

import contextlib
import random
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from mjserver.records.files import load_file, save_game, save_hand_history
from mjserver.rules.position import Phase
from mjserver.rules.standing import Standing
from mjserver.wire.client_state import ClientState
from mjserver.wire.requests import request_for
from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION, encode
from protocol.framing import MAX_NOTICE_BYTES, Framer
from tests.records.games import new_game, play, step
from tests.support import needs
from tests.support.games import choose_move


class Reference:
    """The reference's server in a folder of its own, with one client that is ours."""

    def __init__(self, stack):
        self.stack, self.programs = stack, needs.reference()
        # Not tmp_path, which can be too long for a socket's name.
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

    def start(self, program, *flags):
        command = [self.programs / program, "--server", "s", *flags]
        process = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def serve(self, *flags):
        server = self.start("mj-server", *flags)
        assert server.stdout.readline() == b"OK: s\n"
        return server

    def join(self, player_id):
        self.socket = self.stack.enter_context(socket.socket(socket.AF_UNIX))
        self.socket.settimeout(60)
        self.socket.connect(str(self.folder / "s"))
        self.send(rq.Connect(VERSION, player_id, "Ann"))

    def send(self, request):
        self.socket.sendall(encode(request))

    def notices(self):
        framer = Framer(MAX_NOTICE_BYTES)
        while data := self.socket.recv(65536):
            yield from map(nt.decode, framer.feed(data))


def saved_again_by_reference(write, session):
    with contextlib.ExitStack() as stack:
        reference = Reference(stack)
        write(session, reference.folder / "ours.mjs")
        server = reference.serve("--load-game", "ours.mjs")
        reference.join(7)
        reference.send(rq.SaveState("theirs"))
        answer = next(n for n in reference.notices() if isinstance(n, nt.StateSaved | nt.Error))
        assert isinstance(answer, nt.StateSaved)
        server.kill()
        assert server.stdout.read() == b"", "the reference warned of something"
        return load_file(reference.folder / "theirs.mjs")


def seen(position):
    held = [(h.tiles, h.melds, h.bonus, h.discards, h.score) for h in position.holdings]
    return position.phase, position.live_tiles, position.awaited(), held


@pytest.mark.parametrize("options", [{}, {"Flowers": 0, "DeadWall16": 1, "ScoreLimit": 500}])
def test_the_reference_loads_our_saves_in_every_phase(options):
    standing = Standing(2, 1, 3, (10, -40, 50, -20), 9, 1)
    session, tried = new_game(4, standing, **options), set()
    while session.game.standing.hands < 11:
        last = step(session.game)[-1]
        ours = session.game
        moment = ours.hand and ours.hand.position.phase, type(last)
        if moment not in tried:
            tried.add(moment)
            theirs = saved_again_by_reference(save_game, session).game
            assert theirs.options == ours.options
            assert theirs.standing.totals == ours.standing.totals
            assert theirs.standing.dealer == ours.standing.dealer
            assert theirs.standing.rounds == ours.standing.rounds
            assert (theirs.hand and seen(theirs.hand.position)) == (
                ours.hand and seen(ours.hand.position)
            )
    assert {phase for phase, _ in tried} == {None, *Phase} - {Phase.DEALING, Phase.OVER}


def test_reference_robots_finish_a_game_from_our_save():
    session = play(new_game(2, NumRounds=1), hands=2)
    with contextlib.ExitStack() as stack:
        reference = Reference(stack)
        save_game(session, reference.folder / "ours.mjs")
        server = reference.serve("--load-game", "ours.mjs", "--hand-history")
        for person in session.people:
            reference.start("mj-player", "--id", str(person.id))
        assert b"Final scores" in server.communicate(timeout=120)[0]
        first = load_file(min(reference.folder.glob("hand-*.mjs"))).game.history[0]
    assert first.standing.totals == session.game.standing.totals


def test_we_load_what_the_reference_saves_at_any_moment():
    follower, rng, phases, waiting = ClientState(), random.Random(1), set(), False
    with contextlib.ExitStack() as stack:
        reference = Reference(stack)
        reference.serve("--seed", "5")
        reference.join(1)
        for _ in range(3):
            reference.start("mj-player")
        for notice in reference.notices():
            follower.hear(notice)
            view = follower.view
            if isinstance(notice, nt.StateSaved):
                waiting = False
                game = load_file(reference.folder / notice.filename).game
                assert game.standing.totals == follower.standing.totals
                assert game.standing.dealer == follower.standing.dealer
                if game.hand:
                    position = game.hand.position
                    phases.add(position.phase)
                    assert position.holdings[view.seat].tiles == view.mine.tiles
                    assert seen(position)[:2] == seen(view)[:2]
                if follower.standing.hands == 2:
                    break
                # One request at a time, and only after a save, so that each file is read whole.
                if follower.must_ready:
                    reference.send(rq.Ready())
                elif follower.legal_moves():
                    reference.send(request_for(choose_move(view, view.seat, rng, 0), view))
            elif not waiting and (follower.must_ready or follower.legal_moves()):
                if view is None:
                    reference.send(rq.Ready())
                    follower.unready.discard(follower.id)
                else:
                    waiting = True
                    reference.send(rq.SaveState("now"))
    assert {Phase.OPENING, Phase.TURN, Phase.CLAIMS} <= phases


def test_hand_histories_agree_with_the_references_line_for_line(tmp_path):
    def lines(path):
        kinds = (b"Player ", b"Game ", b"# Completed", b"Wall", b"PlayerDraws", b"PlayerDiscards")
        return sorted(line for line in path.read_bytes().splitlines() if line.startswith(kinds))

    with contextlib.ExitStack() as stack:
        reference = Reference(stack)
        (reference.folder / "o").write_text("GameOption 0 NumRounds nat 0 1 2 rounds\n")
        server = reference.serve("--hand-history", "--option-file", "o", "--seed", "3")
        for _ in range(4):
            reference.start("mj-player")
        scores = server.communicate(timeout=120)[0].decode().split("Final scores:\n")[1]
        history, compared = [], 0
        for path in sorted(reference.folder.glob("hand-*.mjs")):
            session = load_file(path)
            [record] = session.game.history
            # A wash-out has no file, and after one the seats of the hand before are not known.
            theirs = next(line for line in lines(path) if line.startswith(b"Game ")).split()
            east_before = history and session.people[history[-1].standing.dealer].id
            session.game.history[:0] = history[-1:]
            history.append(record)
            if east_before == int(theirs[1]):
                save_hand_history(session, tmp_path / "ours.mjs")
                assert lines(tmp_path / "ours.mjs") == lines(path)
                compared += 1
    assert compared >= 3
    printed = {int(line.split()[0]): int(line.split()[-1]) for line in scores.splitlines()[:4]}
    if not session.remarks:  # one of the reference's scoring faults would show as a remark
        totals = zip(session.people, session.game.standing.totals, strict=True)
        assert {person.id: total for person, total in totals} == printed
    assert session.game.over
