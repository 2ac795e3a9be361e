"""The command line, with the server running and without it."""

import csv
import io
import json
import ssl
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPSConnection

import pytest
import wsproto
from wsproto import events as ws

from protocol.address import parse_address
from tests.club.running import mj_club, play_a_round, running_club, secret_of
from tests.support import needs
from tests.support.servers import PATIENCE, dial
from tests.webtable.running import Refused
from webtable.spreadsheet import as_text

FORMULA = '=HYPERLINK("x"),梅'


def output(folder, *words):
    done = mj_club(folder, *words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_club_is_managed_exported_and_backed_up_while_it_runs(tmp_path):
    folder, copy = tmp_path / "club", tmp_path / "new" / "friday.bak"
    copy.parent.mkdir()
    first = mj_club(folder, "members", "add", "Early")
    assert first.returncode == 0 and f"started a new club in {folder}" in first.stderr
    early = first.stdout
    with running_club(folder) as site:
        olga = site.organiser
        link = output(folder, "members", "add", FORMULA)
        assert link.startswith(f"{site.url}#join=")
        players = [
            olga,
            *(site.visitor().sign_in(each) for each in (early, link)),
            site.member("Di"),
        ]
        totals = play_a_round(site, players, "+Spring", hands=2)

        lobby = players[1].lobby_socket()
        lobby.until(lambda state: state["club"]["member"])
        output(folder, "members", "remove", "EARLY")
        lobby.until(lambda state: state["club"]["member"] is None)
        assert output(folder, "members", "list").splitlines() == [
            *("1002\tOlga\torganiser", f"1003\t{FORMULA}", "1004\tDi")
        ]
        taken = mj_club(folder, "members", "add", "di")
        assert (taken.returncode, taken.stderr) == (
            1,
            "Error: There is already a member called di\n",
        )

        for what in ("members", "games", "hands", "standings"):
            text = olga.fetch(f"/api/club/export/{what}.csv")[2]
            assert text.startswith("\ufeff")
            rows = [*csv.DictReader(io.StringIO(text[1:]))]
            assert f"'{FORMULA}" in [row["name"] for row in rows]
            assert not [row for row in rows if row.get("competition", "").startswith("+")]
        assert output(folder, "export", "standings").splitlines() == text[1:].splitlines()
        hands = json.loads(output(folder, "export", "hands", "--json"))
        assert len(hands) == 8 and FORMULA in [row["name"] for row in hands]
        assert {m: sum(r["change"] for r in hands if r["member"] == m) for m in totals} == totals

        output(folder, "backup", copy)
        before = [olga.club("season", id=1), olga.club("ratings", rules="classical")]
        secrets = [secret_of(link), olga.password, olga.headers["Cookie"].partition("=")[2]]
        assert not [secret for secret in secrets if secret.encode() in copy.read_bytes()]
    with running_club(copy.parent) as site:
        olga = site.visitor(olga)
        assert [olga.club("season", id=1), olga.club("ratings", rules="classical")] == before
        assert olga.ask("replay", key={"game": olga.club("games")["games"][0]["game"]})["result"]
        for _ in range(6):
            started = time.monotonic()
            with pytest.raises(Refused, match="has been used"):
                site.visitor().sign_in(link)
        assert time.monotonic() - started > 0.5  # the sixth guess waits for its turn
        site.process.terminate()
        assert site.process.stdout.read() == ""  # there is an organiser, and so no link


@pytest.mark.parametrize("name", ["=1+1", "+44", "-x", "@a", "007", "TRUE", "a;=1"])
def test_a_name_that_a_spreadsheet_would_compute_is_marked_as_text(name):
    assert (as_text(name), as_text("Zoë O'Neil")) == (f"'{name}", "Zoë O'Neil")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("members list", "no club in"),
        ("backup copy", "no club in"),
        ("serve --url club.example", "--url"),
        ("serve --tls-cert missing.pem", "PEM"),
    ],
)
def test_a_mistake_is_explained(tmp_path, words, cause):
    done = mj_club(tmp_path, *words.split())
    assert done.returncode == 1 and cause in done.stderr and "Traceback" not in done.stderr
    assert not [*tmp_path.iterdir()]


def test_tls_covers_the_page_and_the_protocol(tmp_path):
    authority, path = needs.module("trustme").CA(), tmp_path / "both.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(path)
    authority.configure_trust(trust := ssl.create_default_context())
    with (
        running_club(tmp_path / "club", "--tls-cert", path) as site,
        closing(HTTPSConnection(site.host, timeout=PATIENCE, context=trust)) as page,
    ):
        assert site.url.startswith("https://") and site.first_link.startswith(site.url)
        body = json.dumps({"secret": secret_of(site.first_link), "name": "Olga"})
        page.request("POST", "/api/club/sign-in", body, {"Origin": site.url.rstrip("/")})
        answer = page.getresponse()
        assert "Secure" in answer.headers["Set-Cookie"] and answer.read()
        page.request("GET", "/api/about")
        clients = json.load(page.getresponse())["reach"]["clients"]
        with trust.wrap_socket(dial(clients), server_hostname=parse_address(clients).host) as link:
            assert b"mjserver" in link.recv(100)
        lobby = wsproto.WSConnection(wsproto.ConnectionType.CLIENT)
        headers = [("Origin", site.url.rstrip("/")), ("Cookie", answer.headers["Set-Cookie"])]
        page.sock.sendall(lobby.send(ws.Request(site.host, "/lobby", extra_headers=headers)))
        told = []
        while not told:
            data = page.sock.recv(4096)
            assert data
            lobby.receive_data(data)
            told = [event.data for event in lobby.events() if isinstance(event, ws.TextMessage)]
        assert json.loads(told[0])["club"]["member"]["name"] == "Olga"


def test_the_plain_server_does_not_import_the_club():
    code = "import sys, mjserver.cli.server; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not [name for name in modules if name.startswith(("openskill", "mjserver.club"))]
