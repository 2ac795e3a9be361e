"""Robots for mah-jong. These names are all that a robot's author needs."""

from mjserver.rules.moves import (
    AddToPung,
    Chow,
    ConcealedKong,
    DeclareBonus,
    Discard,
    FinishOpening,
    Kong,
    MahJong,
    Move,
    Pass,
    Pung,
)
from mjserver.rules.view import View
from robots.outlook import Outlook, outlook
from robots.strategy import Strategy

__all__ = [
    "AddToPung",
    "Chow",
    "ConcealedKong",
    "DeclareBonus",
    "Discard",
    "FinishOpening",
    "Kong",
    "MahJong",
    "Move",
    "Outlook",
    "Pass",
    "Pung",
    "Strategy",
    "View",
    "outlook",
]
