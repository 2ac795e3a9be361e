"""Whatever one client does, the others play on."""

import random
import select
import sys
import threading
from contextlib import contextmanager, suppress

import psutil
import pytest

from mjserver.records.files import load_file
from protocol import notices as nt
from protocol import requests as rq
from protocol.framing import MAX_REQUEST_BYTES
from tests.support.in_memory import NAMES
from tests.support.servers import PATIENCE, dial, play, play_discards, play_hands, serving, wait_for


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("club"), "--tables", 50, "--timeout", 1, "--seed", 4
    ) as server:
        yield server
        assert server.stop() == 0
        assert "Traceback" not in server.stderr


@pytest.fixture
def four(club, request):
    return club.seat_four(rq.ChooseTable(f"t{abs(hash(request.node.name))}"))


@contextmanager
def flooding(links, data):
    """Send `data` again and again, on the next of the sockets whenever the server hangs up.

    The flood has begun when the block starts, and the test fails unless it lasts to the end.
    """
    begun, done = threading.Event(), threading.Event()

    def flood():
        for link in links:
            with link, suppress(ConnectionError):
                for _ in range(10_000_000):
                    readable, writable, _ = select.select([link], [link], [], 0.05)
                    if done.is_set():
                        return
                    if readable and not link.recv(1 << 20):
                        break
                    if writable:
                        link.sendall(data)
                        begun.set()

    thread = threading.Thread(target=flood)
    thread.start()
    try:
        assert begun.wait(PATIENCE)
        yield
        assert thread.is_alive(), "the flood ended before the play did"
    finally:
        done.set()
        thread.join()


def test_half_a_line_holds_nobody_up(club, four):
    club.connect().say(b"Connect 11")
    ann, bo, cy, di = four
    play(four, lambda: di.view.view and not di.view.pause and di.all(nt.PlayerDiscards))
    di.say(b"SendMessage 0 hel")
    play([ann, bo, cy], lambda: len(ann.all(nt.PlayerDiscards)) >= 2)
    di.say(b"lo\n")
    assert ann.expect(nt.Message).text == "hello"
    play_hands(four)


@pytest.mark.parametrize("data", [b"Nonsense\n" * 400, b"\n" * 4000, b"# mjserver tables\n" * 100])
def test_a_flood_from_a_stranger_holds_nobody_up(club, four, data):
    with flooding((dial(club.address) for _ in range(10_000)), data):
        play_hands(four)


def test_a_flood_from_a_player_holds_nobody_up(club, four):
    ann, *_ = club.seat_four(rq.ChooseTable("flooded"))
    with flooding([ann.socket], b"ListGameOptions 0\nSendMessage 0 spam\nReady\n" * 50):
        play_hands(four)


def test_a_client_that_stops_reading_is_dropped_and_can_come_back(tmp_path):
    with serving(tmp_path, "--server", tmp_path / "s", "--tables", 1) as server:
        ann, bo, cy, di = server.seat_four()
        for _ in range(50):  # each spectator has its own allowance, and each return a new one
            for client, n in ((ann, 1), (bo, 2), (cy, 3)):
                client.close()
                wait_for(lambda: server.stderr.count("left") > server.stderr.count("came") - 4)
                client.__init__(server.address)
                client.say(
                    rq.Connect(1111, n, NAMES[n - 1]),
                    *[rq.SendMessage(4, "x" * 1000)] * 150,
                    b"Nonsense\n",
                )
                client.expect(nt.Error)
            if "stopped reading" in server.stderr:
                break
        assert "stopped reading" in server.stderr
        di.read_to_end()
        play_hands([ann, bo, cy, server.join("Di", 4)])


def test_a_line_over_the_limit_ends_that_connection_with_the_reason(club, four):
    ann, *rest = four
    table = ann.last(nt.Joined).table
    ann.say(b"SendMessage 0 " + b"x" * MAX_REQUEST_BYTES * 5)
    assert str(MAX_REQUEST_BYTES) in ann.expect(nt.Error).text
    ann.read_to_end()
    play_hands([club.join(f"Ann@{table}"), *rest])


def test_a_web_browser_is_turned_away(club):
    browser = club.connect()
    browser.say(b"POST / HTTP/1.1\r\nHost: x\r\n\r\nConnect 1111 0 Mallory\r\n")
    browser.read_to_end()
    assert [reply.id for reply in browser.all(nt.ConnectReply)] == [0]


def test_blank_lines_and_bytes_that_are_not_utf8_do_no_harm(four):
    ann, bo, *_ = four
    ann.say(b"\n\r\n   \n", b"SendMessage 0 caf\xe9\0!\n", b"\xff\xfe\n")
    assert bo.expect(nt.Message).text == "caf\ufffd\ufffd!"
    assert "Protocol error" in ann.expect(nt.Error).text
    play_discards(four, 3)


def test_random_bytes_do_no_harm(club, four):
    rng = random.Random(1)
    for _ in range(50):
        client = club.connect()
        with suppress(OSError):
            client.say(rng.randbytes(rng.randrange(10_000)))
        client.close()
    play_discards(four, 3)


def test_a_server_that_runs_out_of_descriptors_still_seats_players(tmp_path):
    with serving(tmp_path) as server:
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE, (40, 40))
        for _ in range(80):
            server.connect()
        play_discards(server.seat_four(), 3)


BREAKING = """
from mjserver.cli.server import main
from mjserver.table.chat import Chat

def say(*args):
    raise ZeroDivisionError

Chat.say = say
main()
"""


def test_an_exception_at_one_table_saves_its_game_and_spares_the_others(tmp_path):
    with serving(tmp_path, "--tables", 2, program=[sys.executable, "-c", BREAKING]) as server:
        broken, sound = (server.seat_four(rq.ChooseTable(name)) for name in ("broken", "sound"))
        play_discards(broken, 5)
        broken[0].say(rq.SendMessage(0, "boom"))
        broken[1].read_to_end()
        assert "fault" in broken[1].last(nt.StopPlay).text
        play_hands(sound)
        (save,) = wait_for(lambda: list(tmp_path.glob("broken/*.mjpf")))
        assert "ZeroDivisionError" in server.stderr
    assert load_file(save).game.hand.position.serial == broken[1].view.view.serial


def test_robots_come_back_when_their_processes_are_killed(tmp_path):
    with serving(tmp_path, "--robots", 3, "--tier", "basic") as server:
        ann = server.join("Ann")
        play_discards([ann], 5)
        for robot in psutil.Process(server.process.pid).children():
            robot.kill()
        play_hands([ann], 2)
        assert ann.all(nt.StopPlay)


def test_a_real_robot_stands_in_and_gives_the_seat_back(tmp_path):
    with serving(tmp_path, "--stand-in", 2, "--tier", "basic") as server:
        *others, di = clients = server.seat_four()
        play_discards(clients, 5)
        di.close()
        play_hands(others)
        assert 4 in others[0].view.stood_in_for
        clients = [*others, server.join("Di")]
        play(clients, lambda: 4 not in others[0].view.stood_in_for)
        play_hands(clients)


IMPATIENT = """
from mjserver.cli.server import main
from mjserver.serving import robot_pool

robot_pool.FROZEN_SECONDS = 3
main()
"""


def test_a_robot_process_that_freezes_is_replaced(tmp_path):
    program = [sys.executable, "-c", IMPATIENT]
    with serving(tmp_path, "--robots", 1, "--tier", "basic", program=program) as server:
        people = [server.join(name) for name in ("Ann", "Bo", "Cy")]
        play_discards(people, 5)
        (robot,) = psutil.Process(server.process.pid).children()
        robot.suspend()
        play_hands(people, 2)
        assert "has frozen" in server.stderr
        assert not robot.is_running()
