"""Documents played on a real `mj-server`, with its robots."""

import re
from pathlib import Path

from attrs import evolve

from mjserver import mjpf
from mjserver.records.documents import load, write
from mjserver.records.files import load_file, save_game
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.game import Game
from mjserver.rules.options import Options
from mjserver.rules.seeds import match_seed
from mjserver.rules.standing import Standing
from mjserver.rules.wall import Schedule
from protocol import notices as nt
from protocol import requests as rq
from tests.records import games, schema
from tests.support.servers import play, play_hands, run_server, serving

ROBOTS = ("--robots", "4", "--tier", "basic")


def test_a_scanned_challenge_seats_the_person_and_gives_its_verdict(tmp_path):
    challenge = write.challenge(games.finished_game(), 2, seat=2)
    (tmp_path / "c.png").write_bytes(mjpf.qr(challenge))
    with serving(tmp_path, "--load-game", "c.png", "--robots", "3", "--tier", "basic") as server:
        ann = server.join("Ann")
        ann.expect(nt.StartPlay)
        play_hands([ann])
        play([ann], lambda: any("and Ann made" in m.text for m in ann.all(nt.Message)))
    assert ann.all(nt.Game)[0].west == ann.view.id
    gained, to_beat = ann.view.standing.totals[2], challenge.data["result"]["gain"]
    verdict = next(m.text for m in ann.all(nt.Message) if "and Ann made" in m.text)
    assert f"{to_beat:+}" in verdict and f"{gained:+}" in verdict
    assert verdict.endswith(": beaten.") == (gained > to_beat)


def test_a_branch_plays_on_with_the_person_in_the_new_seat(tmp_path):
    branch = write.branch(games.finished_game(), 60, 3, hand=3)
    position = load.game_to_play(branch).game.hand.position
    with serving(tmp_path, "--load-game", branch.code(), "--robots", "3") as server:
        ann = server.join("Ann")
        ann.expect(nt.StartPlay)
        assert (ann.view.view.seat, ann.view.view.mine.tiles) == (3, position.holdings[3].tiles)
        assert len(ann.all(nt.PlayerDiscards)) == position.discard_count > 0
        play_hands([ann])


def test_a_bundle_is_played_exported_and_resumed(tmp_path, command):
    bundle = mjpf.tournament(5, matches=2, options={"NumRounds": 1}).code()
    flags = ("--load-game", "-", "--export-dir", "hands", "--store", "games.db", *ROBOTS)
    whole = run_server(tmp_path, *flags, input=bundle)
    assert whole.returncode == 0, whole.stderr
    standings = whole.stdout[whole.stdout.index("Standings after match 2 of 2") :]

    assert (
        len(
            re.findall(r"(?m)^ +[12] .* finished .*Robot", command("store", "list", "games.db").out)
        )
        == 2
    )
    for number in (1, 2):
        assert command("store", "export", "games.db", number, "-o", f"{number}.mjpf").status == 0
    command("store", "export", "games.db", 1, "-o", "games.db").refused(
        "games.db is the file being read"
    )
    command("store", "export", "games.db", 3).refused("no game 3")
    first, second = load_file(Path("1.mjpf")), load_file(Path("2.mjpf"))
    assert [s.game.schedule.seed for s in (first, second)] == [match_seed(5, n) for n in (0, 1)]

    exports = [mjpf.read(path.read_bytes()) for path in sorted((tmp_path / "hands").iterdir())]
    played = [record.moves for record in (*first.game.history, *second.game.history)]
    assert [document.hands[0].moves for document in exports] == played
    assert {document.data["game"]["seed"] for document in exports[:-1]} == {"0"}
    schema.validate(exports[0].data)

    last = second.game.history.pop()
    second.game.over = False
    second.game.resume(evolve(last, moves=" ".join(last.moves.split()[:40])))
    save_game(second, tmp_path / "within.mjs")
    for save in ("1.mjpf", "within.mjs"):
        assert run_server(tmp_path, "--load-game", save, *ROBOTS).stdout.endswith(standings)


def test_the_server_never_falls_back_on_a_new_game(tmp_path):
    for source, reason in (
        (mjpf.view_only(mjpf.deal(1)).code(), "view-only"),
        (mjpf.deal(1).code()[:-20], "cut short"),
    ):
        ran = run_server(tmp_path, "--load-game", source, *ROBOTS)
        assert ran.returncode == 1 and "OK" not in ran.stdout
        assert reason in ran.stdout + ran.stderr and "Traceback" not in ran.stderr


def test_a_challenge_seats_the_robots_that_it_was_made_against(tmp_path):
    def played(source, *flags):
        with serving(tmp_path, "--load-game", source, "--robots", "3", *flags) as server:
            ann = server.join("Ann")
            ann.expect(nt.StartPlay)
            play_hands([ann])
            ann.say(rq.SaveState(name := f"{len(flags)}.mjpf"))
            ann.expect(nt.StateSaved)
        return load_file(tmp_path / name), ann

    people = (
        Person(7, "A", "basic", "erratic"),
        Person(8, "Ann"),
        Person(9, "B", "moderate"),
        Person(5, "C", "basic", "pungs"),
    )
    # A later hand, so that seats are not places, with ids and a schedule that the challenge lacks.
    game = Game(Options(), Schedule(3), Standing(dealer=3, hands=3))
    first, _ = played(write.resume(GameSession(game, people, human=1)).code())
    again, ann = played(write.challenge(first).code(), "--random-seats")
    assert again.game.history[0].result == first.game.history[0].result
    assert [(p.robot, p.personality) for p in again.people] == [
        ("basic", "pungs"),
        ("basic", "erratic"),
        (None, None),
        ("moderate", None),
    ]
    assert any(message.text.endswith(": equalled.") for message in ann.all(nt.Message))
