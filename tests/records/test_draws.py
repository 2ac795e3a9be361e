"""A new game from a seed deals what MJPF deals, and keeps what another app's deal says."""

import json

import pytest
from attrs import fields_dict

from mjserver import mjpf
from mjserver.cli.new_game import GameFlags, game_from
from mjserver.records.documents import load, write
from mjserver.records.files import load_file, load_game, save_game
from mjserver.rules import moves as mv
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from protocol import notices as nt
from protocol.tiles import BONUS, CODES
from tests.records import schema
from tests.records.games import play
from tests.support import needs, servers
from tests.support.servers import serving

SEED = 12648430
VECTORS = {
    int(v["seed"]): v for v in needs.vectors()["walls"] if (v["tiles"], v["hand_size"]) == (144, 13)
}
OLD = needs.DATA / "saves-version-1"


def expected(seed):
    east, *others = VECTORS[seed]["replaced"]
    return [*map(sorted, [[*east, VECTORS[seed]["first_draw"]], *others])]


def opening_hands(session):
    """Once everybody has declared their bonus tiles at the first chance."""
    game = session.game
    game.deal()
    position = game.hand.position
    while position.phase is Phase.OPENING:
        [seat] = position.awaited()
        bonus = [tile for tile in position.holdings[seat].tiles if tile in BONUS]
        game.play(seat, mv.DeclareBonus(bonus[0]) if bonus else mv.FinishOpening())
    return [sorted(CODES[tile] for tile in holding.tiles) for holding in position.holdings]


def foreign(spec="1.3.0", uses=(), tournament=None, **game):
    data = json.loads((needs.DATA / "mjpf" / "example-deal.mjpf").read_text())
    data |= {"spec": spec, "uses": [*uses], "game": data["game"] | {"seed": str(SEED)} | game}
    if tournament is not None:
        data |= {"kind": "tournament-bundle", "requires": ["tournament-bundle"]}
        data["tournament"] = {"seed": "1", **tournament}
    return mjpf.read(json.dumps(data))


def hands_on_server(folder, *flags):
    with serving(folder, *flags) as server:
        clients = server.seat_four()
        hands = {}

        def all_opened():
            for seat, client in enumerate(clients):
                if any(done.id == client.view.id for done in opened(client)):
                    hands.setdefault(seat, sorted(CODES[t] for t in client.view.view.mine.tiles))
            return len(hands) == 4

        def opened(client):
            return [n for n in client.all(nt.PlayerDeclaresSpecial) if n.tile not in BONUS]

        servers.play(clients, all_opened)
    return [hands[seat] for seat in range(4)]


def test_the_server_deals_mjpfs_hands_from_a_seed(tmp_path):
    assert hands_on_server(tmp_path, "--seed", SEED) == expected(SEED)


def game_for(**given):
    unset = dict.fromkeys(fields_dict(GameFlags)) | {"no_special_scores": False}
    return game_from(GameFlags(**unset | given))


@pytest.mark.parametrize("seed", VECTORS)
def test_every_way_to_give_a_seed_deals_mjpfs_hands(seed, command):
    ours, theirs = mjpf.deal(seed), foreign(seed=str(seed), ruleset="mcr")
    played = play(load.game_to_play(theirs), hands=1)
    for document in (
        *(ours, theirs, mjpf.deal_of(ours), mjpf.deal_of(theirs)),
        *(write.deal_of(played), write.challenge(played), write.result(played)),
        mjpf.read(command("deal", "--seed", seed).out),
    ):
        assert opening_hands(load.game_to_play(document)) == expected(seed)
    assert opening_hands(game_for(seed=seed)) == expected(seed)


def test_matches_draw_as_mjpf_does():
    for session in (
        game_for(match_seed=SEED),
        load.game_to_play(mjpf.tournament(SEED, matches=2)),
        load.game_to_play(foreign(tournament={}), matches=2),
    ):
        assert session.game.options.flowers_loose


def test_the_user_can_have_xmjs_draws(tmp_path):
    (tmp_path / "xmj").write_text("FlowersLoose 0")
    deal = mjpf.deal(SEED, options={"FlowersLoose": 0})
    for session in (
        game_for(),
        game_for(seed=SEED, option_file=tmp_path / "xmj"),
        game_for(load_game=mjpf.deal(SEED).code(), option_file=tmp_path / "xmj"),
        load.game_to_play(deal, options=Options(flowers_loose=True)),
    ):
        assert not session.game.options.flowers_loose


def test_documents_without_the_option_play_as_they_did():
    _, south, west, _ = opening_hands(game_for(load_game=str(OLD / "deal.mjpf"), seed=SEED))
    assert "7B" in south and "2C" in west and "WW" not in west
    assert not load_file(OLD / "bundle.mjpf").game.options.flowers_loose


def test_the_deal_of_a_hand_played_with_xmjs_draws_is_that_hand(command, save):
    for arguments in (("deal", "--from", save), ("result", save, "--challenge")):
        ran = command(*arguments)
        assert ran.json["classical"]["options"]["FlowersLoose"] == 0
        assert "FlowersLoose off" in ran.err


@pytest.mark.parametrize(("given", "seed"), [("-1", 2**64 - 1), ("+7", 7), (-(2**63), 2**63)])
def test_a_seed_can_have_a_sign(given, seed, command):
    assert command("deal", "--seed", given).json["game"]["seed"] == str(seed)


@pytest.mark.parametrize(
    ("ruleset", "uses"), [("mcr", []), ("riichi-lite", []), ("riichi-lite", ["bonus-tiles"])]
)
@pytest.mark.parametrize("name", ["save.mjpf", "save.mjs"])
def test_what_is_made_from_a_deal_keeps_its_ruleset(ruleset, uses, name, tmp_path):
    session = play(load.game_to_play(foreign(ruleset=ruleset, uses=uses)), steps=9)
    save_game(session, tmp_path / name)
    save = write.resume(play(load_file(tmp_path / name), hands=1))
    for made in (
        *(save, mjpf.deal_of(save), mjpf.challenge(save), mjpf.result(save)),
        *(mjpf.one_hand(save), mjpf.branch(save, at=3, seat=1)),
    ):
        schema.validate(made.data)
        assert made.data["game"]["ruleset"] == ruleset
        assert ("bonus-tiles" in made.data["uses"]) == (ruleset == "mcr" or bool(uses))
        assert load_game(made.code()).game.options.flowers == session.game.options.flowers


def test_a_ruleset_is_not_kept_for_a_wall_without_its_tiles():
    session = load.game_to_play(foreign(ruleset="mcr"))
    session.game.options = Options(flowers=False)
    assert write.deal_of(session).data["game"]["ruleset"] == "riichi-lite"


def test_a_later_versions_tier_and_mode_are_taken_as_the_default():
    document = foreign("1.4.0", ruleset="mcr", tier="grandmaster", mode="blitz")
    session = load.game_to_play(document)
    assert (session.tier, session.training) == ("veryGood", False)
    assert mjpf.read(document.code()).data["game"]["tier"] == "grandmaster"


def test_a_later_versions_ruleset_is_shown_and_not_played(command):
    code = foreign("1.10.0", ruleset="sichuan").code()
    assert "rule set that we do not know" in command("check", code).out
    assert f"Seed {SEED}" in command("show", code).out
    assert command("show", code, "--tiles", 144, "--json").json["ids"] == VECTORS[SEED]["ids"]
    assert command("deal", "--from", code).json["game"]["ruleset"] == "sichuan"
    for document in (mjpf.read(code), foreign("1.4.0", tournament={"ruleset": "sichuan"})):
        with pytest.raises(mjpf.RecordError, match=r"sichuan.*shown but not played"):
            load.game_to_play(document, matches=1)
    with pytest.raises(mjpf.RecordError, match="ruleset must be one of"):
        foreign("1.4.0", ruleset="\x1b[2J")
