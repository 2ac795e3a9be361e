"""Whatever one connection sends, the others are served."""

import random
import signal
import socket
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import psutil
import pytest

from mjserver import mjpf
from tests.records.pictures import corner_marks
from tests.support.servers import PATIENCE, wait_for
from tests.webtable.running import running, upload

ODD_VALUES = [
    *(
        b"",
        b" ",
        b",",
        b";",
        b"\xff\xfe",
        b"\0",
        b"-1",
        b"9" * 5000,
        b"\xc2\xb2",
        b"[",
        b"a" * 70_000,
    ),
    *(b"h2c", b"websocket", b"chunked", b"100-continue", b"bytes=5-1,0-", b"close", b"Upgrade"),
    b"permessage-deflate; client_max_window_bits=x; server_max_window_bits=99",
]
ODD_NAMES = b"""Host Origin Upgrade Connection Content-Length Transfer-Encoding Expect Range
HTTP2-Settings If-Modified-Since If-None-Match Sec-WebSocket-Extensions Sec-WebSocket-Protocol
Sec-WebSocket-Key Sec-WebSocket-Version X-Forwarded-For""".split()
ODD_STARTS = [
    *(b"GET /seat HTTP/1.0", b"GET /seat HTTP/2.0", b"PRI * HTTP/2.0", b"GET * HTTP/1.1"),
    *(b"GET /%00 HTTP/1.1", b"GET /%ff HTTP/1.1", b"GET /" + b"a" * 5000 + b" HTTP/1.1"),
    *(
        b"HEAD / HTTP/1.1",
        b"GET /js HTTP/1.1",
        b"CONNECT a:1 HTTP/1.1",
        b"GET /api/about/ HTTP/1.1",
    ),
]


def head(site, start, **more):
    host = site.host.encode()
    named = [(name.replace("_", "-").encode(), value) for name, value in more.items()]
    return start, [(b"Host", host), (b"Origin", b"http://" + host), *named]


def handshake(site, **more):
    return head(
        site,
        b"GET /seat HTTP/1.1",
        Upgrade=b"websocket",
        Connection=b"Upgrade",
        Sec_WebSocket_Version=b"13",
        Sec_WebSocket_Key=b"A" * 22 + b"==",
        **more,
    )


def written(start, headers):
    return b"\r\n".join([start, *(b": ".join(header) for header in headers), b"", b""])


def connect(site):
    return socket.create_connection(("127.0.0.1", site.port), PATIENCE)


def mutated(site, rng):
    start, headers = rng.choice(
        [
            *[handshake(site)] * 3,
            head(site, b"GET / HTTP/1.1"),
            head(site, b"POST /api/look HTTP/1.1", Content_Length=b"2"),
        ]
    )
    if rng.random() < 0.2:
        start = rng.choice(ODD_STARTS)
    for _ in range(rng.randrange(3)):
        name = rng.choice(ODD_NAMES)
        if rng.random() < 0.6:
            headers = [header for header in headers if header[0] != name]
        headers.append((name, rng.choice(ODD_VALUES)))
    data = bytearray(written(start, headers))
    if rng.random() < 0.2:
        data[rng.randrange(len(data))] = rng.randrange(256)
    return data + rng.choice([b"", b"x", b"{}", b"SM\r\n\r\n", data, rng.randbytes(40)])


def test_a_seat_outlives_any_handshake_and_nothing_is_logged(tmp_path):
    rng = random.Random(13)
    with running(tmp_path) as site:
        ann = site.sit(site.lay())
        ann.offered()
        early_byte = written(*handshake(site)) + b"x"
        for data in [early_byte] * 5 + [mutated(site, rng) for _ in range(800)]:
            with connect(site) as link, suppress(OSError):
                link.sendall(data)
                if rng.random() < 0.7:
                    link.settimeout(0.02)
                    link.recv(1)
                    link.sendall(rng.randbytes(rng.randrange(20)))
        ann.play(ann.offered()[0])


def opened(site, link):
    link.sendall(written(*handshake(site, Sec_WebSocket_Extensions=b"permessage-deflate")))
    answer = link.recv(4096)
    assert answer.startswith(b"HTTP/1.1 101") and b"deflate" not in answer


@pytest.mark.parametrize("first_byte", [b"\x81", b"\x82", b"\xc1"])  # text, binary, compressed
def test_a_message_without_end_loses_its_connection(site, first_byte):
    with connect(site) as link:
        opened(site, link)
        with pytest.raises(ConnectionError):
            link.sendall(first_byte + b"\xff" + (2**40).to_bytes(8) + bytes(4))
            for _ in range(100):
                link.sendall(b" " * 2**20)


def test_a_proxy_can_open_a_websocket_on_a_connection_that_it_has_used(site):
    with closing(HTTPConnection(site.host, timeout=PATIENCE)) as used:
        used.request("GET", "/api/about")
        used.getresponse().read()
        opened(site, used.sock)
        used.sock.sendall(b"\x89\x82" + bytes(4) + b"hi")
        assert used.sock.recv(4) == b"\x8a\x02hi"
        used.sock.sendall(b"\x88\x82" + bytes(4) + (1001).to_bytes(2))
        assert used.sock.makefile("rb").read() == b"\x88\x02" + (1001).to_bytes(2)


def test_a_client_that_reads_nothing_does_not_hold_up_ctrl_c(tmp_path):
    with running(tmp_path) as site, socket.socket() as link:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        link.connect(("127.0.0.1", site.port))
        link.sendall(written(*head(site, b"GET /tiles.svg HTTP/1.1")) * 500)
        link.recv(1, socket.MSG_PEEK)
        for _ in range(50):  # by now its buffers are full
            site.fetch("/tiles.svg")
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(15) == 0


@pytest.mark.parametrize("ending", ["sender goes", "ctrl-c"])
def test_reading_a_slow_picture_stops(tmp_path, ending):
    def readers():
        with suppress(psutil.Error):
            family = psutil.Process(site.process.pid).children(recursive=True)
            return [child for child in family if "qr_reader" in " ".join(child.cmdline())]

    def gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    body = b'{"document": "%s"}' % upload(corner_marks()).encode()
    with running(tmp_path) as site, ExitStack() as links:
        request = head(site, b"POST /api/open HTTP/1.1", Content_Length=b"%d" % len(body))
        links.enter_context(connect(site)).sendall(written(*request) + body)
        (reader,) = wait_for(readers)
        wait_for(lambda: reader.cpu_times().user > 0.7)
        assert site.ask("open", document=upload(mjpf.deal(1).json()))["kind"] == "deal"
        if ending == "ctrl-c":
            site.process.send_signal(signal.SIGINT)
        else:
            links.close()
        wait_for(lambda: gone(reader), 10)  # well within its own time limit
