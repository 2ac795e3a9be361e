"""A real mj-table, and a stand-in for its page that needs no browser."""

import http.client
import json
import queue
import re
import signal
import socket
import subprocess
import tempfile
import threading
import time
from base64 import b64encode
from contextlib import closing, contextmanager, suppress
from urllib.parse import urlsplit

import wsproto
from wsproto import events as ws

from tests.support.needs import command
from tests.support.servers import PATIENCE, started

ROBOT, FRIEND = {"tier": "basic"}, {"tier": None}


class Refused(Exception):
    pass


def upload(content):
    return b64encode(content.encode() if isinstance(content, str) else content).decode()


def changed_board(board, changes):
    seats = [old | new for old, new in zip(board["seats"], changes["seats"], strict=True)]
    return board | changes | {"seats": seats}


def boards_in(frames):
    """Each board that these frames have had a page show."""
    boards = []
    for frame in map(json.loads, frames):
        if changes := frame.get("board_changes"):
            boards.append(changed_board(boards[-1], changes))
        elif frame.get("board"):
            boards.append(frame["board"])
    return boards


@contextmanager
def running(folder, *flags, port=0):
    """`mj-table` on loopback. Anything that it writes to stderr fails the test."""
    argv = [*command("mj-table"), "--no-browser", "--data-dir", folder]
    with running_as([*argv, "--listen", f"127.0.0.1:{port}", *flags], Site) as site:
        yield site


@contextmanager
def running_as(argv, site_of):
    with (
        tempfile.TemporaryFile("w+") as errors,
        started(argv, stdout=subprocess.PIPE, stderr=errors, text=True) as process,
    ):
        line = process.stdout.readline()
        if line.startswith("OK: "):
            site = site_of(process, line.split()[1])
            try:
                yield site
            finally:
                site.stop()
        errors.seek(0)
        written = errors.read()
        if process.returncode == -signal.SIGKILL:  # Python's own tracker then reports its clean-up
            written = re.sub(r"(?m)^.*resource_tracker.*\n", "", written)
        assert not written, written


class Site:
    def __init__(self, process, url):
        self.process, self.url = process, url
        self.host, self.port = urlsplit(url).netloc, urlsplit(url).port
        self.tabs, self.headers = [], {}

    def stop(self):
        self.process.terminate()
        self.process.wait(PATIENCE)
        for tab in self.tabs:
            tab.close()

    def fetch(self, path, body=None, **headers):
        """The status, headers and text of a GET, or with a body of a POST."""
        headers = {"Origin": f"http://{self.host}", **self.headers, **headers}
        with closing(http.client.HTTPConnection(self.host, timeout=PATIENCE)) as connection:
            sent = {name: value for name, value in headers.items() if value is not None}
            connection.request("GET" if body is None else "POST", path, body, sent)
            response = connection.getresponse()
            return response.status, response.headers, response.read().decode()

    def ask(self, what, **fields):
        status, _, text = self.fetch(f"/api/{what}", json.dumps(fields))
        if status == 400:
            raise Refused(text)
        assert status == 200, text
        return json.loads(text)

    def lay(self, document=None, opponents=(ROBOT,) * 3, **setup):
        """Open a table, and return its invitation."""
        source = document and {"document": upload(document)}
        return self.ask("tables", source=source, opponents=opponents, **setup)

    def sit(self, key, name="Ann", watch=False, page="", **habits):
        self.tabs.append(tab := Tab(self, key))
        tab.send_text(
            json.dumps(
                {
                    "key": key,
                    "name": name,
                    "watch": watch,
                    "page": page,
                    "habits": {"pace": 0, **habits},
                }
            )
        )
        return tab


class Tab:
    """It keeps the state as the page does, and every frame."""

    def __init__(self, site, key, origin=None, path="/seat"):
        self.state, self.frames, self.news = {}, [], []
        self.closed = self.accepted = False
        self._key, self._text = key, ""
        self._socket = socket.create_connection(("127.0.0.1", site.port), PATIENCE)
        self._ws = wsproto.WSConnection(wsproto.ConnectionType.CLIENT)
        headers = [(b"origin", (origin or f"http://{site.host}").encode())]
        headers += [(name.encode(), value.encode()) for name, value in site.headers.items()]
        self._socket.sendall(self._ws.send(ws.Request(site.host, path, extra_headers=headers)))
        self._events, self._lock = queue.SimpleQueue(), threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()
        while not (self.accepted or self.closed):
            self._read()

    @property
    def key(self):
        return {**self._key, "token": self.until(lambda state: state.get("token"))}

    def close(self):
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def send_text(self, text):
        self._write(ws.TextMessage(text))

    def send(self, kind, **fields):
        self.send_text(json.dumps({"type": kind, **fields}))

    def until(self, condition):
        """The first true value of `condition(state)`. It may assume what has yet to come."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                if value := condition(self.state):
                    return value
            except (KeyError, TypeError):
                pass
            assert not self.closed and time.monotonic() < deadline, self.state
            self._read()

    def offered(self):
        """The words of the moves that are next put to the player."""
        return self.until(lambda state: [move["word"] for move in state["prompt"]["moves"]])

    def play(self, word):
        assert word in self.offered()
        asked = self.state["prompt"]
        self.send("Play", word=word, stamp=asked["stamp"])
        self.until(lambda state: state["prompt"] != asked)

    def refusal(self, kind, **fields):
        """Why a command is turned down."""
        self.news.clear()
        self.send(kind, **fields)
        return self.until(lambda _: "".join(item.get("refusal", "") for item in self.news))

    def _write(self, event):
        with self._lock:
            self._socket.sendall(self._ws.send(event))

    def _listen(self):
        """Pings are answered whatever the test is doing, as a browser answers them."""
        with suppress(OSError, wsproto.utilities.ProtocolError):
            while data := self._socket.recv(2**20):
                with self._lock:
                    self._ws.receive_data(data)
                    events = [*self._ws.events()]
                for event in events:
                    self._events.put(event)
                for event in events:
                    if isinstance(event, ws.Ping):
                        self._write(event.response())
        self._events.put(ws.CloseConnection(1006))

    def _read(self):
        event = self._events.get(timeout=PATIENCE)
        self.accepted |= isinstance(event, ws.AcceptConnection)
        self.closed |= isinstance(event, ws.CloseConnection | ws.RejectConnection)
        if isinstance(event, ws.TextMessage):
            self._text += event.data
            if event.message_finished:
                self._take(self._text)
                self._text = ""

    def _take(self, frame):
        self.frames.append(frame)
        changes = json.loads(frame)
        self.news += changes.pop("news", [])
        if kept := changes.pop("results_kept", 0):
            changes["results"][:0] = self.state["results"][:kept]
        if kept := changes.pop("moves_kept", 0):
            changes["moves"][:0] = self.state["moves"][-kept:]
        if board := changes.pop("board_changes", None):
            changes["board"] = changed_board(self.state["board"], board)
        self.state |= changes
