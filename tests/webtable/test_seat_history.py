"""What a seat records of its table, with no server."""

import pytest

from mjserver.rules.events import visible_to
from mjserver.rules.fairness import seed_digest
from mjserver.wire.client_state import ClientState
from mjserver.wire.events import notice_for
from mjserver.wire.setup import game_notice, new_hand_notice
from protocol import notices as nt
from tests.support import games
from webtable.seat_history import SeatHistory

IDS = (1, 2, 3, 4)


@pytest.mark.parametrize("honest", [True, False])
def test_a_deal_that_fails_its_check_is_shown_in_the_result_and_the_chat(honest):
    game = games.new_game(3)
    seed = game.schedule.seed_for(0) + (not honest)
    record = games.play(game, until=lambda game: game.history).history[0]
    seen = filter(None, (visible_to(0, event) for event in record.events()))
    notices = [
        nt.ConnectReply(1111, 1),
        game_notice(record.standing, IDS, 1111, 0),
        nt.SeedPromised(seed_digest(seed, "salt")),
        new_hand_notice(record.standing, IDS),
        *(notice_for(event, IDS) for event in seen),
        nt.SeedRevealed(seed, "salt"),
    ]
    history = SeatHistory(client := ClientState())
    for notice in notices:
        history.hear(notice, client.hear(notice))
    warning = (
        "Hand 1 fails the check for a fair deal: a tile drawn is not the one that the seed gives."
    )
    assert history.results[0].get("unfair") == (None if honest else warning)
    assert [line["text"] for line in history.chat] == ([] if honest else [warning])
