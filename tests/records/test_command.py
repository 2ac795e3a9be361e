"""The `mjpf` command."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from mjserver import mjpf
from mjserver.records.documents import load, write
from mjserver.records.errors import RecordError
from mjserver.records.files import load_game, save_game
from mjserver.rules.options import Options
from mjserver.rules.seeds import hand_seed, match_seed
from tests.records import schema
from tests.records.games import finished_game, new_game, play, state
from tests.support.needs import ROOT


def test_every_document_that_we_write_fits_the_schema_and_checks(command, save):
    sets = ("simplified", "hongkong", "riichi-lite", "mcr", "taiwanese16")
    for arguments in (
        *(["deal", "--ruleset", ruleset] for ruleset in sets),
        ["deal", "--from", save],
        ["tournament", "--matches", 2],
        ["result", save],
        ["result", save, "--hand", 2],
        ["result", save, "--challenge"],
        ["branch", save, "--at", 9, "--seat", 1],
        ["convert", save, "-", "--hand", 1],
        ["convert", save, "-", "--view-only"],
    ):
        ran = command(*arguments)
        schema.validate(ran.json)
        assert '"name"' not in ran.out
        for reader in (["check"], ["show"], ["show", "--json"]):
            assert command(*reader, "-", stdin=ran.out.encode()).status == 0
    schema.VALIDATOR.check_schema(schema.PUBLISHED)
    assert not schema.VALIDATOR.is_valid(ran.json | {"events": [{"pass": {"seat": 0, "x": 1}}]})


def test_a_deal_takes_its_flags(command):
    flags = ["--tier", "VERYGOOD", "--mode", "training", "--seat", "w", "--seed", 2**64 - 1]
    Path("rules").write_text("Flowers 0\nScoreLimit 500")
    assert command("deal", *flags, "--option-file", "rules", "-o", "d.mjpf").out == ""
    session = load_game("d.mjpf")
    assert (session.tier, session.training, session.human) == ("veryGood", True, 2)
    assert session.game.options == Options(flowers=False, flowers_loose=True, score_limit=500)
    assert session.game.schedule.seed == 2**64 - 1
    assert json.loads(Path("d.mjpf").read_text())["game"]["ruleset"] == "riichi-lite"
    assert command("deal").json["game"]["seed"] != command("deal").json["game"]["seed"]
    assert command("deal", "--option-file", "quick").json["classical"]["options"]["NumRounds"] == 1
    command("deal", "--option-file", "rules", "--ruleset", "mcr").refused("Flowers", "mcr")
    assert "give --rules" in command("deal", "--ruleset", "mcr").err
    assert (
        not command("deal", "--ruleset", "simplified").err + command("deal", "--rules", "mcr").err
    )


@pytest.mark.parametrize(
    ("rules", "line"), [("classical", "NoChows 2 doubles"), ("hongkong", "Ladder laak")]
)
def test_a_deals_options_are_shown_as_their_file_had_them(command, rules, line):
    Path("club").write_text(line)
    command("deal", "--rules", rules, "--option-file", "club", "-o", "d.mjpf")
    shown = command("show", "d.mjpf").out
    assert f" {line}\n" in shown
    assert ("Rule set hongkong for other apps" in shown) == (rules == "classical")


def test_the_deal_of_a_saved_hand_has_its_wall_wind_and_seat(command):
    session = play(play(new_game(), hands=7), steps=10)
    save_game(session, Path("s.mjpf"))
    for flags, record in (
        ([], session.game.hand.record()),
        (["--hand", 2], session.game.history[1]),
    ):
        command("deal", "--from", "s.mjpf", *flags, "-o", "d.mjqr")
        deal = load_game("d.mjqr")
        assert deal.game.deal() == record.events()[:53]
        assert deal.game.schedule.seed == hand_seed(1, record.standing.hands)
        assert deal.game.standing.wind == record.standing.wind
        assert deal.human == record.standing.seat_of(0)
    assert session.game.standing.wind == 1
    command("deal", "--from", "s.mjpf", "--hand", 9).refused("s.mjpf", "only 1 to 8")
    command("deal", "--from", "s.mjpf", "--seed", 9).refused("--from")


def test_a_hand_with_no_seed_is_not_a_deal(command):
    session = write.without_secrets(play(new_game(), hands=1))
    command("deal", "--from", write.position(session).code()).refused("no seed")


def test_a_foreign_resume_is_shown_and_gives_its_deal(command):
    data = mjpf.deal(5).data | {"kind": "resume", "requires": ["event-log"], "uses": []}
    Path("r").write_text(json.dumps(data | {"events": [{"tsumo": 3}], "result": {"han": 3}}))
    command("check", "r").refused("another app")
    assert '{"han":3}' in command("show", "r").out
    command("deal", "--from", "r", "-o", "d")
    assert load_game("d").game.options.flowers_loose


def test_show_takes_the_number_of_tiles(command):
    code = mjpf.deal(5, ruleset="simplified").code()
    assert command("show", code, "--json").json["tiles"] == 108
    shown = command("show", code, "--json", "--tiles", 136).json
    assert shown["ids"] == [
        *load.game_to_play(mjpf.deal(5, ruleset="riichi-lite"))
        .game.schedule.wall_for(0, Options(flowers=False))
        .ids
    ]


def test_show_gives_a_resumes_position_moves_and_scores(command, save):
    game = finished_game().game
    shown = command("show", save, "--json", "--hand", 2).json
    assert [player["total"] for player in shown["players"]] == [*game.standing.totals]
    end = game.history[1].final_position()
    assert [seat["score"] for seat in shown["hand"]["seats"]] == [h.score for h in end.holdings]
    text = command("show", save, "--hand", 2).out
    index, words = next((i, w) for i, w in enumerate(shown["hand"]["events"]) if "discards" in w)
    assert f" {index}  {words}\n" in text and "Going out" in text and "Final scores" in text


def test_other_peoples_text_cannot_steer_the_terminal(command, save):
    data = json.loads(save.read_text())
    data["classical"]["players"][0]["name"] = "\x1b[2J\x9b\ud800"
    for document in (data, data | {"result": "\x1b[2J\x9b"}, data | {"requires": ["\x1b[2J\x9b"]}):
        ran = command("show", "-", stdin=json.dumps(document).encode())
        assert "[2J" in ran.out + ran.err and not {"\x1b", "\x9b"} & {*ran.out, *ran.err}


def test_convert_goes_round_every_form_and_keeps_unknown_fields(command):
    session = play(play(new_game(), hands=1), steps=30)
    data = write.resume(session).data | {"meta": {"n": 1.5}, "ext": {"a.b": "c"}, "later": [None]}
    data["game"]["dice"], data["uses"] = 7, [*data["uses"], "acme"]
    Path("a.mjpf").write_text(json.dumps(data))
    for source, target in (("a.mjpf", "b.mjqr"), ("b.mjqr", "c.png"), ("c.png", "d.mjpf")):
        assert command("convert", source, target).status == 0
    assert json.loads(Path("d.mjpf").read_text()) == data
    first = command("convert", "d.mjpf", "-", "--hand", 1).json
    assert (first["later"], first["game"]["dice"], first["uses"][-1]) == ([None], 7, "acme")
    assert mjpf.read(json.dumps(first)).hands == (session.game.history[0],)
    command("convert", "d.mjpf", "e.mjs")
    command("convert", "e.mjs", "f.mjpf")
    assert state(load_game("f.mjpf"), history=False) == state(session, history=False)
    command("convert", "d.mjpf", "g.mjs", "--hand", 1)
    assert load_game("g.mjs").game.history == session.game.history
    command("convert", "d.mjpf", "h.txt").refused(".mjqr")


def test_a_view_only_document_is_shown_and_played_back_and_nothing_else(command, save):
    command("convert", save, "v.mjpf", "--view-only")
    assert "view-only" in command("show", "v.mjpf").out
    assert mjpf.read(Path("v.mjpf").read_bytes()).hands == (*finished_game().game.history,)
    assert "view-only" in command("convert", "v.mjpf", "-", "--hand", 1).json["requires"]
    for arguments in (
        ["branch", "v.mjpf", "--at", 5, "--seat", 0],
        ["result", "v.mjpf", "--challenge"],
        ["deal", "--from", "v.mjpf"],
        ["convert", "v.mjpf", "v.mjs"],
        ["convert", save, "v.mjs", "--view-only"],
    ):
        command(*arguments).refused("view-only")
    with pytest.raises(RecordError, match="view-only"):
        load_game("v.mjpf")


def test_results_and_challenges_say_what_was_won(command, save):
    game = finished_game().game
    last, second = game.history[-1].standing, game.history[1].final_position()
    whole = command("result", save).json["result"]
    assert whole["totals"][whole["seat"]] == game.standing.totals[0]
    assert whole["gain"] == game.standing.totals[0] - last.totals[0]
    for flags in ([], ["--challenge"]):
        command("result", save, "--hand", 2, "--seat", "N", *flags, "-o", "r")
        played = load_game("r")
        assert (played.human, played.to_beat) == (3, second.changes[3])
        assert play(played, hands=1).game.standing.totals == second.changes
    assert "\nOptions: NumRounds 1\nScore to beat" in command("show", "r").out
    command("result", mjpf.deal(1).code()).refused("no finished hand")


def test_a_branch_stands_at_its_event_with_the_person_in_the_new_seat(command, save):
    record = finished_game().game.history[2]
    for moves in (0, 17, 60):
        at = write.event_index(record, moves)
        document = command("branch", save, "--hand", 3, "--at", at, "--seat", "W").json
        assert "branch" in document["requires"]
        assert document["game"]["recordSeat"] == record.standing.seat_of(0)
        session = load_game(mjpf.read(json.dumps(document)).code())
        assert session.game.hand.record().steps() == record.steps()[:moves]
        assert session.human == record.standing.player_at(2)
        assert session.people[session.human].robot is None
    last = len(document["events"]) - 1
    command("branch", save, "--hand", 3, "--at", last, "--seat", 0).refused("is over")
    command("branch", save, "--hand", 3, "--at", -1, "--seat", 0).refused(f"0 to {last}")


def test_a_tournament_bundle_is_never_a_single_deal(command):
    command("tournament", "--seed", 12648430, "--matches", 4, "-o", "t.mjpf")
    session = load_game("t.mjpf")
    assert session.tournament.matches == 4
    assert session.game.schedule.seed_for(0) == hand_seed(match_seed(12648430, 0), 0)
    assert "Match 4: seed 1878641737993387478" in command("show", "t.mjpf").out


def test_qr_writes_pictures_or_falls_back_on_text(command, save):
    code = mjpf.deal(1).code()
    assert (
        command("qr", code, "-o", "d.svg").status == command("qr", code, "-o", "d.PNG").status == 0
    )
    assert b"<svg" in Path("d.svg").read_bytes()
    assert command("code", "d.PNG").out == code + "\n"
    long = command("qr", save)
    assert (long.status, long.out) == (0, command("code", save).out)
    assert "2,200" in long.err and "names" in long.err
    assert command("qr", save, "-o", "g.png").status == 1 and not Path("g.png").exists()


def test_what_cannot_be_opened_is_named(command):
    command("check", "nothing.mjpf").refused("nothing.mjpf", "No such file")
    command("check", "nothing").refused("nothing", "no such file")
    command("check", ".").refused("directory")
    command("deal", "-o", "nowhere/d.mjpf").refused("cannot write nowhere/d.mjpf")
    command("store", "list", "nothing.db").refused("nothing.db")
    command("store", "list", ".").refused("directory")
    command("check", "").refused("name", "empty")
    command("deal", "--option-file", "quik").refused("quik", "presets", "quick")
    assert "veryGood" in command("deal", "--tier", "good").err


def test_a_folder_does_not_hide_a_preset_but_a_file_does(command):
    Path("quick").mkdir()
    Path("singapore").write_text("NumRounds 2")
    for name, rounds in (("quick", 1), ("singapore", 2)):
        options = command("deal", "--option-file", name).json["classical"]["options"]
        assert options["NumRounds"] == rounds


def test_an_output_never_costs_the_input_or_a_protected_file(command, save):
    before = save.read_bytes()
    Path("link.mjpf").symlink_to(save)
    command("result", save, "--challenge", "-o", save).refused("being read")
    command("branch", save, "--at", 9, "--seat", 0, "-o", "link.mjpf").refused("being read")
    command("deal", "--from", save, "-o", save.name).refused("being read")
    command("convert", save, save, "--hand", 1).refused("being read")
    save.chmod(0o444)
    command("deal", "-o", save, "--force").refused("read-only")
    assert save.read_bytes() == before
    save.chmod(0o644)
    assert command("deal", "-o", "link.mjpf", "--force").status == 0
    assert Path("link.mjpf").is_symlink() and mjpf.read(save.read_bytes()).kind == "deal"
    command("deal", "-o", "deal.JPG").refused(".png or .svg")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("deal >/dev/full", "Error: No space left on device\n"),
        ("check - <&-", "Error: standard input: it is closed\n"),
    ],
)
def test_a_useless_standard_stream_is_one_line(line, error):
    shell = f"\"$0\" -c 'from mjserver.cli.mjpf import main; main()' {line}"
    ran = subprocess.run(["sh", "-c", shell, sys.executable], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (1, error)


def test_the_python_api_refuses_bad_arguments_with_its_own_error(save):
    document = mjpf.read(save.read_bytes())
    for reason, call in {
        "no option called": lambda: mjpf.deal(options={"Jokers": 1}),
        "rule set must be": lambda: mjpf.deal(ruleset="american"),
        "seed must be": lambda: mjpf.deal(-1),
        "matches must be": lambda: mjpf.tournament(matches=0),
        "seat is from 0 to 3": lambda: mjpf.result(document, seat=4),
        "humanSeat must be": lambda: mjpf.branch(document, at=9, seat=4),
        "no hand 0": lambda: mjpf.one_hand(document, 0),
    }.items():
        with pytest.raises(RecordError, match=reason):
            call()


@pytest.mark.parametrize("path", sorted((ROOT / "saved-games").glob("*.*")), ids=lambda p: p.name)
def test_the_saved_games_load(path, command):
    if path.suffix == ".md":
        listed = path.read_text()
        assert all(f"`{p.name}`" in listed for p in path.parent.iterdir() if p != path)
        return
    assert command("check", path).out.startswith("OK")
    document = mjpf.read(path.read_bytes())
    schema.validate(document.data)
    if not document.view_only:
        game = play(load_game(str(path)), steps=20).game
        assert game.hand.position.discard_count


@pytest.mark.parametrize("name", ["mid-hand.mjpf", "mid-hand.mjs"])
def test_saves_of_the_first_version_keep_their_meaning(name):
    session = load_game(str(ROOT / "saved-games" / name))
    assert [person.name for person in session.people] == ["Ann", "Bo", "Cy", "Di"]
    assert (session.game.standing.totals, session.game.standing.hands) == ((64, 192, -120, -136), 2)
    assert (session.game.schedule.seed, session.game.hand.position.discard_count) == (12648430, 18)
