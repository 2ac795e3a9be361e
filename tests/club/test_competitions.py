"""Rated games, rounds and duplicate events on a real server."""

import json
import signal
import sys
from collections import Counter

import pytest

from mjserver import mjpf
from mjserver.records.documents.load import game_to_play
from protocol import notices as nt
from protocol import requests as rq
from tests.club.running import mj_club, running_club
from tests.store.support import sql
from tests.support.servers import play, play_discards, serving, wait_for
from tests.webtable.running import FRIEND, ROBOT, Refused


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("club")


@pytest.fixture(scope="module")
def site(folder):
    with running_club(folder, "--stand-in", 1) as site:
        yield site


def ids(members):
    return [member.id for member in members]


def finish(clients):
    play(clients, lambda: all(client.view.over for client in clients))


def games_of(member):
    return member.club("games", member=member.id)["games"]


def test_a_round_is_locked_ends_when_told_and_can_be_voided(site, folder):
    olga, players = site.organiser, [site.member(f"Ann {n}") for n in range(5)]
    season = olga.club("add-season", name="Spring", rules="classical", scoring="points")
    waiting = [player.client() for player in players]
    wait_for(lambda: set(ids(players)) <= {m["member"] for m in olga.club("lobby")["here"]})
    olga.club("start-round", season=season, members=ids(players), remainder="byes")
    (started,) = olga.club("season", id=season)["rounds"]
    (bye,) = (int(name[-1]) for name in started["byes"])
    del players[bye], waiting[bye]
    for client in waiting:
        client.expect(nt.StartPlay)
    play_discards(waiting, 2)
    waiting[0].say(rq.SetGameOption("ScoreLimit", "1"))
    assert "This game counts" in waiting[0].expect(nt.Error).text
    (own,) = players[0].club("lobby")["unfinished"]
    with pytest.raises(Refused, match="This game counts"):
        players[0].ask("end", game=own["game"])
    with pytest.raises(Refused, match="has yet to finish"):
        olga.club("start-round", season=season, members=ids(players))

    olga.club("end-round", id=started["id"])
    finish(waiting)
    (game,) = olga.club("games", round=started["id"])["games"]
    view = waiting[0].view
    told = dict(zip(view.ids, view.standing.totals, strict=True))
    assert game["hands"] == 1 and {s["member"]: s["total"] for s in game["seats"]} == told

    def counted():
        lines = olga.club("season", id=season)["standings"]
        rated = olga.club("ratings", rules="classical")["standings"]
        points = {line["member"]: line["points"] for line in lines if line["games"]}
        return points, {line["member"]: line["rating"] for line in rated if line["member"] in told}

    points, ratings = counted()
    assert points == told and ratings.keys() == told.keys()
    exported = json.loads(mj_club(folder, "export", "standings", "--json").stdout)
    recomputed = {x["member"]: x["score"] for x in exported if x["kind"] == "rating"}
    assert ratings.items() <= recomputed.items()
    records = [olga.club("member", id=member)["rule_sets"][0] for member in told]
    assert [record["history"] for record in records] == [[1000, ratings[m]] for m in told]
    assert sum(record["wins"] for record in records) == len(waiting[0].all(nt.PlayerMahJongs))
    day = game["finished"][:10]
    assert game in olga.club("games", since=f"{day} 00:00:00")["games"]
    assert game not in olga.club("games", until=f"{day} 00:00:00")["games"]

    olga.club("void", id=game["number"], on=True)
    assert counted() == ({}, {}) and games_of(players[0])[0]["void"]
    olga.club("void", id=game["number"], on=False)
    assert counted() == (points, ratings)


def test_leaving_a_rated_game_does_not_dodge_its_result(site):
    ann, bo = site.member("Leaver"), site.member("Other leaver")
    key = ann.lay(opponents=[FRIEND, ROBOT, ROBOT], rated=True, options={"NumRounds": 1})
    tabs = [ann.sit(key), bo.sit({"game": key["game"]})]
    for tab in tabs:
        tab.until(lambda state: state["board"])
    assert "counts" in tabs[0].refusal("Press", button="take_back")
    for tab in tabs:
        tab.send("Press", button="leave")
    with pytest.raises(Refused, match="already have a seat"):
        ann.lay()
    (game,) = wait_for(lambda: games_of(ann), 240)
    marked = [seat["stood_in"] for seat in game["seats"] if seat["member"]]
    assert marked == [[*range(game["hands"])]] * 2
    (record,) = ann.club("member", id=ann.id)["rule_sets"]
    assert (record["games"], record["hands"], record["stood_in"]) == (1, 0, game["hands"])


def test_a_round_calls_a_member_from_another_table_and_a_stand_in_plays_for_the_absent(site):
    olga, ann, bo, cy = site.organiser, *map(site.member, ("Busy", "Absent", "Prompt"))
    season = olga.club("add-season", name="Summer", rules="classical")
    elsewhere, lobby = ann.sit(ann.lay(opponents=[FRIEND] * 3)), ann.lobby_socket()
    elsewhere.until(lambda state: state["table"])
    client = cy.client()
    olga.club("start-round", season=season, members=ids([ann, bo, cy]), hands=1, tier="basic")
    called = lobby.until(lambda state: state["called"])
    finish([client])
    (game,) = games_of(bo)
    assert game["game"] == called
    marked = {seat["name"]: seat["stood_in"] for seat in game["seats"] if seat["member"]}
    assert marked["Busy"] == marked["Absent"] == [0]


def deals(client):
    """For each hand: its dealer's place, and the first thirteen tiles of the client."""
    starts = [n for n, notice in enumerate(client.heard) if isinstance(notice, nt.NewHand)]
    own = [
        [d.tile for d in client.heard[n:] if type(d) is nt.PlayerDraws and d.id == client.view.id]
        for n in starts
    ]
    dealers = [client.view.ids.index(client.heard[n].east) for n in starts]
    return [(dealer, Counter(tiles[:13])) for dealer, tiles in zip(dealers, own, strict=True)]


def test_an_events_boards_are_alike_everywhere_and_secret_until_it_closes(site, folder):
    olga, players = site.organiser, [site.member(f"Bo {n}") for n in range(8)]
    late, loner = site.member("Late"), site.member("Loner")
    event = olga.club("add-event", name="Cup", rules="classical", boards=2, tier="basic")
    clients = [player.client() for player in players]
    olga.club("seat-event", event=event, members=ids(players))
    for client in clients:
        client.expect(nt.StartPlay)
    (own,) = players[0].club("lobby")["unfinished"]
    key = {"game": own["game"]}
    assert "closed" in late.sit(key, watch=True).until(lambda state: state["ended"])
    finish(clients)
    by_place = {}
    for client in clients:
        place, dealt = client.view.ids.index(client.view.id), deals(client)
        assert by_place.setdefault(place, dealt) == dealt
        assert [dealer for dealer, _ in dealt] == [0, 1]

    alone = loner.club("play-alone", id=event)
    lone_client = loner.client()
    play(
        [lone_client],
        lambda: len(lone_client.all(nt.NewHand)) == 2 and deals(lone_client)[1][1].total() == 13,
    )
    assert deals(lone_client) == by_place[0]
    for member in (loner, players[0]):
        with pytest.raises(Refused, match=r"twice|already have a seat"):
            member.club("play-alone", id=event)
    lone_client.close()
    with pytest.raises(Refused, match="twice"):
        olga.club("seat-event", event=event, members=ids([late, players[0]]))

    ((boards,),) = sql(folder / "club.sqlite", "SELECT boards FROM events WHERE id = ?", event)
    seeds = [board["seed"] for board in json.loads(boards)]
    for member, own_key in ((olga, key), (late, key), (players[0], key), (loner, {"game": alone})):
        source = {"key": own_key, "match": 0}
        for what, asked in [
            ("replay", source),
            ("review", source),
            ("tables", {"source": {**source, "step": 1}}),
            *(("share", {"source": source, "kind": kind}) for kind in ("deal", "save", "result")),
            ("club/board", {"event": event, "board": 0}),
        ]:
            with pytest.raises(Refused, match=r"closed|already have a seat"):
                member.ask(what, **asked)
        shown = [member.club(what, id=event) for what in ("event", "lobby", "competitions")]
        shown += [member.ask("look", keys=[own_key])]
        assert not any(str(seed) in str(shown) for seed in seeds) and not shown[0]["standings"]
        assert not member.club("games", member=players[0].id)["games"]
        assert not member.club("member", id=players[0].id)["rule_sets"]
    for what in ("games", "hands", "standings"):
        assert "Bo 0" not in olga.fetch(f"/api/club/export/{what}.csv")[2]

    olga.club("close-event", id=event)
    lines = wait_for(lambda: late.club("event", id=event)["standings"])
    boards_played = {line["member"]: line["boards"] for line in lines}
    assert boards_played == dict.fromkeys(ids(players), 2) | {loner.id: 1}
    with pytest.raises(Refused, match="closed"):
        late.club("play-alone", id=event)
    board = late.club("board", event=event, board=1)
    assert len(board["games"]) == 2 and len(board["results"]) == 8
    replay = late.ask("replay", key={"game": board["games"][0]["game"]}, match=1)
    assert replay["match"] == 1 and replay["result"]
    assert game_to_play(mjpf.read(board["file"].encode())).game.schedule.seed == seeds[1]
    (folder / "board.mjpf").write_text(board["file"])
    with serving(folder, "--load-game", "board.mjpf") as server:
        four = server.seat_four()
        play_discards(four, 1)
        assert [deals(client)[0][1] for client in four] == [
            by_place[(seat + 1) % 4][1][1] for seat in range(4)
        ]


def test_an_event_goes_on_with_its_next_board_after_a_kill(tmp_path):
    with running_club(tmp_path) as site:
        olga, players = site.organiser, [site.member(name) for name in "ABCD"]
        event = olga.club("add-event", name="Cup", rules="classical", boards=2)
        clients = [player.client() for player in players]
        olga.club("seat-event", event=event, members=ids(players))
        play(clients, lambda: clients[0].all(nt.HandScore) and len(clients[0].all(nt.Game)) > 1)
        site.process.send_signal(signal.SIGKILL)
    with running_club(tmp_path) as site:
        clients = [site.visitor(player).client(password=player.password) for player in players]
        finish(clients)
        olga = site.visitor(olga)
        olga.club("close-event", id=event)
        assert [game["match"] for game in olga.club("games")["games"]] == [1, 0]


DYING_AT_A_TABLE = """
import itertools, os, signal, sys
from mjserver.serving.handle import ServerHandle
from webtable.club.cli import main

def open_or_die(*arguments, opened=itertools.count(), fatal=int(sys.argv.pop(1))):
    if next(opened) == fatal:
        os.kill(os.getpid(), signal.SIGKILL)
    return open_table(*arguments)

open_table, ServerHandle.open_table = ServerHandle.open_table, open_or_die
main()
"""


def test_those_whose_table_a_crash_kept_from_opening_can_be_seated_again(tmp_path):
    def dying_after(tables):
        program = [sys.executable, "-c", DYING_AT_A_TABLE, tables]
        return running_club(tmp_path, program=program)

    with dying_after(0) as site:
        olga = site.organiser
        members = [olga.club("add-member", name=name)["member"] for name in "ABCDEFGHI"]
        season = olga.club("add-season", name="Spring", rules="classical")
        event = olga.club("add-event", name="Cup", rules="classical", boards=1)
        with pytest.raises(ConnectionError):
            olga.club("start-round", season=season, members=members, remainder="byes")
    with dying_after(1) as site:
        olga = site.visitor(olga)
        shown = olga.club("season", id=season)
        assert shown["rounds"] == shown["standings"] == []
        with pytest.raises(ConnectionError):
            olga.club("seat-event", event=event, members=members[:8])
    with running_club(tmp_path) as site:
        olga = site.visitor(olga)
        (table,) = olga.club("lobby")["tables"]
        seated = {seat["member"] for seat in table["seats"]}
        assert {each["member"] for each in olga.club("event", id=event)["entrants"]} == seated
        olga.club("seat-event", event=event, members=[*{*members[:8]} - seated])
