"""The error that a page is shown."""


class RequestError(Exception):
    """A page's request cannot be granted. The message says why, to the person who made it."""


class SeatLost(RequestError):
    """The page's token no longer holds a seat, though its invitation still opens the table."""

    def __str__(self) -> str:
        return "Your seat has been given up. You can still watch."
