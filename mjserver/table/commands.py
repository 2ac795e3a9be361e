"""What the server, or the program that embeds it, can tell a table to do."""

from collections.abc import Mapping

from attrs import frozen

from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.table.client import Client


@frozen
class AddRobots:
    """Give robots these places for good, where nobody is sitting."""

    robots: Mapping[int, Person]


@frozen
class WaitFor:
    """Send any stand-in away, and wait for the player."""

    player_id: int


@frozen
class StandInFor:
    """Let a robot play until the player is back."""

    player_id: int


@frozen
class Release:
    """Take a seat from its player, for whoever comes next or for `AddRobots`."""

    player_id: int


@frozen
class TakeBack:
    player_id: int


@frozen
class AnnounceResult:
    """A verdict or standings in words, for the clients that cannot have them as values."""

    text: str


@frozen
class Announce:
    text: str


@frozen
class Saved:
    player_id: int
    file: str


@frozen
class Load:
    """Put a saved game on the table. Everybody there then joins it anew."""

    asker: Client
    session: GameSession


@frozen
class NextGame:
    """The same players go on to another game."""

    session: GameSession


@frozen
class LastHand:
    """End the game with the hand in play, or at once if it is between hands."""


@frozen
class Finish:
    """Say that the game is over."""


@frozen
class Halt:
    """Stop play without a word, until `Resume`."""


@frozen
class Resume:
    """Play on, if everybody is here."""


@frozen
class Close:
    reason: str


SeatCommand = WaitFor | StandInFor | Release
Command = (
    AddRobots
    | SeatCommand
    | TakeBack
    | Announce
    | AnnounceResult
    | Saved
    | Load
    | NextGame
    | LastHand
    | Finish
    | Halt
    | Resume
    | Close
)
