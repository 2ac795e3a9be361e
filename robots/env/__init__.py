"""Learning to play: environments on the real referee, saved games as arrays, and policies."""

from importlib.util import find_spec

if not (find_spec("pettingzoo") and find_spec("gymnasium")):
    raise ModuleNotFoundError(
        "robots.env needs PettingZoo and Gymnasium, which are in the extra 'rl'. "
        "In a clone of mjserver, run: pip install '.[rl]'"
    )

from robots.env.actions import MOVES
from robots.env.four_seats import env
from robots.env.observations import Observation, fields
from robots.env.one_seat import OneSeat
from robots.env.policy import Policy
from robots.env.saved_games import Decisions, read_games

__all__ = [
    "MOVES",
    "Decisions",
    "Observation",
    "OneSeat",
    "Policy",
    "env",
    "fields",
    "read_games",
]
