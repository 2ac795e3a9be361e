"""Real server processes, and clients on real sockets."""

import os
import select
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from protocol import notices as nt
from protocol import requests as rq
from protocol.address import UnixAddress, parse_address
from protocol.codec import VERSION, encode
from robots.session import RobotSession
from robots.tiers import strategy_for
from tests.support.in_memory import NAMES, Inbox
from tests.support.needs import command

PATIENCE = 60.0


def wait_for(condition, seconds=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return value


@contextmanager
def started(argv, **options):
    """A process that is gone, with its group, when the block ends."""
    with subprocess.Popen([*map(str, argv)], process_group=0, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


class Server:
    def __init__(self, process, folder, logs):
        self.process, self.folder, self._logs = process, folder, logs
        self.clients = []
        wait_for(lambda: "\n" in self.stdout or process.poll() is not None)
        assert self.stdout.startswith("OK: "), self.stdout + self.stderr
        self.address = self.stdout.splitlines()[0].removeprefix("OK: ")

    @property
    def stdout(self):
        return (self._logs / "out").read_text("utf-8", "replace")

    @property
    def stderr(self):
        return (self._logs / "err").read_text("utf-8", "replace")

    def connect(self):
        self.clients.append(Client(self.address))
        return self.clients[-1]

    def join(self, name, player_id=0, *before):
        client = self.connect()
        client.say(*before, rq.Connect(VERSION, player_id, name))
        client.expect(nt.ConnectReply)
        return client

    def seat_four(self, *before):
        clients = [self.join(name, 0, *before) for name in NAMES]
        for client in clients:
            client.expect(nt.StartPlay)
        return clients

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def wait(self):
        return self.process.wait(PATIENCE * 3)


@contextmanager
def serving(folder, *flags, program=None, env=None):
    """`mj-server` working in `folder`, on a free port of loopback unless the flags say where."""
    argv = [*(program or command("mj-server")), "--server", "127.0.0.1:0", *flags]
    with tempfile.TemporaryDirectory() as logs:
        logs = Path(logs)
        with (
            (logs / "out").open("wb") as out,
            (logs / "err").open("wb") as err,
            started(
                argv, cwd=folder, stdout=out, stderr=err, env=os.environ | (env or {})
            ) as process,
        ):
            server = Server(process, folder, logs)
            try:
                yield server
            except BaseException:
                print(server.stderr[-5000:])
                raise
            finally:
                for client in server.clients:
                    client.close()


def run_server(folder, *flags, **options):
    """Run `mj-server` to its end."""
    argv = [*command("mj-server"), "--server", "127.0.0.1:0", *map(str, flags)]
    return subprocess.run(
        argv, cwd=folder, capture_output=True, encoding="utf-8", timeout=PATIENCE * 5, **options
    )


def dial(address):
    address = parse_address(address)
    if isinstance(address, UnixAddress):
        link = socket.socket(socket.AF_UNIX)
        link.connect(address.path)
    else:
        link = socket.create_connection((address.host, address.port))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    link.settimeout(PATIENCE)
    return link


class Client(Inbox):
    """A client that does what a test says, and can also play by itself."""

    def __init__(self, address):
        super().__init__()
        self.socket = dial(address)
        self.gone = False
        self._robot_session = RobotSession(strategy_for("basic", 1))
        self._expected = 0

    def fileno(self):
        return self.socket.fileno()

    def close(self):
        self.gone = True
        self.socket.close()

    def say(self, *messages):
        self.socket.sendall(b"".join(m if isinstance(m, bytes) else encode(m) for m in messages))

    def read(self):
        try:
            data = self.socket.recv(65536)
        except ConnectionError:
            data = b""
        self.gone = not data
        for notice in self.take(data):
            self._robot_session.hear(notice)

    def expect(self, kind):
        """The next notice of this kind, after the one last expected."""
        while True:
            for index in range(self._expected, len(self.heard)):
                self._expected = index + 1
                if isinstance(self.heard[index], kind):
                    return self.heard[index]
            assert not self.gone, f"closed before any {kind}: {self.heard[-3:]}"
            self.read()

    def read_to_end(self):
        while not self.gone:
            self.read()

    def act(self):
        if not self.gone and (requests := self._robot_session.requests()):
            with suppress(ConnectionError):
                self.say(*requests)


def play(clients, until):
    """Let the clients play until something holds."""
    deadline = time.monotonic() + PATIENCE * 2
    while not until():
        assert time.monotonic() < deadline, [client.heard[-2:] for client in clients]
        for client in clients:
            client.act()
        here = [client for client in clients if not client.gone]
        assert here, "every client has been closed"
        for client in select.select(here, [], [], 0.05)[0]:
            client.read()


def play_discards(clients, count):
    target = len(clients[0].all(nt.PlayerDiscards)) + count
    play(clients, lambda: len(clients[0].all(nt.PlayerDiscards)) >= target)


def play_hands(clients, count=1):
    target = clients[0].view.standing.hands + count
    play(clients, lambda: clients[0].view.standing.hands >= target or clients[0].view.over)
