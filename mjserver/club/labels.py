"""What a club's game is played for, as the label that its table keeps and never reads."""

FRIENDLY = "friendly"
RATED = "rated"


def of_round(round_id: int) -> str:
    return f"round {round_id}"


def of_event(event_id: int) -> str:
    return f"event {event_id}"


def parse(label: str) -> tuple[str, int]:
    """Its kind, which is friendly, rated, round or event, and the id of a round or an event."""
    kind, _, number = label.partition(" ")
    return kind, int(number or 0)


def is_rated(label: str) -> bool:
    return label == RATED or label.startswith("round ")
