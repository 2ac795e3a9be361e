"""How a table says no."""


class Refusal(Exception):
    """A request is turned down. The message is for the client."""
