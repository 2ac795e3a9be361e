"""A whole pad worked out from its first hand, so that a correction reaches every later one."""

from attrs import asdict

from mjserver.rules.sets.registry import rule_set
from mjserver.rules.standing import Standing
from mjserver.rules.written import HandError
from webtable.messages import Json
from webtable.pad.csv_export import as_csv
from webtable.pad.hand_json import heading, problem_text, result
from webtable.pad.messages import Pad
from webtable.pad.real_hand import RealHand
from webtable.rules_json import options_for


def score_sheet(pad: Pad) -> Json:
    """A hand that a correction has made impossible has a `problem`, and pays nothing."""
    options = options_for(pad.rules)
    rules, standing, over, lines = rule_set(options.rules), Standing(), False, []
    for entry in pad.hands:
        line: Json = {"heading": heading(standing, rules), "before": asdict(standing)}
        lines.append(line)
        if over:
            line["problem"] = "The game was over before this hand"
            continue
        hand = RealHand(entry, standing, options, pad.names)
        try:
            outcome = hand.outcome()
        except HandError as error:
            line["problem"], after = problem_text(error), hand.standing_if_unpaid()
        else:
            line["result"], after = result(hand, outcome), outcome.after
        standing, over = after, after.ends_game(standing, options.num_rounds)
    players = [
        {
            "seat": standing.seat_of(player),
            "gain": gain,
            "total": rules.start_points + gain,
            "rank": 1 + sum(other > gain for other in standing.totals),
        }
        for player, gain in enumerate(standing.totals)
    ]
    return {
        "players": players,
        "lines": lines,
        "next": None if over else {"heading": heading(standing, rules), "before": asdict(standing)},
        "csv": as_csv(pad.names, lines),
    }
