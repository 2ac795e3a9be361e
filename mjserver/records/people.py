"""Who plays a game: people, and robots by tier."""

from typing import Literal, get_args

from attrs import frozen

Tier = Literal["basic", "moderate", "veryGood", "wizard"]
TIERS: tuple[Tier, ...] = get_args(Tier)
DEFAULT_TIER: Tier = "veryGood"

PersonalityName = Literal["quick", "pungs", "concealed", "majors", "oneSuit", "erratic"]

MAX_NAME = 64
MAX_ID = 2**31 - 1


@frozen
class Person:
    """One of a game's four players, human or not."""

    id: int
    name: str
    """Empty in anything made for sharing: anybody may then take the seat."""
    robot: Tier | None = None
    """Set for one of the server's own robots."""
    personality: PersonalityName | None = None
    """What such a robot leans towards, if anything."""

    @property
    def label(self) -> str:
        return player_label(self.id, self.name)


def player_label(player_id: int, name: str = "") -> str:
    """What a player is called, with or without a name."""
    return name or f"Player {player_id}"
