"""The tiles at the end of the wall that are never drawn in turn."""

from enum import Enum

from attrs import frozen

from mjserver.rules.option import Option


class TopUp(Enum):
    """What a replacement does to the live wall."""

    NEVER = "never"
    EACH = "one tile for each"
    IN_PAIRS = "two tiles for every two"


@frozen
class DeadWall:
    size: int
    top_up: TopUp


MJPF_WALL = DeadWall(14, TopUp.NEVER)
_MJPF = 1  # the value that switches Classical's dead wall on


def dead_wall_option(*sizes: int) -> Option:
    """The choice between MJPF's wall and a rule book's, which always keeps one of these sizes."""
    meaning = "the tiles left undrawn: MJPF's 14, never topped up, or a number that always stays"
    kept = ((size, f"keep-{size}" if size else "none") for size in sizes)
    labels = ("MJPF's 14", *(f"always {size}" if size else "none" for size in sizes))
    return Option(
        "DeadWall", _MJPF, "nat", meaning, choices=((_MJPF, "mjpf"), *kept), labels=labels
    )


def chosen_dead_wall(value: int) -> DeadWall:
    """What a value of that option means."""
    return MJPF_WALL if value == _MJPF else DeadWall(value, TopUp.EACH)
