"""The reader at the edges of its limits, and the details of what we show and make."""

import json

import pytest
from attrs import evolve

from mjserver import mjpf
from mjserver.records.documents import load, write
from mjserver.records.errors import RecordError
from mjserver.records.people import MAX_ID, Person
from mjserver.records.session import Tournament
from mjserver.rules import moves as mv
from mjserver.rules.options import Options
from mjserver.rules.wall import Wall
from protocol.tiles import PLAYING, parse_tiles
from tests.records.games import PEOPLE, finished_game, new_game, play
from tests.records.test_reader import BUNDLE, FOREIGN, GONE, edited

FOREIGN_RESUME = {"kind": "resume", "requires": ["event-log"], "events": []}


@pytest.fixture(scope="module")
def resume():
    return write.resume(play(play(new_game(), hands=1), steps=20)).data


@pytest.fixture(scope="module")
def unstarted():
    return write.resume(new_game()).data


@pytest.mark.parametrize(
    ("path", "least", "most"),
    [
        ("classical.manager", -1, MAX_ID),
        ("classical.players.0.id", 1, MAX_ID),
        ("classical.standing.dealer", 0, 3),
        ("classical.standing.wind", 0, 3),
        ("classical.standing.eastWins", 0, 13),
        ("classical.standing.hands", 0, 2**31 - 1),
        ("classical.toBeat", 1 - 2**62, 2**62 - 1),
        ("classical.matches", 1, 1000),
        ("classical.options.Protocol", 1000, 1999),
    ],
)
def test_a_number_is_taken_up_to_its_bounds_and_no_further(unstarted, path, least, most):
    for number in (least, most):
        mjpf.check(mjpf.read(edited(unstarted, {path: number})))
    for number in (least - 1, most + 1):
        with pytest.raises(
            RecordError, match=f"{path.split('.')[-1]} must be .*from {least} to {most}\\b"
        ):
            mjpf.check(mjpf.read(edited(unstarted, {path: number})))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"classical.players.3": GONE}, "four players"),
        ({"classical.players.0.name": "n" * 65}, "up to 64 characters"),
        ({"game.seats": 5}, "game.seats must be 4"),
        ({"requires": ["branch", "event-log"], "game.branchPointIndex": 999}, "past the end"),
        ({"kind": "result", "requires": ["result"], "result": {}}, 'capability "event-log"'),
        ({"events.5": {"pass": {"seat": True}}}, "seat must be a whole number from 0 to 3"),
        ({"events.5": {"pass": 0}}, "pass must be an object"),
        ({"classical.tournament": {"seed": "1", "matches": 1, "results": [[0] * 4]}}, "no match"),
        ({"events": [0] * 10_001}, "limit of 10,000"),
        ({"events": [0] * 10_000}, r"events\[0\] must be an object"),
        (
            {"events.5": {"pass": {"seat": {"kind": "1C"}}}},
            "seat must be a whole number from 0 to 3",
        ),
        ({"events.5": {"pass": {"seat": 0, "timedOut": 1}}}, "must be true or false"),
        (
            {"events.5": {"bonus": {"seat": 0, "tile": {"kind": "--"}}}},
            "tile.kind must be one of 1C",
        ),
    ],
)
def test_check_refuses(resume, changes, reason):
    with pytest.raises(RecordError, match=reason):
        mjpf.check(mjpf.read(edited(resume, changes)))


def test_an_earlier_hand_has_no_moves_after_its_end(resume):
    moves = resume["classical"]["earlier"][0]["moves"] + " E:NoLimit=1"
    with pytest.raises(RecordError, match="out of place"):
        mjpf.check(mjpf.read(edited(resume, {"classical.earlier.0.moves": moves})))


def test_check_reads_the_options_of_a_deal_and_the_seed_of_a_bundle():
    with pytest.raises(RecordError, match='no "seed"'):
        mjpf.check(mjpf.read(edited(FOREIGN, {**BUNDLE, "tournament": {}})))
    with pytest.raises(RecordError, match="no option called"):
        mjpf.check(mjpf.read(edited(mjpf.deal(1).data, {"classical.options": {"Jokers": 1}})))


@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_json_may_be_nested_32_deep(opening, closing):
    def nested(depth):
        inner = opening * (depth - 1) + "0" + closing * (depth - 1)
        return edited(FOREIGN, {"meta": json.loads(inner)})

    assert mjpf.read(nested(32)).kind == "deal"
    with pytest.raises(RecordError, match="nested deeper"):
        mjpf.read(nested(33))


def test_a_set_must_be_large_enough_for_its_seats():
    small = {"game.ruleset": "simplified"}  # 108 tiles, 14 of them dead
    assert mjpf.read(edited(FOREIGN, small | {"game.seats": 7})).kind == "deal"
    with pytest.raises(RecordError, match="108 tiles are too few for 8 seats"):
        mjpf.read(edited(FOREIGN, small | {"game.seats": 8}))


def test_the_deal_of_another_apps_resume_keeps_its_seats_and_bonus_tiles():
    odd = {"game.seats": 3, "game.ruleset": "riichi-lite", "uses": ["bonus-tiles"]}
    deal = mjpf.deal_of(mjpf.read(edited(FOREIGN, FOREIGN_RESUME | odd)))
    assert (deal.kind, deal.data["uses"], deal.data["game"]["seats"]) == (
        "deal",
        ["bonus-tiles"],
        3,
    )


def test_absent_fields_have_their_documented_meaning(resume):
    assert load.game_of(mjpf.read(edited(resume, {"classical.manager": GONE}))).manager == 0
    assert "manager" not in write.resume(evolve(new_game(), manager=0)).data["classical"]
    session = load.game_to_play(mjpf.deal(1))
    assert (session.human, session.game.standing.wind, session.training) == (0, 0, False)
    assert load.game_to_play(mjpf.tournament(1, matches=1)).human == 0


@pytest.mark.parametrize(("size", "last"), [(108, 107), (116, 143), (136, 135), (144, 143)])
def test_show_deals_from_a_set_of_the_size_given(command, size, last):
    shown = command("show", "--json", "--tiles", size, mjpf.deal(1).code()).json
    assert (len(shown["ids"]), max(shown["ids"]), shown["deadWall"]) == (size, last, 14)
    assert ("EW" in shown["wall"]) == (size >= 136)


def test_show_gives_a_hands_seed_and_winner(command, save):
    shown = command("show", "--json", save, "--hand", 1).json
    ends = [record.final_position() for record in finished_game().game.history]
    assert [hand["winner"] for hand in shown["hands"]] == [e.win and e.win.seat for e in ends]
    assert shown["hand"]["seed"] == "1"
    seedless = write.position(write.without_secrets(play(new_game(), hands=1)))
    assert command("show", "--json", seedless.code()).json["hand"]["seed"] is None


def test_a_result_is_played_with_the_receivers_clock():
    result = write.result(finished_game(), 1)
    assert load.game_to_play(result, options=Options(timeout=3)).game.options.timeout == 3


def test_a_flag_that_cannot_apply_is_refused(command):
    command("show", write.resume(new_game()).code(), "--hand", 1).refused("no hand on record")
    command("show", write.resume(new_game()).code(), "--tiles", 136).refused("played with")
    command("convert", mjpf.deal(1).code(), "-", "--hand", 1).refused("no hands")


def test_a_challenge_announces_its_score_and_is_no_branch():
    challenge = write.challenge(finished_game())
    [remark] = load.game_to_play(challenge).remarks
    assert f"{challenge.data['result']['gain']:+}" in remark
    assert not mjpf.read(edited(challenge.data, {"requires": ["branch"]})).is_branch


def test_a_branch_frees_only_its_own_seat_of_a_robot():
    session = new_game(people=tuple(evolve(person, robot="basic") for person in PEOPLE))
    players = write.branch(play(session, steps=20), 5, 1).data["classical"]["players"]
    assert [player.get("robot") for player in players] == ["basic", None, "basic", "basic"]


def test_a_game_with_nobody_seated_is_shared_with_four_players():
    alone = write.position(play(new_game(), steps=5))
    empty = write.position(evolve(play(new_game(), steps=5), people=()))
    for document in (alone, empty):
        assert [player["id"] for player in document.data["classical"]["players"]] == [1, 2, 3, 4]
        assert "manager" not in document.data["classical"]


@pytest.mark.parametrize(("played", "matches", "seed"), [(0, 1, 1), (0, 2, None), (1, 2, 1)])
def test_seeds_are_told_only_after_the_last_match(played, matches, seed):
    tournament = Tournament(5, matches, ((0, 0, 0, 0),) * played)
    told = write.without_secrets(evolve(finished_game(), tournament=tournament))
    assert (told.game.schedule.seed, told.game.history[0].wall.seed) == (seed, seed)


def test_a_game_is_over_if_its_hands_or_its_flag_say_so():
    unflagged = edited(write.resume(finished_game()).data, {"classical.over": GONE})
    assert load.game_of(mjpf.read(unflagged)).game.over
    ended = play(new_game(), hands=1)
    ended.game.play(0, mv.SetOption("NoLimit", 1))
    ended.game.over = True
    game = load.game_of(write.resume(ended)).game
    assert game.over and game.options.no_limit


def test_a_file_has_names_as_typed_and_a_field_to_a_line():
    text = write.resume(new_game(people=(Person(1, "東風"), *PEOPLE[1:]))).json()
    assert '\n      {"id": 1, "name": "東風"},\n' in text
    assert '\n    "seed": "1",\n' in text


def test_the_deal_of_another_apps_branch_starts_afresh():
    fork = {"requires": ["event-log", "branch"], "events": [{}], "game.branchPointIndex": 1}
    document = mjpf.read(edited(FOREIGN, FOREIGN_RESUME | fork | {"game.recordSeat": 0}))
    assert mjpf.deal_of(document).data["game"] == FOREIGN["game"]


def test_only_a_record_of_play_must_announce_a_seat_taken_over():
    taken = {"game.recordSeat": 3}
    foreign = {"kind": "result", "requires": ["result"], "result": {}}
    assert mjpf.read(edited(FOREIGN, foreign | taken)).kind == "result"
    assert mjpf.read(edited(mjpf.deal(1).data, taken)).kind == "deal"
    with pytest.raises(RecordError, match="taken over"):
        mjpf.read(edited(write.result(finished_game(), 1).data, taken))


def test_show_has_a_deals_wind_and_invents_no_matches(command):
    def shown(data):
        return command("show", "--json", "-", stdin=data).json

    assert shown(edited(mjpf.deal(1).data, {"classical.wind": 2}))["wind"] == 2
    assert shown(edited(FOREIGN, {}))["wind"] == 0
    assert shown(edited(FOREIGN, {**BUNDLE, "tournament": {"seed": "1"}}))["matchSeeds"] == []


def opened_with(east, south=""):
    """A hand dealt these tiles, with East about to move. The rest are in order."""
    held = [*parse_tiles(f"{east} {south}")]
    rest = sorted([*PLAYING] * 4)
    for tile in held:
        rest.remove(tile)
    session = new_game(Flowers=0)
    wall = Wall.from_tiles(held + rest, bytes([0] * 14 + [1] * 13 + [2, 3] * 13))
    session.game.deal(wall)
    for seat in range(4):
        session.game.play(seat, mv.FinishOpening())
    return session


def test_a_hand_won_on_the_deal_names_easts_last_tile():
    session = opened_with("123B 456B 789B 123D RD RD")
    session.game.play(0, mv.MahJong())
    # The second red dragon: copies take their ids in the wall's order.
    won = {"mahJong": {"seat": 0, "tile": {"id": 31 * 4 + 1, "kind": "RD"}}}
    assert write.resume(session).data["events"][-1] == won


def test_a_swapped_tile_keeps_its_id_in_the_wall():
    session = opened_with("123B 456B 789B 123D RD WD")
    red, green, white = parse_tiles("RD GD WD")
    session.game.play(0, mv.SwapTile(red, green))
    session.game.play(0, mv.SwapTile(white, red))  # the three other reds lie before that one
    for _ in range(3):
        session.game.play(0, mv.SwapTile(session.game.hand.position.holdings[0].tiles[0], red))
    swaps = [event["swap"] for event in write.resume(session).data["events"][4:]]
    assert [swap["new"]["id"] for swap in swaps[1:]] == [red * 4 + n for n in (1, 2, 3, 0)]


def test_going_out_after_a_pung_names_the_tile_that_was_claimed():
    session = opened_with("123B 456B 789B 123D RD WD", "123C 456C 789C 99D RD RD")
    [red] = parse_tiles("RD")
    moves = [mv.Discard(red), mv.Pung(), mv.Pass(), mv.Pass()]
    for seat, move in [*enumerate(moves), (1, mv.MahJong())]:
        session.game.play(seat, move)
    assert write.resume(session).data["events"][-1]["mahJong"]["tile"]["id"] == red * 4
