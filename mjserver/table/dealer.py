"""Dealing hands, with the promise and the proof of each secret seed."""

import secrets

from mjserver.rules.events import Event
from mjserver.rules.fairness import seed_digest
from mjserver.rules.game import Game
from mjserver.rules.wall import Wall
from protocol import notices as nt


class Dealer:
    __slots__ = ("_promises", "_rounds_told", "salt")

    def __init__(self, game: Game, salt: str, *, promises: bool) -> None:
        self.salt = salt
        """Of the seed that was promised for the hand in play."""
        self._promises = promises
        self._rounds_told = game.standing.rounds

    def deal(self, game: Game) -> tuple[list[nt.Notice], list[Event]]:
        """Returns what comes before NewHand, and the deal. Raises `WallError`."""
        wall, standing = None, game.standing
        if game.schedule.is_secret:
            wall = Wall.from_seed(secrets.randbits(64), game.options)
        events = game.deal(wall)
        self.salt = secrets.token_hex(16) if wall and self._promises else ""
        notices: list[nt.Notice] = []
        if digest := self.promise(game):
            notices.append(nt.SeedPromised(digest))
        if standing.rounds != self._rounds_told:
            self._rounds_told = standing.rounds
            notices.append(nt.NewRound(standing.wind))
        return notices, events

    def promise(self, game: Game) -> str:
        """The digest of the seed of the hand in play, if one was promised."""
        seed = game.hand.wall.seed if game.hand and self.salt else None
        return "" if seed is None else seed_digest(seed, self.salt)

    def reveal(self, wall: Wall) -> list[nt.Notice]:
        salt, self.salt = self.salt, ""
        return [nt.SeedRevealed(wall.seed, salt)] if salt and wall.seed is not None else []
