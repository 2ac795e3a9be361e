"""Robots for mah-jong. These names are all that a robot's author needs."""

from mjserver.rules.melds import Meld, Shape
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
from protocol.tiles import Place, format_tiles, parse_tiles
from robots.outlook import Outlook, outlook
from robots.strategy import Strategy
from robots.tiers import Basic, Moderate, VeryGood, Wizard

__all__ = [
    "AddToPung",
    "Basic",
    "Chow",
    "ConcealedKong",
    "DeclareBonus",
    "Discard",
    "FinishOpening",
    "Kong",
    "MahJong",
    "Meld",
    "Moderate",
    "Move",
    "Outlook",
    "Pass",
    "Place",
    "Pung",
    "Shape",
    "Strategy",
    "VeryGood",
    "View",
    "Wizard",
    "format_tiles",
    "outlook",
    "parse_tiles",
]
