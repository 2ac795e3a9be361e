"""An entrant that is another program: its process, and its connection to the arena."""

import shutil
import socket
import subprocess
import time
from contextlib import suppress

from mjserver.system import acknowledge_at_once, child_process_options, command_words, kill_child
from protocol.codec import ProtocolError
from protocol.framing import MAX_REQUEST_BYTES, Framer
from robots.strategy import StrategyError

PREFIX = "cmd:"
START_SECONDS = 30.0
_EXIT_SECONDS = 1.0
_POLL_SECONDS = 0.1
_HOST = "127.0.0.1"
_STDERR = 2


def is_program(name: str) -> bool:
    return name.startswith(PREFIX)


def command_of(name: str, port: int = 0) -> list[str]:
    """The words that start a program and send it to this port. Raises `StrategyError`."""
    try:
        words = command_words(name.removeprefix(PREFIX))
    except ValueError as error:
        raise StrategyError(f"{name} is not a command: {error}") from None
    if not words:
        raise StrategyError(f"a command must follow {PREFIX}, with quotes round the whole")
    if not (path := shutil.which(words[0])):
        raise StrategyError(f"there is no program called {words[0]}")
    if "{port}" not in name:
        words += ["--server", "{host}:{port}"]
    return [path, *(w.replace("{host}", _HOST).replace("{port}", str(port)) for w in words[1:])]


class Program:
    """Every method but `stop` may raise `StrategyError`."""

    def __init__(self, name: str, move_seconds: float) -> None:
        self.name, self.move_seconds = name, move_seconds
        self.start_seconds = max(START_SECONDS, move_seconds)
        self.move_times: list[float] = []
        """The seconds for which each of its moves was awaited."""
        self._process: subprocess.Popen[bytes] | None = None
        self._connection: socket.socket | None = None
        self._framer = Framer(MAX_REQUEST_BYTES)

    def start(self) -> None:
        """Run it, and wait until it has connected."""
        with socket.create_server((_HOST, 0)) as listener:
            try:
                self._process = subprocess.Popen(
                    command_of(self.name, listener.getsockname()[1]),
                    stdin=subprocess.DEVNULL,
                    stdout=_STDERR,
                    **child_process_options(),
                )
            except OSError as error:
                raise StrategyError(f"{self.name} cannot be started: {error.strerror}") from None
            listener.settimeout(_POLL_SECONDS)
            deadline = time.monotonic() + self.start_seconds
            while self._connection is None:
                status = self._process.poll()
                try:
                    self._connection = listener.accept()[0]
                except TimeoutError:
                    self._check_starting(status, deadline)
        self._connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._connection.settimeout(self.move_seconds)
        self._framer = Framer(MAX_REQUEST_BYTES)

    def fileno(self) -> int:
        assert self._connection
        return self._connection.fileno()

    def send(self, data: bytes) -> None:
        assert self._connection
        try:
            self._connection.sendall(data)
        except TimeoutError:
            raise StrategyError(f"{self.name} has stopped reading") from None
        except OSError:
            raise self._gone() from None

    def receive(self) -> list[bytes]:
        """The messages that have come. Call it when its connection is readable."""
        assert self._connection
        try:
            if data := self._connection.recv(65536):
                acknowledge_at_once(self._connection)
                return self._framer.feed(data)
        except ProtocolError as error:
            raise StrategyError(f"{self.name} broke the protocol: {error}") from None
        except OSError:
            pass
        raise self._gone()

    def stop(self, farewell: bytes) -> None:
        """It has a moment to end by itself."""
        if self._connection:
            with suppress(OSError):
                self._connection.setblocking(False)
                self._connection.send(farewell)
                self._connection.shutdown(socket.SHUT_WR)
        if self._process:
            if self._status() is None:
                kill_child(self._process)
                self._status()
            self._process = None
        if self._connection:
            self._connection.close()
            self._connection = None

    def _check_starting(self, status: int | None, deadline: float) -> None:
        if status is not None:
            raise StrategyError(f"{self.name} ended with status {status} before it connected")
        if time.monotonic() > deadline:
            raise StrategyError(f"{self.name} did not connect within {self.start_seconds:g} s")

    def _status(self) -> int | None:
        assert self._process
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(_EXIT_SECONDS)
        return None

    def _gone(self) -> StrategyError:
        status = self._status()
        how = "closed its connection" if status is None else f"ended with status {status}"
        return StrategyError(f"{self.name} {how}")
