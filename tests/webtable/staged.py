"""Games on walls that are stacked for a test, as documents to open at the table."""

from collections import Counter

from attrs import evolve

from mjserver.records.documents import write
from mjserver.records.people import Person
from mjserver.records.session import GameSession
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.notation import read_move
from mjserver.rules.options import Options
from mjserver.rules.position import Phase
from mjserver.rules.standing import Standing
from mjserver.rules.wall import SINGLY, Wall
from protocol.tiles import BONUS, PLAYING, parse_tiles

OPENED = "Ef Sf Wf Nf"
# No two alike and no two in reach of a chow: these can claim nothing.
ODD_WEST = "19C 19D 159B EW SW WW NW GD WD"
ODD_NORTH = "19C 19D 169B EW SW WW NW GD WD"


def stacked(
    east, south, west=ODD_WEST, north=ODD_NORTH, *, draws="", loose="", moves="", **options
):
    """A game that deals these hands, then gives these draws, and has had these moves."""
    hands = [iter(parse_tiles(hand)) for hand in (east, south, west, north)]
    front = [*(next(hands[seat]) for seat in SINGLY), *parse_tiles(draws)]
    back = parse_tiles(loose)[::-1]
    rest = Counter([*[*PLAYING] * 4, *BONUS]) - Counter([*front, *back])
    game = Game(Options().changed({"Timeout": 0, **options}))
    game.deal(Wall.from_tiles([*front, *rest.elements(), *back], SINGLY))
    return played(game, moves)


def played(game, moves):
    for word in moves.split():
        game.play(*read_move(word))
    return game


def document(game, human=0, name="", **more):
    """The text of a file in which whoever opens it is player `human`."""
    people = [Person(n + 1, name, None if n == human else "basic") for n in range(4)]
    return write.resume(GameSession(game, tuple(people), human=human, **more)).json()


def every_claim(**options):
    """East has discarded 5B, which South can take for three chows, a pung, a kong or the win."""
    east, south = "5B 258C 258D 28B EW SW WW NW GD", "3455567B 222D RD RD RD"
    west = ODD_WEST.replace("159B", "149B")
    moves = f"{OPENED} Ed8C Sn Wn Nn Sd4C En Wn Nn Wd4C En Sn Nn Nd4C En Sn Wn Ed5B"
    return stacked(east, south, west, draws="444C 7C 7C", moves=moves, **options)


def two_can_win(**options):
    """South and North can both go out on East's first discard."""
    east, south = "5B 258C 178D 28B EW SW WW NW GD", "77C 222333D 46B RD RD RD"
    return stacked(east, south, north="22C 444555666D 46B", moves=f"{OPENED} Ed5B", **options)


def last_hand(staged=every_claim):
    """The same as the last hand of a game, in which player 0 is South."""
    record = staged(NumRounds=1).hand.record()
    game = Game()
    game.resume(evolve(record, standing=Standing(dealer=3, hands=3)))
    return game


def two_suits(**options):
    """East waits with characters and wins with the fourth draw. South holds only circles."""
    east, south = "222333444555C 6C RD", "222333444555D 7D"
    return stacked(east, south, draws="RD 3B 3B 6C", moves=OPENED, **options)


def far_from_winning(**more):
    """Nobody holds a pair, or two tiles of a chow."""
    south = "258C 258D 28B EW SW WW NW GD"
    return stacked(f"{south} WD", south, moves=OPENED, **more)


def crowded():
    """East has four kongs and all the bonus tiles, and the wall is nearly gone."""
    game = stacked(
        "2222C 2222D 3333B 12F",
        "345678C 345678D 7B",
        draws="34F 1234S RD RD",
        loose="RD RD 7B 8B",
        moves="Eb1F Eb2F Eb3F Eb4F Eb1S Eb2S Eb3S Eb4S",
    )
    for kong in ("2C", "2D", "3B", "RD"):
        played(game, f"EK{kong} Sn Wn Nn")
    position = played(game, OPENED).hand.position
    while position.live_tiles > 3 or position.turn or position.phase is Phase.CLAIMS:
        seat = position.awaited()[0]
        drawn = position.holdings[seat].last_drawn
        game.play(seat, mv.Pass() if position.phase is Phase.CLAIMS else mv.Discard(drawn))
    return game


def missed_win():
    """South lets the win of `every_claim` go, and then all discard what they draw to a wash-out."""
    game = every_claim()
    position = game.hand.position
    while game.hand:
        seat = position.awaited()[0]
        drawn = position.holdings[seat].last_drawn
        game.play(seat, mv.Pass() if position.phase is Phase.CLAIMS else mv.Discard(drawn))
    return game
