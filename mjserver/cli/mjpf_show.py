"""A document's summary in words and tiles."""

from collections.abc import Iterator, Sequence

from mjserver.records.documents.document import Document
from mjserver.records.documents.jsontext import Json, brief
from mjserver.records.people import player_label
from mjserver.rules.sets.registry import DEFAULT_RULES, RULE_SETS, rule_set
from protocol.text import printable
from protocol.tiles import TILE_BY_CODE, WIND_NAMES

_TILES_A_LINE = 24
_PHASES = {
    "opening": "to make opening declarations",
    "turn": "to move",
    "claims": "to claim or pass",
    "placing": "to place a chow",
    "declaring": "to declare their sets",
}


def heading(document: Document) -> str:
    kind = "branch" if document.is_branch else document.kind.replace("-", " ")
    rules = document.our_rules.title if document.our_rules else document.envelope.game.ruleset
    origin = "" if document.ours else " from another app"
    view = "view-only " * document.view_only
    return f"A {view}{rules} {kind}{origin} (MJPF {document.envelope.spec[:40]})"


def played_under(names: Sequence[str]) -> str:
    """Which rules a document will be played under, given the ids of those that it can be."""
    first, *others = map(rule_set, names)
    choices = "".join(
        f"; --rules {rules.id} plays it under {rules.title} rules" for rules in others
    )
    return f"mj-server plays it under {first.title} rules{choices}"


def lines(summary: Json) -> Iterator[str]:
    foreign_resume = summary["kind"] == "resume" and not summary["ours"]
    if summary["rules"] and not (summary["viewOnly"] or foreign_resume):
        yield f"{played_under(summary['rules'])}."
    seat = _seat(summary["humanSeat"])
    yield f"Your seat: {seat}. Robots: {summary['tier']}. Mode: {summary['mode']}."
    if summary["options"]:
        yield "Options: " + ", ".join(_options(summary))
    if summary.get("toBeat") is not None:
        yield f"Score to beat: {summary['toBeat']:+}"
    elif summary["ours"] and summary["kind"] == "result":
        yield _our_result(summary["result"])
    elif "result" in summary:
        yield f"Result, as it stands: {printable(brief(summary['result'], 2000))}"
    if summary.get("notPlayed"):
        yield f"Note: {summary['notPlayed']}"
    if "wall" in summary:
        yield from _deal(summary)
    elif "players" in summary:
        yield from _game(summary)
    elif "matchSeeds" not in summary:
        yield f"Seed {summary['seed']}. To see its wall, say with --tiles how many tiles it has."
    else:
        yield f"Tournament seed: {summary['seed']}"
        if summary["matches"] is None:
            yield "It does not say how many matches: give mj-server --matches N."
        yield from (f"Match {n}: seed {seed}" for n, seed in enumerate(summary["matchSeeds"], 1))


def _seat(seat: int) -> str:
    return WIND_NAMES[seat] if seat < 4 else f"Seat {seat}"


def _our_result(result: Json) -> str:
    seat, text = result["seat"], f"Result: {_seat(result['seat'])} made {result['gain']:+}"
    if result.get("totals"):
        return f"{text} in the last hand, and ended the game on {result['totals'][seat]:+}."
    return f"{text} in this hand."


def _rows(title: str, tiles: Sequence[str]) -> Iterator[str]:
    yield f"\n{title}"
    for start in range(0, len(tiles), _TILES_A_LINE):
        yield "  " + " ".join(tiles[start : start + _TILES_A_LINE])


def _hands(title: str, hands: list[list[str]]) -> Iterator[str]:
    yield f"\n{title}"
    for seat, tiles in enumerate(hands):
        yield f"  {_seat(seat):<7}{' '.join(sorted(tiles, key=TILE_BY_CODE.__getitem__))}"


def _options(summary: Json) -> Iterator[str]:
    """As an option file would have them."""
    rules = DEFAULT_RULES if summary["classical"] else RULE_SETS.get(summary["ruleset"])
    for name, value in summary["options"].items():
        option = rules.options.offered.get(name) if rules else None
        yield f"{printable(name)} {option.in_words(value) if option else value}"


def _deal(deal: Json) -> Iterator[str]:
    wall, dead = deal["wall"], deal["deadWall"]
    wind = WIND_NAMES[deal["wind"]]
    named = deal["ruleset"] + " for other apps" * deal["classical"]
    yield f"Seed {deal['seed']}. Rule set {named}, {deal['tiles']} tiles. {wind} round."
    if deal["kind"] == "resume":
        yield "We cannot read that app's events. This is its deal."
    yield from _hands("Opening hands", deal["dealt"])
    first = wall[len(deal["dealt"]) * deal["handSize"]]
    yield f"  East then draws {first}."
    if [*map(sorted, deal["dealt"]), first] != [*map(sorted, deal["replaced"]), deal["firstDraw"]]:
        yield from _hands("With bonus tiles replaced from the dead wall", deal["replaced"])
        yield f"  East then draws {deal['firstDraw']}."
        as_classical = deal["classical"] and deal["rules"][:1] == [DEFAULT_RULES.id]
        if as_classical and not deal["options"].get("FlowersLoose"):
            yield "  FlowersLoose is off, so mj-server replaces them from the live wall instead."
    yield from _rows("Wall, from the first tile dealt", wall[:-dead])
    yield from _rows("Dead wall, drawn from its end", wall[-dead:])


def _game(game: Json) -> Iterator[str]:
    people = game["players"]
    names = [player_label(player["id"], printable(player["name"])) for player in people]
    names = names or [player_label(number) for number in range(1, 5)]
    if matches := game["tournament"]:
        yield f"Match {len(matches['results']) + 1} of {matches['matches']}."
    if game["branch"]:
        yield f"You take over at event {game['branchPointIndex']}."
    state = f"{WIND_NAMES[game['wind']]} round, {names[game['dealer']]} is East"
    yield f"\n{'Final scores' if game['over'] else f'Scores ({state})'}"
    for name, player in zip(names, people, strict=False):
        robot = f" ({player['robot']} robot)" if player["robot"] else ""
        yield f"  {player['total']:6d}  {name}{robot}"
    if game["counters"] or game["deposits"]:
        yield f"  Counters: {game['counters']}. Points on the table: {game['deposits']}."
    if len(game["hands"]) > 1:
        yield "\nHands"
        yield from (f"  {_outcome(hand, names)}" for hand in game["hands"])
    if game["hand"]:
        yield from _hand(game["hand"], names)


def _outcome(hand: Json, names: list[str]) -> str:
    head, winner = f"Hand {hand['number']}, {WIND_NAMES[hand['wind']]} round", hand["winner"]
    if hand["phase"] != "over":
        return f"{head}: in play"
    if winner is None:
        return f"{head}: wash-out"
    return f"{head}: {names[(hand['dealer'] + winner) % 4]} wins, {hand['changes'][winner]:+}"


def _hand(hand: Json, names: list[str]) -> Iterator[str]:
    yield f"\n{_outcome(hand, names)}" + (f" (seed {hand['seed']})" if hand["seed"] else "")
    yield from _hands("Opening hands", [seat["dealt"] for seat in hand["seats"]])
    yield "\nEvents, by the numbers that `mjpf branch --at` takes (passes are left out)"
    for index, words in enumerate(hand["events"]):
        if not words.endswith(" passes"):
            yield f"  {index:4d}  {words}"
    yield f"\nPosition, with {hand['liveTiles']} live tiles left ([exposed], (concealed))"
    for seat, held in enumerate(hand["seats"]):
        melds = [
            ("[{}]" if m["exposed"] else "({})").format(" ".join(m["tiles"])) for m in held["melds"]
        ]
        yield f"  {WIND_NAMES[seat]}, {names[(hand['dealer'] + seat) % 4]}"
        yield f"    hand      {' '.join([*held['concealed'], *melds])}"
        yield from (
            f"    {key:<10}{' '.join(held[key])}" for key in ("bonus", "discards") if held[key]
        )
        if held["explanation"]:
            yield from (f"      {line}" for line in held["explanation"].splitlines())
    if hand["awaited"]:
        yield f"{', '.join(map(_seat, hand['awaited']))} {_PHASES[hand['phase']]}."
