"""The hands of games recorded on the reference, written out and scored as real tiles."""

import gzip
import json

import pytest

from mjserver.rules.melds import Shape
from mjserver.rules.win import Source
from mjserver.rules.written import write_melds
from mjserver.score import score_hand
from protocol.tiles import CODES, format_tiles
from tests.rules.test_recorded_cases import FILES, play_case
from tests.support import needs

EVERY = 8


def at_the_win(record):
    """The position when somebody goes out, with each hand as a person would write it."""
    for hand, _ in record.replay():
        position = hand.position
        if win := position.win:
            return position, [
                _written(holding, win if seat == win.seat else None)
                for seat, holding in enumerate(position.holdings)
            ]
    return None, []


def _written(holding, win):
    tiles = [*holding.tiles]
    melds = holding.melds[: win.sets_before] if win else holding.melds
    tiles += [tile for meld in holding.melds[len(melds) :] for tile in meld.tiles]
    if win and (win.supplier is None or len(melds) < len(holding.melds)):
        tiles.remove(win.tile)
    sets = [
        f"[{format_tiles(m.tiles[1:])}+{CODES[m.tile]}]" if m.annexed else write_melds([m])
        for m in melds
    ]
    return " ".join(
        [*sets, format_tiles([*tiles, *holding.bonus]), f"+{CODES[win.tile]}" if win else ""]
    )


def circumstances(win, holding):
    kong = any(meld.shape is Shape.KONG for meld in holding.melds)
    return {
        "drawn": win.supplier is None,
        "loose": win.source is Source.LOOSE,
        "after_flower": win.source is Source.LOOSE and kong and not win.kong_run,
        "kong_on_kong": win.kong_run == 2,
        "robbed": win.source is Source.ROBBED,
        "discarder": win.supplier,
        "last_tile": win.wall_empty,
        "first_turn": win.seat == 0 and win.discards == 0,
        "first_discard": win.source is Source.DISCARD and win.discards == 1,
        "original_call": win.called,
        "gone": format_tiles(win.exhausted),
        "streak": win.east_wins,
    }


@pytest.mark.parametrize("name", FILES)
def test_a_written_hand_scores_what_the_reference_gave_unless_it_was_declared_badly(name):
    with gzip.open(needs.CASES / f"{name}.jsonl.gz", "rt") as file:
        cases = [case for case in map(json.loads, file.readlines()[::EVERY]) if not case["flags"]]
    same = []
    for case in cases:
        for record, outcome in zip(play_case(case).history, case["outcome"], strict=True):
            position, hands = at_the_win(record)
            for seat, text in enumerate(hands):
                won, options = seat == position.win.seat, position.options.differences()
                how = circumstances(position.win, position.holdings[seat]) if won else {}
                answer = score_hand(
                    text, "classical", options, seat=seat, round=position.standing.wind, **how
                )
                assert answer["score"] >= outcome["scores"][seat], text
                if won:
                    assert (
                        answer["score"] == position.rules.best_score(position, position.win).total
                    )
                same.append(answer["score"] == outcome["scores"][seat])
    assert sum(same) > 0.9 * len(same)
