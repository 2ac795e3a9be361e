"""What a client sends. Nothing changes until the server announces it."""

from attrs import field, frozen

from protocol.codec import EXTENSION, Decoder, Message, Word
from protocol.tiles import Place, Tile


class Request(Message):
    """A message from a client."""

    __slots__ = ()


@frozen
class Connect(Request):
    """Ask for a seat. With id 0 the server chooses the id."""

    version: int
    id: int
    name: str


@frozen
class AuthInfo(Request):
    scheme: Word
    password: str = field(repr=False)


@frozen
class NewAuthInfo(Request):
    scheme: Word
    password: str = field(repr=False)


@frozen
class Disconnect(Request):
    """Leave the table."""


@frozen
class RequestReconnect(Request):
    """Leave the seat but keep the connection, in order to Connect again."""


@frozen
class Ready(Request):
    """Answer a Pause."""


@frozen
class RequestPause(Request):
    text: str


@frozen
class DeclareSpecial(Request):
    """Declare a bonus tile; with no tile, end the opening declarations."""

    ALIAS = "ds"
    tile: Tile


@frozen
class Discard(Request):
    ALIAS = "d"
    tile: Tile
    calling: bool


@frozen
class NoClaim(Request):
    ALIAS = "n"
    serial: int


@frozen
class Chow(Request):
    ALIAS = "c"
    serial: int
    place: Place


@frozen
class Pung(Request):
    ALIAS = "p"
    serial: int


@frozen
class Kong(Request):
    ALIAS = "k"
    serial: int


@frozen
class MahJong(Request):
    serial: int


@frozen
class DeclareClosedKong(Request):
    ALIAS = "ck"
    tile: Tile


@frozen
class AddToPung(Request):
    tile: Tile


@frozen
class QueryMahJong(Request):
    tile: Tile


@frozen
class Pair(Request):
    """Use the winning tile for the pair."""


@frozen
class SpecialSet(Request):
    """Use the winning tile for Thirteen Unique Wonders."""


@frozen
class FormClosedPair(Request):
    tile: Tile


@frozen
class FormClosedPung(Request):
    tile: Tile


@frozen
class FormClosedChow(Request):
    tile: Tile


@frozen
class FormClosedSpecialSet(Request):
    """Declare self-drawn Thirteen Unique Wonders."""


@frozen
class ShowTiles(Request):
    """Finish declaring a losing hand."""


@frozen
class DeclareWashOut(Request):
    """Always refused."""


@frozen
class SetPlayerOption(Request):
    option: Word
    ack: bool
    value: int
    text: str = ""


@frozen
class SetGameOption(Request):
    name: Word
    value: Word


@frozen
class QueryGameOption(Request):
    name: Word


@frozen
class ListGameOptions(Request):
    include_disabled: bool


@frozen
class ChangeManager(Request):
    manager: int


@frozen
class SendMessage(Request):
    addressee: int
    text: str


@frozen
class SaveState(Request):
    filename: str


@frozen
class LoadState(Request):
    filename: str


@frozen
class SwapTile(Request):
    ALIAS = "st"
    id: int
    old: Tile
    new: Tile


# Our extensions. A client sends them only after the server's Hello, and before Connect.


PERSON, ROBOT, PAGE = CLIENT_KINDS = ("person", "robot", "page")


@frozen
class DeclareKind(Request):
    """Say which of `CLIENT_KINDS` the client is."""

    NAME = EXTENSION + "client"
    kind: Word


@frozen
class ChooseTable(Request):
    NAME = EXTENSION + "table"
    name: str


@frozen
class UseToken(Request):
    """Show the token of a seat; with none, ask for one."""

    NAME = EXTENSION + "token"
    token: str = field(repr=False)


@frozen
class UseTicket(Request):
    """From a robot that the server itself has started: the seat that it was sent for."""

    NAME = EXTENSION + "ticket"
    ticket: Word = field(repr=False)


@frozen
class ExpectGame(Request):
    """Have Connect refused unless it leads back to this game."""

    NAME = EXTENSION + "game"
    game: Word


@frozen
class ListTables(Request):
    """Answered by a TableListed for each table, then TablesEnd."""

    NAME = EXTENSION + "tables"


@frozen
class Watch(Request):
    """Follow a table as a spectator, in place of Connect."""

    NAME = EXTENSION + "watch"
    name: str


@frozen
class KnownRules(Request):
    """The ids of the rule sets that the client can play, with spaces between."""

    NAME = EXTENSION + "rules"
    names: str


JOINING = (
    Connect,
    AuthInfo,
    KnownRules,
    DeclareKind,
    ChooseTable,
    UseToken,
    UseTicket,
    ExpectGame,
    Watch,
)
"""The requests that have a meaning only on the way to a table."""

decode = Decoder(Request, globals().values())
"""The request in a frame. Raises `ProtocolError` if there is none."""
