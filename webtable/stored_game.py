"""A game in the store, to be read by a worker, since reading it takes longer as it grows."""

from pathlib import Path

from attrs import evolve, frozen

from mjserver.records.documents.write import without_secrets
from mjserver.records.session import GameSession
from mjserver.store.readers import read_game
from webtable.errors import RequestError


@frozen
class StoredGame:
    """What one reader may have of a game, or of one match of a tournament."""

    store: Path
    number: int
    match: int | None
    """From 0, in a tournament."""
    place: int | None
    """The reader's own."""
    whole: bool
    """If not, it has only the finished hands, and no seed that tells of later ones."""

    def read(self) -> GameSession:
        _, _, session = read_game(self.store, self.number)
        if not session.people:
            raise RequestError("The game has not started yet")
        if self.place is not None and self.place != session.own_place:
            session = evolve(session, human=self.place, to_beat=None)  # that was another's
        return session if self.whole else without_secrets(session)
