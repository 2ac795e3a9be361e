"""A bad network between a browser and mj-table, on loopback."""

import socket
import threading
import time
from contextlib import contextmanager, suppress


class Network:
    """A TCP proxy. While it is down nothing arrives, not even a close, as when packets are lost."""

    def __init__(self, listener, target):
        self.port = listener.getsockname()[1]
        self.url, self.host = f"http://127.0.0.1:{self.port}/", f"127.0.0.1:{self.port}"
        self.delay = 0.0
        """Seconds, for each piece of data in each direction."""
        self._up = {"to server": threading.Event(), "to page": threading.Event()}
        self._listener, self._target, self._sockets = listener, target, []
        self._cuts = 0
        self.restore()

    def drop(self, only=None):
        for way in [only] if only else self._up:
            self._up[way].clear()

    def restore(self, *, lose=False):
        """What was held up now arrives, as TCP would have it, unless the connections are lost."""
        self._cuts += lose
        for up in self._up.values():
            up.set()

    def accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.socket()
                self._sockets += [near, far]
                if far.connect_ex(("127.0.0.1", self._target)):
                    near.close()
                    continue
                for args in ((near, far, "to server"), (far, near, "to page")):
                    threading.Thread(target=self._carry, args=args, daemon=True).start()

    def close(self):
        self.restore(lose=True)
        for each in [self._listener, *self._sockets]:
            _shut(each)
            each.close()

    def _carry(self, source, sink, way):
        cuts = self._cuts
        with suppress(OSError):
            while data := source.recv(2**16):
                time.sleep(self.delay)
                self._up[way].wait()
                if cuts != self._cuts:
                    break
                sink.sendall(data)
        self._up[way].wait()
        _shut(sink)


def _shut(link):
    with suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)


@contextmanager
def bad_network(port):
    network = Network(socket.create_server(("127.0.0.1", 0)), port)
    threading.Thread(target=network.accept, daemon=True).start()
    try:
        yield network
    finally:
        network.close()
