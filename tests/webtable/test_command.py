"""The command line, and playing on another server."""

import re
import signal
import subprocess
from contextlib import ExitStack
from ipaddress import ip_address
from urllib.parse import parse_qsl, urlsplit

import pytest

from protocol import notices as nt
from protocol.address import TcpAddress
from tests.support import needs
from tests.support.needs import ROOT, command
from tests.support.servers import PATIENCE, serving, started, wait_for
from tests.webtable.running import running
from webtable.serving import page_url


def failure(folder, *flags):
    argv = [*command("mj-table"), "--no-browser", "--data-dir", folder, "--listen", ":0", *flags]
    done = subprocess.run(argv, capture_output=True, text=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Traceback" not in done.stderr
    return done.stderr


def key_of(site):
    return dict(parse_qsl(urlsplit(site.url).fragment))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--listen", "a-socket"], "takes HOST:PORT"),
        (["--listen", ":99999"], "port"),
        (["--allow-host", "https://club.example/"], "is not NAME or NAME:PORT"),
        (["--allow-host", "club.example:x"], "is not NAME or NAME:PORT"),
        (["--name", "Ann"], "--name needs --server"),
        (["--tls-ca", "ca"], "--tls-ca needs --server"),
        (["--server", "a", "--clients", "b"], "cannot go with --server"),
        (["--data-dir", "/dev/null/data"], "Not a directory"),
    ],
)
def test_bad_flags_name_their_cause(tmp_path, flags, cause):
    assert cause in failure(tmp_path, *flags)


def test_a_second_table_is_told_what_is_in_use(tmp_path):
    with running(tmp_path / "one") as site:
        assert "already in use" in failure(tmp_path / "two", "--listen", site.host)
        assert "another server is using" in failure(tmp_path / "one")


def test_ctrl_c_stops_it_cleanly_during_a_game(tmp_path):
    with running(tmp_path) as site:
        site.sit(site.lay(), hints=True).until(lambda state: state["advice"])
        site.process.send_signal(signal.SIGINT)
        assert site.process.wait(PATIENCE) == 0


def test_it_opens_the_browser_at_the_address_that_it_prints(tmp_path, monkeypatch):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "$1" > "$0.tmp" && mv "$0.tmp" "$0.url"\n')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    argv = [*command("mj-table"), "--data-dir", tmp_path, "--listen", "127.0.0.1:0"]
    with started(argv, stdout=subprocess.PIPE, text=True) as process:
        wait_for((tmp_path / "browser.url").exists)
        assert process.stdout.readline() == f"OK: {(tmp_path / 'browser.url').read_text()}"


def test_on_another_server_the_seat_outlives_mj_table(tmp_path):
    with serving(tmp_path, "--robots", "3", "--tier", "basic") as server:
        flags = ["--server", server.address, "--name", "Ann"]
        with running(tmp_path, *flags) as site:
            stranger = site.sit({"game": "server"})
            assert "printed" in stranger.until(lambda state: state["ended"])
            assert site.fetch("/api/tables", "{}")[0] == 405
            ann = site.sit(key_of(site))
            offered, key = ann.offered(), ann.key
            assert "own server" in ann.refusal("Press", button="take_back")
        with running(tmp_path, *flags) as site:
            assert site.sit(key).offered() == offered


def test_a_page_keeps_trying_while_the_other_server_is_restarted(tmp_path):
    store = ["--robots", "3", "--tier", "basic", "--store", tmp_path / "club.sqlite"]
    with ExitStack() as opened:
        server = opened.enter_context(serving(tmp_path, *store))
        site = opened.enter_context(running(tmp_path, "--server", server.address, "--name", "Ann"))
        ann = site.sit(key_of(site))
        offered = ann.offered()
        server.stop()
        ann.until(lambda _: ann.closed)
        retry = site.sit(key_of(site))
        retry.until(lambda _: retry.closed)
        assert "ended" not in ann.state | retry.state
        opened.enter_context(serving(tmp_path, *store, "--server", server.address))
        assert site.sit(key_of(site)).offered() == offered


def test_a_server_that_is_missing_or_wants_a_password_is_reported_on_the_page(tmp_path):
    def ending(*flags):
        with running(tmp_path, *flags) as site:
            state = site.sit(key_of(site)).until(lambda state: state)
            return state.get("ended")

    assert "Cannot connect" in ending("--server", tmp_path / "nobody")
    with serving(tmp_path, "--auth-basic", "1:secret") as server:
        flags = ["--server", server.address, "--id", "1", "--password", "wrong"]
        assert ending(*flags) == "Wrong password"


def test_tls_a_password_file_and_a_named_table(tmp_path):
    authority = needs.module("trustme").CA()
    authority.cert_pem.write_to_path(tmp_path / "ca")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(tmp_path / "key")
    (tmp_path / "password").write_text("secret\n")
    club = ["--tables", "2", "--tls-cert", "key", "--auth-basic", "1:secret"]
    with serving(tmp_path, *club) as server:
        flags = ["--server", server.address, "--tls-ca", tmp_path / "ca", "--id", "1"]
        flags += ["--password-file", tmp_path / "password", "--table"]
        with running(tmp_path, *flags, "den") as site:
            den = site.sit(key_of(site)).key
        with running(tmp_path, *flags, "no such name") as site:
            assert "table's name" in site.sit(key_of(site)).until(lambda state: state["ended"])
            assert key_of(site)["game"] != den["game"]  # so the page keeps their tokens apart


def test_the_manual_has_every_flag():
    shown = subprocess.run([*command("mj-table"), "--help"], capture_output=True, text=True).stdout
    manual = (ROOT / "docs" / "table.md").read_text("utf-8")
    flags = set(re.findall(r"--[a-z-]+", shown)) - {"--help", "--version"}
    assert flags == set(re.findall(r"`(--[a-z-]+)", manual))


def test_listening_everywhere_keeps_the_address_under_which_a_browser_has_its_games():
    for host in ("127.0.0.1", "0.0.0.0"):
        assert page_url(TcpAddress(host, 8144), ip_address(host)) == "http://127.0.0.1:8144/"


def test_scripts_are_served_as_such_whatever_the_system_calls_them(tmp_path, monkeypatch):
    wrong = "import mimetypes; mimetypes.add_type('text/plain', '.js')"
    (tmp_path / "sitecustomize.py").write_text(wrong)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with running(tmp_path / "data") as site:
        assert site.fetch("/js/main.js")[1]["Content-Type"].startswith("text/javascript")


def test_on_another_server_a_private_line_is_shown_only_if_it_was_delivered(tmp_path):
    with serving(tmp_path) as server, running(tmp_path, "--server", server.address) as site:
        bo = server.join("Bo")
        ann = site.sit(key_of(site))
        assert ann.key
        assert ann.refusal("Chat", text="lost", to=4)
        ann.send("Chat", text="found", to=1)
        said = ann.until(lambda state: [line["text"] for line in state["talk"] if line["own"]])
        assert said == ["found"]
        while bo.expect(nt.Message).text != "found":
            pass
