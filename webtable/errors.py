"""The error that a page is shown."""


class RequestError(Exception):
    """A page's request cannot be granted. The message says why, to the person who made it."""
