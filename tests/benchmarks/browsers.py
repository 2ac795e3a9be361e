"""Many pages at tables, as a server sees them. They offer to compress, and answer pings."""

import heapq
import json
import math
import random
import selectors
import socket
import time
from itertools import count

import wsproto
from wsproto import events as ws
from wsproto.extensions import PerMessageDeflate


class Table:
    def __init__(self):
        self.due, self.discarded_at = math.inf, 0.0
        self.yet_to_see = set()


class Page:
    """It passes, and discards the last tile on offer when the table's time has come."""

    def __init__(self, browsers, table, visitor, game):
        self._browsers, self.table, self._game = browsers, table, game
        self.socket = socket.create_connection(("127.0.0.1", visitor.port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._ws, self._text = wsproto.WSConnection(wsproto.ConnectionType.CLIENT), ""
        headers = {"Origin": f"http://{visitor.host}", **visitor.headers}
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        self._write(ws.Request(visitor.host, "/seat", [PerMessageDeflate()], pairs))
        self._prompt = None

    @property
    def is_seated(self):
        return self._prompt is not None

    def read(self):
        data = self.socket.recv(2**16)
        assert data, "the server closed a connection"
        self._ws.receive_data(data)
        for event in self._ws.events():
            if isinstance(event, ws.AcceptConnection):
                self._send(key={"game": self._game}, habits={"pace": 0})
            elif isinstance(event, ws.Ping):
                self._write(event.response())
            elif isinstance(event, ws.TextMessage):
                self._text += event.data
                if event.message_finished:
                    text, self._text = self._text, ""
                    self._take(json.loads(text))

    def discard(self, prompt):
        if prompt is self._prompt:
            table = self.table
            table.discarded_at, table.yet_to_see = time.perf_counter(), {*table.pages}
            table.due = max(table.due + self._browsers.period, table.discarded_at)
            word = [move for move in prompt["moves"] if move["kind"] == "discard"][-1]["word"]
            self._send(type="Play", word=word, stamp=prompt["stamp"])

    def _take(self, changes):
        assert "ended" not in changes, changes
        table = self.table
        board = changes.get("board") or changes.get("board_changes") or {}
        if self in table.yet_to_see and board.get("phase") == "claims":
            table.yet_to_see.remove(self)
            self._browsers.delays.append(time.perf_counter() - table.discarded_at)
        if changes.get("table", {}).get("must_ready"):
            self._send(type="Press", button="ready")
        if prompt := changes.get("prompt"):
            self._prompt, moves = prompt, prompt["moves"]
            if any(move["kind"] == "discard" for move in moves):
                self._browsers.at(table.due, self, prompt)
            elif moves:
                self._send(type="Play", word=moves[-1]["word"], stamp=prompt["stamp"])

    def _send(self, **message):
        self._write(ws.TextMessage(json.dumps(message)))

    def _write(self, event):
        try:
            self.socket.sendall(self._ws.send(event))
        except BrokenPipeError:  # at which click would exit without a word
            raise AssertionError("the server closed a connection") from None


class Browsers:
    def __init__(self, period):
        self.period, self.delays = period, []
        self._selector, self._pages, self._tables = selectors.DefaultSelector(), [], []
        self._timers, self._numbers, self._chance = [], count(), random.Random(1)

    def seat(self, game, visitors):
        """A few tables are seated at a time."""
        table = Table()
        table.pages = [Page(self, table, visitor, game) for visitor in visitors]
        for page in table.pages:
            self._selector.register(page.socket, selectors.EVENT_READ, page)
        self._pages += table.pages
        self._tables.append(table)
        while not all(page.is_seated for table in self._tables[-8:-4] for page in table.pages):
            self.play(0.002)

    def begin(self):
        """The tables' discards are spread over one period."""
        while not all(page.is_seated for page in self._pages):
            self.play(0.1)
        now, waiting, self._timers = time.perf_counter(), self._timers, []
        for table in self._tables:
            table.due = now + self._chance.random() * self.period
        for _, _, page, prompt in waiting:
            self.at(page.table.due, page, prompt)

    def at(self, due, page, prompt):
        heapq.heappush(self._timers, (due, next(self._numbers), page, prompt))

    def play(self, seconds):
        """For each discard and each of its table's pages, the time until the page had it."""
        self.delays, end, timers = [], time.perf_counter() + seconds, self._timers
        while (now := time.perf_counter()) < end:
            while timers and timers[0][0] <= now:
                _, _, page, prompt = heapq.heappop(timers)
                page.discard(prompt)
            for key, _ in self._selector.select(min(timers[0][0] if timers else end, end) - now):
                key.data.read()
        return self.delays

    def close(self):
        for page in self._pages:
            page.socket.close()
