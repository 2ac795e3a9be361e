"""The manual's nginx set-up, with a real nginx."""

import re
import socket
import subprocess
from contextlib import contextmanager

from mjserver import mjpf
from tests.support import needs
from tests.support.servers import started, wait_for
from tests.webtable.running import running

NAME = "bücher.localhost"  # browsers take any such name for loopback
IN_ASCII = "xn--bcher-kva.localhost"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, port, site, changes):
    program = needs.program("nginx")
    certificate = needs.module("trustme").CA().issue_cert(IN_ASCII)
    certificate.private_key_and_cert_chain_pem.write_to_path(folder / "club.pem")
    manual = (needs.ROOT / "docs" / "table.md").read_text("utf-8")
    server = re.search(r"(?s)```nginx\n(.*?)```", manual)[1]
    for old, new in {
        "listen 8443": f"listen 127.0.0.1:{port}",
        "club.example.org": IN_ASCII,
        "club.key": "club.pem",
        "/etc/ssl": str(folder),
        "127.0.0.1:8144": site.host,
        **changes,
    }.items():
        assert old in server
        server = server.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder / kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}"
        f"http {{ access_log off; {paths} {server} }}"
    )
    argv = [program, "-e", "stderr", "-c", folder / "nginx.conf"]
    with started(argv, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: listens(port) or process.poll() is not None)
        yield


def test_a_game_is_played_through_nginx_on_a_port_of_its_own(visit, tmp_path):
    port = free_port()
    with running(tmp_path / "data", "--allow-host", f"{NAME}:{port}") as site:
        for changes in ({}, {"$http_host": "$host"}):  # as written, and with no port in Host
            with nginx(tmp_path, port, site, changes):
                ann = visit(f"https://{IN_ASCII}:{port}/")
                ann.open(mjpf.deal(5).json() + " " * 2**21).press("Play")  # past nginx's limit
                assert len(ann.hand()) == 14
                ann.answer(ann.page.locator(".hand button").last.click)
                ann.page.keyboard.press("i")
                link = ann.page.get_by_label("Invitation link", exact=True).input_value()
                assert link.startswith(f"https://{IN_ASCII}:{port}/#")
                ann.expects_the_server_to_stop()
                ann.page.close()
