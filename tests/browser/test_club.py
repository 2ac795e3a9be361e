"""A club's first night, from an empty folder."""

import signal
import subprocess
import sys
from contextlib import ExitStack

from tests.browser.player import RESULT
from tests.club.running import running_club
from tests.support import needs
from tests.support.servers import started

# Among people, each pass is held for a second or so, and a hand would take minutes.
WITHOUT_HOLDS = """
from webtable import prompt_state
from webtable.club.cli import main
prompt_state.LONGEST_HOLD = 0
main()
"""
PROGRAM = [sys.executable, "-c", WITHOUT_HOLDS]
TAKE_THE_FIRST_MOVE = """async () => {
  const { state } = await import("./js/store.js");
  const { play } = await import("./js/socket.js");
  let answered;
  setInterval(() => {
    const { prompt } = state.live;
    if (prompt?.moves.length && prompt !== answered) play((answered = prompt).moves[0].word);
  }, 20);
}"""
CHANGES = """import("./js/store.js").then(({ state }) =>
  state.live.result.hands.map(({ name, change }) => [name, change]))"""
CELLS = r"""(rows) =>
  rows.map((row) => [...row.cells].map((cell) => cell.innerText.replace("\u2212", "-")))"""


def follow(person, name):
    person.page.get_by_role("link", name=name, exact=True).first.click()


def field(person, label):
    return person.page.locator("dialog[open], form.card").get_by_label(label).first


def sign_in(person):
    person.press("Sign in")
    person.sees("Who is here")
    return person


def table(person, label):
    found = person.page.get_by_role("table", name=label)
    found.wait_for()
    return found.locator("tbody tr").evaluate_all(CELLS)


def looks_right(person, text):
    person.sees(text)
    assert person.accessibility_faults() == []
    assert person.page.locator("#app").evaluate("app => app.scrollWidth <= app.clientWidth")


def play_by_touch(person):
    def claim(word):
        # The button goes if another player's claim outranks it, so it is not waited for.
        for x, y in person.centres(f'[data-move="{word}"]')[:1]:
            person.page.touchscreen.tap(x, y)

    def discard():
        person.page.locator(".hand button:not(.chosen)").last.tap()
        person.page.locator(".hand .chosen").tap()

    person.play_hand(discard, claim)


def results_seen_by(people):
    """For each table, by seat from East, each player's name and gain."""
    seen = set()
    for person in people:
        person.page.wait_for_selector(RESULT)
        seen.add(tuple(map(tuple, person.page.evaluate(CHANGES))))
        person.press("Back to the start")
    return seen


def beats(gain, others):
    return sum(1 if gain > other else 0.5 if gain == other else 0 for other in others)


def placed(scores):
    return {name: 1 + sum(other > own for other in scores.values()) for name, own in scores.items()}


def test_a_club_night(visit, tmp_path):
    reference = needs.reference() / "mj-player"
    with ExitStack() as night:
        first_run = night.enter_context(ExitStack())
        site = first_run.enter_context(running_club(tmp_path, program=PROGRAM))

        stranger = visit(site.url, touch=True)
        looks_right(stranger, "This club is for its members")
        olga = visit(site.first_link)
        field(olga, "Your name").fill("Olga")
        follow(sign_in(olga), "Settings")
        olga.press("Change them")
        field(olga, "The club's name").fill("Friday <b>Tiles</b>")
        olga.press("Save")
        looks_right(olga, "Friday <b>Tiles</b>")
        follow(olga, "Members")
        links = {}
        for name in ("Ann", "Bo", "Cy", "Di", "Rob"):
            olga.press("Invite a member")
            field(olga, "Name").fill(name)
            olga.press("Make their link")
            links[name] = field(olga, "Sign-in link").input_value()
            if name == "Rob":
                looks_right(olga, "A link for Rob")
            olga.press("Close")
        ann, bo, cy = (sign_in(visit(links[name])) for name in ("Ann", "Bo", "Cy"))
        (di := stranger).page.goto(links["Di"])
        looks_right(di, "signs this browser in as")
        people = [olga, ann, bo, cy, sign_in(di)]
        rob = site.visitor().sign_in(links["Rob"])

        def start_the_reference_robot(password=rob.password):
            argv = [reference, "--server", site.clients_address, "--id", rob.id]
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            night.enter_context(started([*argv, "--password", password], **quiet))

        start_the_reference_robot()
        ann.page.get_by_label("Message").fill("Good <i>evening</i>")
        ann.press("Send")
        di.sees("Good <i>evening</i>")

        # A league round of one hand, with the server killed in the middle.
        follow(olga, "Leagues")
        olga.press("New season")
        field(olga, "Name").fill("Spring")
        olga.press("Add the season")
        olga.press("Start a round")
        olga.page.locator(".ticks small").nth(5).wait_for()
        olga.press("Tick those who are here")
        field(olga, "Hands").fill("1")
        field(olga, "Robots' strength").select_option(label="Beginner robot")
        looks_right(olga, "Who has come (6)")
        olga.press("Seat them")
        for person in people:
            person.page.locator(".hand button").nth(12).wait_for()
            person.expects_the_server_to_stop()
        site.process.send_signal(signal.SIGKILL)
        first_run.close()
        di.sees("The connection is lost")
        site = night.enter_context(running_club(tmp_path, port=site.port, program=PROGRAM))
        start_the_reference_robot()
        for person in people[:-1]:
            person.page.evaluate(TAKE_THE_FIRST_MOVE)
        play_by_touch(di)
        tables = results_seen_by(people)
        assert len(tables) == 2
        gains = {name: gain for seats in tables for name, gain in seats if name in (*links, "Olga")}
        scores = {
            name: beats(gain, [other for who, other in seats if who != name])
            for seats in tables
            for name, gain in seats
            if name in gains
        }
        assert len(scores) == 6
        follow(di, "Leagues")
        looks_right(di, "Spring")
        follow(di, "Spring")
        looks_right(di, "2 tables, finished")
        assert {
            name: (int(place), int(games), int(points), float(score))
            for place, name, games, points, score in table(di, "Standings")
        } == {name: (placed(scores)[name], 1, gains[name], scores[name]) for name in scores}

        # An event of one board: four at a table, and then two alone.
        start_the_reference_robot()
        follow(olga, "Events")
        olga.press("New event")
        field(olga, "Name").fill("Cup")
        field(olga, "Boards").fill("1")
        field(olga, "Robots' strength").select_option(label="Beginner robot")
        looks_right(olga, "New duplicate event")
        olga.press("Add the event")
        olga.press("Seat players")
        for name in ("Olga", "Ann", "Bo", "Rob"):
            olga.page.get_by_role("checkbox", name=name).check()
        olga.press("Seat them")
        follow(di, "Lobby")
        looks_right(di, "Play it alone")
        for person in (cy, di):
            person.press("Play it alone")
        di.sees("Board 1 of 1")
        di.page.evaluate(TAKE_THE_FIRST_MOVE)
        tables = results_seen_by(people)
        assert len(tables) == 3
        follow(di, "Events")
        looks_right(di, "Duplicate events")
        follow(di, "Cup")
        di.sees("The results stay secret")
        follow(olga, "Cup")
        olga.press("Close the event")
        olga.press("Close the event")
        looks_right(di, "Board 1")
        standings = table(di, "Standings")
        follow(di, "Board 1")
        looks_right(di, "Every table's play")
        scores, over_robot = {}, {}
        for seat, wind in enumerate(("East", "South", "West", "North")):
            robot = int(table(di, f"Results as {wind}")[-1][1])
            rivals = {name: gain for name, gain in (each[seat] for each in tables) if name in gains}
            for name, gain in rivals.items():
                others = [robot, *(other for who, other in rivals.items() if who != name)]
                scores[name], over_robot[name] = beats(gain, others) / len(others), gain - robot
        assert {
            name: (int(place), int(over), score) for place, name, _, over, score in standings
        } == {
            name: (placed(scores)[name], over_robot[name], f"{scores[name]:.1%}") for name in gains
        }

        # Afterwards.
        follow(di, "Games")
        di.page.get_by_label("Player").select_option(label="Rob")
        di.press("Find")
        di.page.locator(".entries li").nth(2).wait_for(state="detached")
        di.sees("Spring")
        assert di.page.locator(".entries li").count() == 2
        looks_right(di, "Finished games")
        di.press("Replay")
        di.sees("The tiles are dealt")
        di.press("Close the replay")
        follow(di, "Ratings")
        assert len(table(di, "Ratings")) == 6
        looks_right(di, "Ann")
        follow(di, "Ann")
        looks_right(di, "Deal-ins")
        follow(di, "Account")
        di.press("Get a password")
        looks_right(di, "Your id and password")
        follow(olga, "Members")
        olga.press("Manage Di")
        looks_right(olga, "They cannot chat")
        di.expected.append("status of 403")
        olga.press("Remove")
        olga.press("Remove Di")
        di.sees("This club is for its members")
        for person in people:
            person.page.close()


def test_a_table_is_opened_joined_and_watched_from_the_lobby(visit, tmp_path):
    with running_club(tmp_path) as site:
        olga = site.organiser
        olga.club("set-up", name="Friday", rules="hongkong", options={"NumRounds": 1})
        ann, bo = (
            sign_in(visit(olga.club("add-member", name=name)["link"], touch=True))
            for name in ("Ann", "Bo")
        )
        ann.press("How to play")
        ann.page.locator("dialog").get_by_text("Hong Kong").first.wait_for()
        ann.press("Close")
        ann.press("Open a table")
        looks_right(ann, "For members only")
        ann.press("Open the table")
        link = ann.page.get_by_label("Invitation link", exact=True).input_value()
        looks_right(bo, "3 free seats")
        bo.sees("Hong Kong")
        bo.press("Watch table 1")
        bo.sees("Whoever opened the table can invite guests")
        bo.page.go_back()
        bo.press("Join table 1")
        guest = visit(link, name="Gil")
        guest.press("Take a seat")
        bo.sees("Gil (guest)")
        ann.sees("Fill 1 empty seat")

        season = olga.club("add-season", name="Spring", rules="hongkong")
        ids = [line["member"] for line in olga.club("members")] + [site.member("Cy").id]
        seats = [{"member": member, "total": 0} for member in ids]
        olga.club("offer-game", season=season, rules="hongkong", seats=seats)
        olga.club("close-table", game=olga.club("lobby")["tables"][0]["game"])
        for person in (guest, bo):
            person.sees("This table has closed")
            person.press("Back to the start")
        guest.sees("This club is for its members")
        looks_right(bo, "Waiting for Ann, Bo, Cy")
        bo.press("Confirm")
        bo.sees("Waiting for Ann, Cy")
        for person in (ann, bo):
            person.page.close()
