"""How a table says no."""


class Refusal(Exception):
    """A request is turned down. The message is for the client."""


class TableFault(Refusal):
    """Our own exception at a table. It has been logged, and the table is closed."""
