"""A real mj-club, and people who use it without a browser."""

import json
import subprocess
from functools import cached_property

from protocol import notices as nt
from protocol import requests as rq
from protocol.codec import VERSION
from tests.support.needs import command
from tests.support.servers import PATIENCE, Client, play
from tests.webtable.running import Refused, Site, Tab, running_as


def running_club(folder, *flags, port=0, program=None):
    """On loopback. Anything that it writes to stderr fails the test."""
    argv = [*(program or command("mj-club")), "serve", "--data-dir", folder]
    argv += ["--listen", f"127.0.0.1:{port}", "--clients", "127.0.0.1:0", *flags]
    return running_as(argv, ClubSite)


def mj_club(folder, *words):
    argv = [*command("mj-club"), *map(str, words), "--data-dir", folder]
    return subprocess.run(argv, capture_output=True, encoding="utf-8", timeout=PATIENCE)


def secret_of(link):
    return link.strip().partition("#join=")[2]


def play_a_round(site, players, name="Spring", hands=1):
    """Of a new season, through the protocol. Returns the totals that the players were told."""
    season = site.organiser.club("add-season", name=name, rules="classical")
    clients = [player.client() for player in players]
    site.organiser.club("start-round", season=season, members=[p.id for p in players], hands=hands)
    play(clients, lambda: clients[0].view.over)
    return dict(zip(clients[0].view.ids, clients[0].view.standing.totals, strict=True))


class ClubSite(Site):
    def __init__(self, process, url):
        super().__init__(process, url)
        self.clients = []

    @cached_property
    def first_link(self):
        return self.process.stdout.readline().split()[-1]

    @cached_property
    def organiser(self):
        return self.visitor().sign_in(self.first_link, name="Olga")

    @cached_property
    def clients_address(self):
        return json.loads(self.fetch("/api/about")[2])["reach"]["clients"]

    def stop(self):
        super().stop()
        for client in self.clients:
            client.close()

    def visitor(self, like=None):
        """A new browser, or the one of an earlier run."""
        visitor = Visitor(self)
        if like:
            visitor.headers, visitor.id = like.headers, like.id
        return visitor

    def member(self, name):
        return self.visitor().sign_in(self.organiser.club("add-member", name=name)["link"])

    def fresh_secret(self):
        """Of a link that nobody has used."""
        return secret_of(self.organiser.club("device-link")["link"])

    def connect(self):
        self.clients.append(Client(self.clients_address))
        return self.clients[-1]


class Visitor(Site):
    """One browser, with its cookie."""

    def __init__(self, site):
        super().__init__(site.process, site.url)
        self.site, self.tabs, self.id = site, site.tabs, 0

    @property
    def about(self):
        return json.loads(self.fetch("/api/about")[2])["club"]

    @cached_property
    def password(self):
        return self.club("password")["password"]

    def club(self, what, **fields):
        return self.ask(f"club/{what}", **fields)

    def sign_in(self, link, **fields):
        body = json.dumps({"secret": secret_of(link), **fields})
        status, headers, text = self.fetch("/api/club/sign-in", body)
        if status != 200:
            raise Refused(text)
        self.headers = {"Cookie": headers["Set-Cookie"].partition(";")[0]}
        self.id = self.about["member"]["id"]
        return self

    def lobby_socket(self):
        self.tabs.append(tab := Tab(self, {}, path="/lobby"))
        return tab

    def client(self, name="me", password=None):
        """A protocol client that has given the member's password."""
        client, password = self.site.connect(), password or self.password
        client.say(rq.Connect(VERSION, self.id, name))
        client.expect(nt.AuthReqd)
        client.say(rq.AuthInfo("basic", password))
        return client
