"""Everything that scores in Chinese Classical, declared once, where its options can read it.

`sets.classical.items` says when each applies.
"""

from attrs import frozen

from mjserver.rules.option import DOUBLE, LIMIT_PERCENT

LIMIT = 100 * LIMIT_PERCENT


@frozen
class Item:
    name: str
    option: str
    """The option that sets its worth. Files and saves hold this name, so it never changes."""
    worth: int | str
    """The usual one, written as a score option is; or the field of `Options`, if xmj has it."""
    meaning: str
    example: str


_PLAIN = "[123C] 456D 777B 23B 99C +4B"
_CLOSED = "123C 456D 777B 23B 99C +4B"

EVERY_HAND = (
    Item(
        "Exposed minor pung",
        "ExposedMinorPung",
        2,
        "Each pung of a number from 2 to 8, made with another player's tile.",
        "[222C] 456D 678B 23B 88C +4B",
    ),
    Item(
        "Concealed minor pung",
        "ConcealedMinorPung",
        4,
        "Each pung of a number from 2 to 8, made without another player's tile.",
        "222C 456D 678B 23B 88C +4B",
    ),
    Item(
        "Exposed major pung",
        "ExposedMajorPung",
        4,
        "Each pung of ones, nines or honours, made with another player's tile.",
        "[111C] 456D 678B 23B 88C +4B",
    ),
    Item(
        "Concealed major pung",
        "ConcealedMajorPung",
        8,
        "Each pung of ones, nines or honours, made without another player's tile.",
        "111C 456D 678B 23B 88C +4B",
    ),
    Item(
        "Exposed minor kong",
        "ExposedMinorKong",
        8,
        "Each kong of a number from 2 to 8, made with another player's tile.",
        "[2222C] 456D 678B 23B 88C +4B",
    ),
    Item(
        "Concealed minor kong",
        "ConcealedMinorKong",
        16,
        "Each kong of a number from 2 to 8, made without another player's tile.",
        "{2222C} 456D 678B 23B 88C +4B",
    ),
    Item(
        "Exposed major kong",
        "ExposedMajorKong",
        16,
        "Each kong of ones, nines or honours, made with another player's tile.",
        "[1111C] 456D 678B 23B 88C +4B",
    ),
    Item(
        "Concealed major kong",
        "ConcealedMajorKong",
        32,
        "Each kong of ones, nines or honours, made without another player's tile.",
        "{1111C} 456D 678B 23B 88C +4B",
    ),
    Item(
        "Pair of dragons",
        "PairOfDragons",
        2,
        "Each pair of dragons.",
        "[123C] 456D 777B 23B RD RD +4B",
    ),
    Item(
        "Pair of own wind",
        "PairOfOwnWind",
        2,
        "A pair of your seat's wind.",
        "[123C] 456D 777B 23B SW SW +4B --seat S",
    ),
    Item(
        "Pair of prevailing wind",
        "PairOfPrevailingWind",
        2,
        "A pair of the round's wind, even if it is also your own.",
        "[123C] 456D 777B 23B SW SW +4B --round S",
    ),
    Item(
        "Set of dragons",
        "SetOfDragons",
        DOUBLE,
        "Each pung or kong of dragons.",
        "[RD RD RD] 456D 777B 23B 99C +4B",
    ),
    Item(
        "Set of own wind",
        "SetOfOwnWind",
        DOUBLE,
        "A pung or kong of your seat's wind.",
        "[SW SW SW] 456D 777B 23B 99C +4B --seat S",
    ),
    Item(
        "Set of prevailing wind",
        "SetOfPrevailingWind",
        DOUBLE,
        "A pung or kong of the round's wind, even if it is also your own.",
        "[SW SW SW] 456D 777B 23B 99C +4B --round S",
    ),
    Item(
        "Little Three Dragons",
        "LittleThreeDragons",
        DOUBLE,
        "Two sets of dragons and a pair of the third.",
        "[RD RD RD] GD GD GD WD WD 123C 45D +6D",
    ),
    Item(
        "Big Three Dragons",
        "BigThreeDragons",
        2 * DOUBLE,
        "Sets of all three dragons.",
        "[RD RD RD] GD GD GD WD WD WD 99C 45D +6D",
    ),
    Item(
        "Little Four Winds",
        "LittleFourWinds",
        DOUBLE,
        "Three sets of winds and a pair of the fourth.",
        "[SW SW SW] WW WW WW NW NW NW EW EW 45D +6D",
    ),
    Item(
        "Big Four Winds",
        "BigFourWinds",
        2 * DOUBLE,
        "Sets of all four winds.",
        "[EW EW EW] SW SW SW WW WW WW NW NW NW 5D",
    ),
    Item(
        "Three concealed pungs",
        "ThreeConcealedPungs",
        DOUBLE,
        "Three or more concealed pungs or kongs.",
        "222C 444D 777B 23B 99C +4B",
    ),
)

BONUS = (
    Item("Flower or season", "FlowerOrSeason", 4, "Each bonus tile.", f"{_PLAIN} 2F"),
    Item(
        "Own flower",
        "FlowersOwnEach",
        "flowers_own_each",
        "The flower that has your seat's number.",
        f"{_PLAIN} 1F",
    ),
    Item(
        "Own season",
        "FlowersOwnEach",
        "flowers_own_each",
        "The season that has your seat's number.",
        f"{_PLAIN} 1S",
    ),
    Item(
        "Own flower and season",
        "FlowersOwnBoth",
        "flowers_own_both",
        "Both bonus tiles that have your seat's number.",
        f"{_PLAIN} 1F 1S",
    ),
    Item(
        "All four flowers",
        "FlowersBouquet",
        "flowers_bouquet",
        "The whole set of flowers.",
        f"{_PLAIN} 1F 2F 3F 4F",
    ),
    Item(
        "All four seasons",
        "FlowersBouquet",
        "flowers_bouquet",
        "The whole set of seasons.",
        f"{_PLAIN} 1S 2S 3S 4S",
    ),
)

PURITY = (
    Item(
        "One suit only",
        "OneSuitOnly",
        3 * DOUBLE,
        "One suit, and no honours.",
        "[123D] 345D 678D 999D 5D +5D",
    ),
    Item(
        "One suit with honours",
        "OneSuitWithHonours",
        DOUBLE,
        "One suit, and winds or dragons.",
        "[123C] 456C 777C 23C NW NW +4C",
    ),
    Item(
        "All majors",
        "AllMajors",
        DOUBLE,
        "Only ones, nines and honours.",
        "[111C] 999D NW NW NW 11B 99B +9B",
    ),
    Item(
        "All honours",
        "AllHonours",
        2 * DOUBLE,
        "Only winds and dragons. All majors scores too.",
        "[EW EW EW] SW SW SW RD RD RD GD GD NW NW +NW",
    ),
    Item(
        "All terminals",
        "AllTerminals",
        2 * DOUBLE,
        "Only ones and nines. All majors scores too.",
        "[111C] 999C 111D 99D 11B +1B",
    ),
    Item(
        "Semi-concealed",
        "ConcealedAlmost",
        "concealed_almost",
        "Nothing was exposed before the winning tile, yet the hand is not fully concealed.",
        _CLOSED,
    ),
)
"""For the winner, and for losers under LosersPurity."""

WINNER = (
    Item("Going out", "MahJongScore", "mah_jong_score", "Every winning hand.", _PLAIN),
    Item(
        "Seven pairs",
        "SevenPairsVal",
        "seven_pairs_val",
        "Seven pairs, at a table where they make a complete hand.",
        "2244C 6688D 3399B RD +RD",
    ),
    Item(
        "Winning from the wall",
        "WinningFromTheWall",
        2,
        "You drew the winning tile, and it was not a loose tile.",
        f"{_PLAIN} --drawn",
    ),
    Item(
        "Fishing the eyes, minor",
        "FishingTheEyesMinor",
        2,
        "The winning tile makes the pair that goes with four sets, and is from 2 to 8.",
        "[123C] 456D 777B 234B 5C +5C",
    ),
    Item(
        "Fishing the eyes, major",
        "FishingTheEyesMajor",
        4,
        "The winning tile makes the pair that goes with four sets, and is a major.",
        "[123C] 456D 777B 234B 9C +9C",
    ),
    Item(
        "Filling the only place",
        "FillingTheOnlyPlace",
        2,
        "No other kind would make four sets and a pair, bar kinds with all four on the table.",
        "[123C] 456D 777B 24B 99C +3B",
    ),
    Item(
        "No score hand",
        "NoScoreHand",
        DOUBLE,
        "Four chows, and a pair that is not of dragons, your own wind or the round's.",
        "[123C] 456D 678B 23B 99C +4B",
    ),
    Item("No chows", "NoChows", DOUBLE, "Four pungs or kongs.", "[222C] 444D 777B 33B 99C +3B"),
    Item(
        "Fully concealed",
        "ConcealedFully",
        "concealed_fully",
        "Nothing is exposed, and the winning tile was not a discard.",
        f"{_CLOSED} --drawn",
    ),
    Item(
        "Winning with a loose tile",
        "WinningWithALooseTile",
        DOUBLE,
        "You won with a replacement from the back of the wall.",
        "[1111C] 456D 777B 23B 99C +4B --drawn --loose",
    ),
    Item(
        "Bottom of the sea",
        "BottomOfTheSea",
        DOUBLE,
        "You won with the live wall empty.",
        f"{_PLAIN} --last-tile",
    ),
    Item(
        "Robbing a kong",
        "RobbingAKong",
        DOUBLE,
        "You won with a tile that another player was making into a kong.",
        f"{_PLAIN} --robbed",
    ),
    Item(
        "Original Call",
        "OriginalCall",
        DOUBLE,
        "You declared Original Call with your first discard.",
        f"{_CLOSED} --original-call",
    ),
    Item(
        "Heaven's Blessing",
        "HeavensBlessing",
        LIMIT,
        "East wins without having discarded.",
        f"{_CLOSED} --drawn --first-turn",
    ),
    Item(
        "Earth's Blessing",
        "EarthsBlessing",
        LIMIT,
        "You won with East's first discard.",
        f"{_CLOSED} --seat S --first-discard",
    ),
    Item(
        "Gathering Plum Blossom from the Roof",
        "GatheringPlumBlossom",
        LIMIT,
        "You won with a loose tile that is the 5 of circles.",
        "[1111C] 46D 777B 234B 99C +5D --drawn --loose",
    ),
    Item(
        "Catching the Moon from the Bottom of the Sea",
        "CatchingTheMoon",
        LIMIT,
        "You won with the 1 of circles, as the last live tile or a discard after it.",
        "[123C] 23D 777B 234B 99C +1D --drawn --last-tile",
    ),
    Item(
        "Scratching a Carrying Pole",
        "ScratchingACarryingPole",
        LIMIT,
        "You robbed a kong of the 2 of bamboos.",
        "[123C] 456D 777B 34B 99C +2B --robbed",
    ),
    Item(
        "Kong upon Kong",
        "KongUponKong",
        LIMIT,
        "A kong's loose tile made another kong, whose loose tile won.",
        "[1111C] {7777B} 456D 23B 99C +4B --kong-on-kong",
    ),
    Item(
        "Four Kongs",
        "FourKongs",
        LIMIT,
        "Four kongs of any sort.",
        "[2222C] [5555D] {7777B} [RD RD RD RD] 9C +9C",
    ),
    Item(
        "Buried Treasure",
        "BuriedTreasure",
        LIMIT,
        "Four pungs or kongs, fully concealed.",
        "222C 444D 777B 333B 9C +9C --drawn",
    ),
    Item(
        "Three Great Scholars",
        "ThreeGreatScholars",
        LIMIT,
        "Sets of all three dragons, and no chow.",
        "[RD RD RD] GD GD GD WD WD WD 99C 55D +5D",
    ),
    Item(
        "Four Blessings o'er the Door",
        "FourBlessings",
        LIMIT,
        "Sets of all four winds.",
        "[EW EW EW] SW SW SW WW WW WW NW NW 55D +NW",
    ),
    Item(
        "All Honours",
        "AllHonoursHand",
        LIMIT,
        "Only winds and dragons.",
        "[EW EW EW] SW SW SW RD RD RD GD GD NW NW +NW",
    ),
    Item(
        "Heads and Tails",
        "HeadsAndTails",
        LIMIT,
        "Only ones and nines.",
        "[111C] 999C 111D 99D 11B +1B",
    ),
    Item(
        "Imperial Jade",
        "ImperialJade",
        LIMIT,
        "Only the 2, 3, 4, 6 and 8 of bamboos and the green dragon.",
        "[234B] 234B 666B 88B GD GD +8B",
    ),
    Item(
        "Nine Gates",
        "NineGates",
        LIMIT,
        "You waited with 1112345678999 of a suit, none of it declared.",
        "1112345678999C +5C",
    ),
    Item(
        "Wriggling Snake",
        "WrigglingSnake",
        LIMIT,
        "One suit: sets of 1 and 9, a pair of 2, 5 or 8, and the other numbers in chows.",
        "[111C] 22C 345C 67C 999C +8C",
    ),
    Item(
        "Concealed Clear Suit",
        "ConcealedClearSuit",
        LIMIT,
        "One suit and no honours, fully concealed.",
        "123D 345D 678D 999D 5D +5D --drawn",
    ),
    Item(
        "Thirteen Unique Wonders",
        "ThirteenUniqueWonders",
        LIMIT,
        "One of each major, and one more of any of them.",
        "19C 19D 19B EW SW WW NW RD GD WD +RD",
    ),
    Item(
        "East's 13th consecutive win",
        "EastsThirteenthWin",
        LIMIT,
        "East wins for the 13th time in a row. Wash-outs do not break the run.",
        f"{_PLAIN} --streak 12",
    ),
)

ITEMS = {item.name: item for item in (*EVERY_HAND, *BONUS, *PURITY, *WINNER)}
