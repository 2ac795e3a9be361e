"""What a server sends, and what an .mjs file holds."""

from attrs import field, frozen

from protocol import codec
from protocol.codec import EXTENSION, Decoder, Tiles, Word
from protocol.tiles import Place, Tile, Wind


class Notice(codec.Message):
    """A message from a server."""

    __slots__ = ()


@frozen
class ConnectReply(Notice):
    """Id 0 is a refusal, and the text says why."""

    version: int
    id: int
    text: str = ""


@frozen
class AuthReqd(Notice):
    scheme: Word
    text: str = ""


@frozen
class Player(Notice):
    """Adds or renames a player; an empty name removes one."""

    id: int
    name: str


@frozen
class Game(Notice):
    east: int
    south: int
    west: int
    north: int
    wind: Wind
    east_wins: int
    first_east: int
    east_total: int
    south_total: int
    west_total: int
    north_total: int
    version: int
    manager: int


@frozen
class GameOption(Notice):
    setter: int
    name: Word
    type: Word
    min_version: int
    enabled: bool
    value: Word
    description: str


@frozen
class StartPlay(Notice):
    id: int


@frozen
class StopPlay(Notice):
    text: str


@frozen
class Pause(Notice):
    exempt: int
    requester: int
    text: str


@frozen
class PlayerReady(Notice):
    id: int


@frozen
class NewRound(Notice):
    wind: Wind


@frozen
class NewHand(Notice):
    east: int
    side: int
    stack: int


@frozen
class PlayerDraws(Notice):
    id: int
    tile: Tile


@frozen
class PlayerDrawsLoose(Notice):
    id: int
    tile: Tile


@frozen
class PlayerDeclaresSpecial(Notice):
    id: int
    tile: Tile


@frozen
class PlayerDiscards(Notice):
    id: int
    tile: Tile
    serial: int
    calling: bool


@frozen
class PlayerDoesntClaim(Notice):
    id: int
    serial: int
    timeout: bool


@frozen
class PlayerClaimsChow(Notice):
    id: int
    serial: int
    place: Place


@frozen
class PlayerClaimsPung(Notice):
    id: int
    serial: int


@frozen
class PlayerClaimsKong(Notice):
    id: int
    serial: int


@frozen
class PlayerClaimsMahJong(Notice):
    id: int
    serial: int


@frozen
class ClaimDenied(Notice):
    id: int
    text: str


@frozen
class PlayerChows(Notice):
    id: int
    tile: Tile
    place: Place


@frozen
class PlayerPungs(Notice):
    id: int
    tile: Tile


@frozen
class PlayerKongs(Notice):
    id: int
    tile: Tile


@frozen
class PlayerPairs(Notice):
    id: int
    tile: Tile


@frozen
class PlayerDeclaresClosedKong(Notice):
    id: int
    tile: Tile
    serial: int


@frozen
class PlayerAddsToPung(Notice):
    id: int
    tile: Tile
    serial: int


@frozen
class DangerousDiscard(Notice):
    id: int
    serial: int
    no_choice: bool


@frozen
class CanMahJong(Notice):
    tile: Tile
    answer: bool


@frozen
class PlayerMahJongs(Notice):
    id: int
    tile: Tile


@frozen
class PlayerRobsKong(Notice):
    id: int
    tile: Tile


@frozen
class PlayerFormsClosedPair(Notice):
    id: int
    tile: Tile


@frozen
class PlayerFormsClosedPung(Notice):
    id: int
    tile: Tile


@frozen
class PlayerFormsClosedChow(Notice):
    id: int
    tile: Tile


@frozen
class PlayerSpecialSet(Notice):
    id: int
    tile: Tile
    tiles: Tiles


@frozen
class PlayerFormsClosedSpecialSet(Notice):
    id: int
    tiles: Tiles


@frozen
class PlayerShowsTiles(Notice):
    id: int
    tiles: Tiles


@frozen
class HandScore(Notice):
    id: int
    score: int
    text: str


@frozen
class Settlement(Notice):
    east: int
    south: int
    west: int
    north: int
    text: str


@frozen
class WashOut(Notice):
    text: str


@frozen
class GameOver(Notice):
    """The last hand has been settled."""


@frozen
class PlayerOptionSet(Notice):
    option: Word
    ack: bool
    value: int
    text: str = ""


@frozen
class InfoTiles(Notice):
    id: int
    text: str


@frozen
class ChangeManager(Notice):
    requester: int
    manager: int


@frozen
class Message(Notice):
    """Chat. Sender 0 is the server, and addressee 0 is everybody."""

    sender: int
    addressee: int
    text: str


@frozen
class StateSaved(Notice):
    id: int
    filename: str


@frozen
class Error(Notice):
    seqno: int
    text: str


@frozen
class Reconnect(Notice):
    """Asks the client to send Connect again."""


@frozen
class Redirect(Notice):
    address: str


@frozen
class SwapTile(Notice):
    id: int
    old: Tile
    new: Tile


@frozen
class Wall(Notice):
    """Every tile in drawing order. In files only."""

    tiles: Tiles


@frozen
class Comment(Notice):
    NAME = "#"
    text: str


# Our extensions, which other clients take for comments.


@frozen
class Hello(Notice):
    """Greets each new connection: this server understands our extensions."""

    NAME = EXTENSION + "hello"
    release: Word


@frozen
class Joined(Notice):
    """Follows ConnectReply. `game` is the same for as long as the game lasts."""

    NAME = EXTENSION + "joined"
    game: Word
    table: str


@frozen
class Token(Notice):
    """The secret without which this seat is given to nobody."""

    NAME = EXTENSION + "token"
    token: Word = field(repr=False)


@frozen
class TableListed(Notice):
    NAME = EXTENSION + "table"
    name: Word
    state: Word
    present: int
    watching: int


@frozen
class TablesEnd(Notice):
    """Ends a list of tables."""

    NAME = EXTENSION + "tables-end"


@frozen
class Progress(Notice):
    """Follows Game: how many hands and rounds have been completed."""

    NAME = EXTENSION + "progress"
    hands: int
    rounds: int


@frozen
class StandIn(Notice):
    """A robot has taken over a player's seat, or handed it back."""

    NAME = EXTENSION + "stand-in"
    id: int
    active: bool


@frozen
class SeedPromised(Notice):
    """Before an unseeded hand: the SHA-256 of `SEED:SALT`."""

    NAME = EXTENSION + "seed-hash"
    digest: Word


@frozen
class SeedRevealed(Notice):
    """After that hand: what was hashed."""

    NAME = EXTENSION + "seed"
    seed: int
    salt: Word


@frozen
class Rules(Notice):
    """Before Game, unless the game is Chinese Classical: its rule set."""

    NAME = EXTENSION + "rules"
    name: Word
    revision: int


@frozen
class Stakes(Notice):
    """Follows Rules: the counters, and the points on the table, before the hand in play."""

    NAME = EXTENSION + "stakes"
    counters: int
    deposits: int


@frozen
class HouseRule(Notice):
    """An option of Chinese Classical that xmj does not have."""

    NAME = EXTENSION + "house-rule"
    name: Word
    value: int


@frozen
class Indicator(Notice):
    NAME = EXTENSION + "indicator"
    tile: Tile


@frozen
class KongShown(Notice):
    """The player's next face-down kong is turned over."""

    NAME = EXTENSION + "kong-shown"
    id: int
    tile: Tile


@frozen
class BonusOffered(Notice):
    """The bonus tile just declared may be robbed. It is answered as a kong is."""

    NAME = EXTENSION + "bonus-offered"
    id: int
    tile: Tile
    serial: int


@frozen
class Paid(Notice):
    """Just before WashOut: each seat's gain."""

    NAME = EXTENSION + "paid"
    east: int
    south: int
    west: int
    north: int
    text: str


decode = Decoder(Notice, globals().values())
"""The notice in a frame. Raises `ProtocolError` if there is none."""
