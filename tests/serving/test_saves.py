"""SaveState and LoadState."""

import shutil
import signal
from types import SimpleNamespace

import psutil
import pytest
import trio

from mjserver.records.files import load_file, save_game
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules.standing import Standing
from mjserver.serving.handle import open_server
from mjserver.serving.save_folder import MAX_FILES_A_TABLE
from mjserver.serving.settings import Settings
from protocol import notices as nt
from protocol import requests as rq
from protocol.address import TcpAddress
from protocol.joining import JoinOptions, join
from tests.support import needs, samples
from tests.support.games import new_game
from tests.support.in_memory import NAMES
from tests.support.servers import play_discards, play_hands, serving, wait_for

PEOPLE = tuple(Person(n, name) for n, name in enumerate(NAMES, 1))


def answer_to(client, request):
    client.say(request)
    return client.expect(nt.StateSaved | nt.Error)


def test_a_saved_game_goes_on_with_its_players_but_not_their_tokens(tmp_path):
    with serving(tmp_path, "--seed", 9) as server:
        ann, bo, *_ = clients = server.seat_four(rq.UseToken(""))
        play_discards(clients, 6)
        assert answer_to(bo, rq.SaveState("our game")) == nt.StateSaved(2, "our game.mjpf")
        assert ann.expect(nt.StateSaved).id == 2
        assert answer_to(bo, rq.SaveState("")).filename == "our game.mjpf"
        assert answer_to(bo, rq.SaveState("old.mjs")).filename == "old.mjs"
    for name in ("our game.mjpf", "old.mjs"):
        with serving(tmp_path, "--load-game", name) as server:
            assert not server.join("Stranger").view.id
            back = [server.join("Bo"), server.join("Cy"), server.join("X", 4), server.join("Ann")]
            back[0].expect(nt.StartPlay)
            assert back[0].view.view.mine.tiles == bo.view.view.mine.tiles
            play_hands(back)
            assert answer_to(back[0], rq.SaveState("")).filename == name


def test_a_game_resumed_from_a_read_only_file_is_rescued_to_another(tmp_path):
    kept = tmp_path / "kept.mjpf"
    shutil.copy(needs.ROOT / "saved-games" / "mid-hand.mjpf", kept)
    kept.chmod(0o444)
    with serving(tmp_path, "--load-game", kept.name) as server:
        assert "read-only" in answer_to(server.join("Ann"), rq.SaveState("kept")).text
        assert server.stop() == 0
    (rescued,) = tmp_path.glob("game-*.mjpf")
    assert load_file(rescued).game.records() == load_file(kept).game.records()


def test_load_state_tells_the_format_by_content(tmp_path):
    (tmp_path / "misnamed.mjpf").write_bytes(samples.sample("turn.mjs"))
    with serving(tmp_path) as server:
        ann = server.join("Ann")
        assert "no saved game" in answer_to(ann, rq.LoadState("missing")).text
        ann.say(rq.LoadState("misnamed"))
        ann.expect(nt.NewHand)
        play_hands([ann, *(server.join(name) for name in ("Bo", "Cy", "Di"))])
        assert answer_to(ann, rq.SaveState("again")).filename == "again.mjs"


def test_clients_cannot_leave_the_folder_or_touch_another_games_file(tmp_path):
    folder = tmp_path / "saves"
    folder.mkdir()
    shutil.copy(next((needs.ROOT / "saved-games").glob("*.mjpf")), tmp_path / "outside.mjpf")
    (folder / "link.mjpf").symlink_to(tmp_path / "outside.mjpf")
    (folder / "theirs.mjpf").write_text("theirs")
    (folder / "passwords").write_text("1:s3cret")
    with serving(tmp_path, "--save-dir", folder) as server:
        ann, *_ = server.seat_four()
        for name in ("../outside", str(tmp_path / "outside.mjpf"), "link", "passwords"):
            assert "no saved game" in answer_to(ann, rq.LoadState(name)).text
        for name in ("theirs", "link", "..", "a/", ".hidden", "a\x1bb", "x" * 300):
            assert isinstance(answer_to(ann, rq.SaveState(name)), nt.Error)
        assert answer_to(ann, rq.SaveState("../../up")).filename == "up.mjpf"
        assert answer_to(ann, rq.SaveState("C:\\games\\win")).filename == "win.mjpf"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["outside.mjpf", "saves"]
    assert (folder / "theirs.mjpf").read_text() == "theirs"
    assert (folder / "link.mjpf").is_symlink()


def test_each_of_many_tables_has_its_own_folder(tmp_path):
    with serving(tmp_path, "--tables", 2) as server:
        for table in ("a", "b"):
            ann, *_ = server.seat_four(rq.ChooseTable(table))
            assert answer_to(ann, rq.SaveState("game")).filename == "game.mjpf"
    assert sorted(tmp_path.glob("*/*")) == [tmp_path / "a/game.mjpf", tmp_path / "b/game.mjpf"]


def test_a_failed_write_is_an_error_and_keeps_the_earlier_save(tmp_path):
    with serving(tmp_path) as server:
        clients = server.seat_four()
        answer_to(clients[0], rq.SaveState("game"))
        earlier = (tmp_path / "game.mjpf").read_bytes()
        play_discards(clients, 10)
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (len(earlier),) * 2)
        error = answer_to(clients[0], rq.SaveState("game"))
        assert "too large" in error.text
        assert str(tmp_path) not in error.text
        play_hands(clients)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [earlier]


@pytest.mark.parametrize(("free", "written"), [(2**40, MAX_FILES_A_TABLE), (2**20, 0)])
async def test_saves_cannot_fill_the_disk(tmp_path, monkeypatch, free, written):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=free))
    settings = Settings(address=TcpAddress("127.0.0.1", 0), save_dir=tmp_path)
    async with open_server(settings) as server:
        server.open_table(GameSession(new_game(), PEOPLE))
        ann, _ = await join(JoinOptions(address=server.address, name="Ann"), server.connect(""))
        for n in range(MAX_FILES_A_TABLE + 1):
            await ann.send(rq.SaveState(f"save{n}"))
            while not isinstance(last := await ann.receive(), nt.StateSaved | nt.Error):
                pass
            await trio.sleep(0.01)  # to keep within the allowance for requests
        assert ("names at most" if written else "nearly full") in last.text
    assert len(list(tmp_path.glob("save*"))) == written
    assert load_file(server.rescued[0]).people == PEOPLE


def test_a_save_that_crosses_with_a_load_does_not_replace_the_loaded_file(tmp_path):
    with serving(tmp_path) as server:
        ann, *_ = clients = server.seat_four()
        play_discards(clients, 3)
        ann.say(rq.SaveState("earlier"))
        ann.expect(nt.StateSaved)
    earlier = (tmp_path / "earlier.mjpf").read_bytes()
    with serving(tmp_path) as server:
        ann, *_ = server.seat_four()
        ann.say(rq.LoadState("earlier"), rq.SaveState(""))
        assert ann.expect(nt.StateSaved).filename != "earlier.mjpf"
    assert (tmp_path / "earlier.mjpf").read_bytes() == earlier


def test_a_second_signal_does_not_cut_the_stop_short(tmp_path):
    with serving(tmp_path) as server:
        ann, *_ = server.seat_four()
        server.process.send_signal(signal.SIGINT)
        ann.expect(nt.StopPlay)
        assert server.stop(signal.SIGINT) == 0
        assert "--load-game" in server.stdout


def save_as_the_reference_does(game, path):
    save_game(GameSession(game, PEOPLE), path)
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(line for line in lines if not line.startswith(b"#")))


def test_load_state_heeds_no_special_scores(tmp_path):
    save_as_the_reference_does(new_game(), tmp_path / "old.mjs")
    with serving(tmp_path, "--no-special-scores") as server:
        ann = server.join("Ann")
        ann.say(rq.LoadState("old"))
        ann.expect(nt.Game)
        ann.say(rq.SaveState("new.mjpf"))
        ann.expect(nt.StateSaved)
    assert not load_file(tmp_path / "new.mjpf").game.options.bonus_scores


def test_an_mjs_game_between_hands_is_in_progress_and_keeps_its_options(tmp_path):
    game = new_game()
    game.standing = Standing(dealer=1, totals=(-40, 80, -20, -20), hands=1)
    save_as_the_reference_does(game, tmp_path / "old.mjs")
    with serving(tmp_path, "--load-game", "old.mjs", "--option-file", "no-flowers") as server:
        ann, *_ = server.seat_four()
        assert ann.view.options.flowers
        wait_for(lambda: "keeps its own options" in server.stderr)
