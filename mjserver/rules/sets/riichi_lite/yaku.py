"""The yaku, yakuman and fu of riichi-lite."""

from attrs import frozen

from mjserver.rules.score import Award, Entry, counted


@frozen
class Row:
    """A row of the scoring table. `keys` are the `mahjong` package's names for it."""

    name: str
    unit: str
    amount: int
    meaning: str
    example: str
    keys: str = ""
    when_open: int | None = None
    """Where a claimed set lowers the amount; 0 where it rules the row out."""

    def award(self, closed: bool = True) -> Award:
        amount = self.amount if closed or self.when_open is None else self.when_open
        return Award(self.name, (), amount, self.unit)

    def entry(self) -> Entry:
        worth = counted(self.amount, self.unit)
        if self.when_open is not None:
            worth += f", or {self.when_open} if open" if self.when_open else ", closed only"
        return Entry(self.name, worth, self.meaning, self.example)


_CLOSED = "123C 456D 777B 23B 99C +4B"
_OPEN = "[123C] 456D 777B 23B 99C +4B"

YAKU = (
    Row(
        "Riichi",
        "han",
        1,
        "You declared riichi: your hand was closed and one tile from complete.",
        f"{_CLOSED} --riichi",
        keys="riichi",
        when_open=0,
    ),
    Row(
        "Double riichi",
        "han",
        2,
        "You declared riichi with your first discard, before any claim or kong. It "
        "replaces Riichi.",
        f"{_CLOSED} --double-riichi",
        keys="daburu_riichi",
        when_open=0,
    ),
    Row(
        "Closed tsumo",
        "han",
        1,
        "You drew the winning tile for a closed hand.",
        f"{_CLOSED} --drawn",
        keys="tsumo",
        when_open=0,
    ),
    Row(
        "Pinfu",
        "han",
        1,
        "Four chows and a pair that is worth no fu, won on a two-sided wait.",
        "123C 456D 678B 23B 99C +4B",
        keys="pinfu",
        when_open=0,
    ),
    Row(
        "Twin chows",
        "han",
        1,
        "The same chow twice.",
        "123C 123C 777B 23B 99D +4B",
        keys="iipeiko",
        when_open=0,
    ),
    Row(
        "All simples",
        "han",
        1,
        "No ones, nines or honours.",
        "[234C] 456D 777B 23B 88C +4B",
        keys="tanyao",
    ),
    Row(
        "Dragon pung",
        "han",
        1,
        "Each pung or kong of dragons.",
        "[RD RD RD] 456D 777B 23B 99C +4B",
        keys="haku hatsu chun",
    ),
    Row(
        "Seat wind",
        "han",
        1,
        "A pung or kong of your own wind.",
        "[SW SW SW] 456D 777B 23B 99C +4B --seat S",
        keys="seat_wind_east seat_wind_south seat_wind_west seat_wind_north",
    ),
    Row(
        "Round wind",
        "han",
        1,
        "A pung or kong of the round's wind, even if it is also your own.",
        "[SW SW SW] 456D 777B 23B 99C +4B --round S",
        keys="round_wind_east round_wind_south round_wind_west round_wind_north",
    ),
    Row(
        "Replacement",
        "han",
        1,
        "You won with the replacement for a kong.",
        "[1111C] 456D 777B 23B 99C +4B --drawn --loose",
        keys="rinshan",
    ),
    Row(
        "Robbing a kong",
        "han",
        1,
        "You won with a tile that another player was adding to a pung.",
        f"{_OPEN} --robbed",
        keys="chankan",
    ),
    Row(
        "Last draw",
        "han",
        1,
        "You won with the last tile of the live wall.",
        f"{_OPEN} --drawn --last-tile",
        keys="haitei",
    ),
    Row(
        "Last discard",
        "han",
        1,
        "You won with the discard that was made with the live wall empty.",
        f"{_OPEN} --last-tile",
        keys="houtei",
    ),
    Row(
        "Seven pairs",
        "han",
        2,
        "Seven different pairs.",
        "2244C 6688D 3399B RD +RD",
        keys="chiitoitsu",
        when_open=0,
    ),
    Row(
        "Three-suit chows",
        "han",
        2,
        "Chows of the same numbers in all three suits.",
        "234C 234D 234B 67B 99C +8B",
        keys="sanshoku",
        when_open=1,
    ),
    Row(
        "Straight",
        "han",
        2,
        "123, 456 and 789 of one suit.",
        "123C 456C 789C 67B 99D +8B",
        keys="ittsu",
        when_open=1,
    ),
    Row(
        "Outside hand",
        "han",
        2,
        "Every set and the pair has a one, a nine or an honour, with a chow and an honour.",
        "123C 789D 999B 12B NW NW +3B",
        keys="chantai",
        when_open=1,
    ),
    Row(
        "All pungs", "han", 2, "Four pungs or kongs.", "[222C] 444D 777B 33B 99C +3B", keys="toitoi"
    ),
    Row(
        "Three concealed pungs",
        "han",
        2,
        "Three pungs or kongs made without another player's tile.",
        "222C 444D 777B 23B 99C +4B",
        keys="sanankou",
    ),
    Row(
        "Three-suit pungs",
        "han",
        2,
        "Pungs of one number in all three suits.",
        "[222C] 222D 222B 67B 99D +8B",
        keys="sanshoku_douko",
    ),
    Row(
        "Three kongs",
        "han",
        2,
        "Three kongs of any sort.",
        "[2222C] [5555D] {7777B} 23B 99C +4B",
        keys="sankantsu",
    ),
    Row(
        "Terminals and honours",
        "han",
        2,
        "Only ones, nines and honours, with some of both sorts.",
        "[111C] 999D NW NW NW 11B 99B +9B",
        keys="honroto",
    ),
    Row(
        "Small three dragons",
        "han",
        2,
        "Two pungs of dragons and a pair of the third. The pungs score too.",
        "[RD RD RD] GD GD GD WD WD 123C 45D +6D",
        keys="shosangen",
    ),
    Row(
        "Half flush",
        "han",
        3,
        "One suit and honours.",
        "123C 456C 777C 23C NW NW +4C",
        keys="honitsu",
        when_open=2,
    ),
    Row(
        "Pure outside hand",
        "han",
        3,
        "Every set and the pair has a one or a nine, with at least one chow.",
        "123C 789D 999B 12B 99C +3B",
        keys="junchan",
        when_open=2,
    ),
    Row(
        "Two twin chows",
        "han",
        3,
        "Twin chows twice over. It replaces Twin chows and Seven pairs.",
        "123C 123C 567D 56D 99B +7D",
        keys="ryanpeiko",
        when_open=0,
    ),
    Row(
        "Full flush",
        "han",
        6,
        "One suit, and no honours.",
        "123D 345D 678D 999D 5D +5D",
        keys="chinitsu",
        when_open=5,
    ),
)

DORA = Row(
    "Dora",
    "han",
    1,
    "Each tile of the kind that comes after the indicator. Dora are not yaku.",
    f"{_CLOSED} --riichi --indicator 4D",
)

YAKUMAN = (
    Row(
        "Heavenly",
        "yakuman",
        1,
        "East wins with the first draw.",
        f"{_CLOSED} --drawn --first-turn",
        keys="tenhou",
    ),
    Row(
        "Earthly",
        "yakuman",
        1,
        "You are not East, and won with your first draw, before any claim or kong.",
        f"{_CLOSED} --seat S --drawn --first-turn",
        keys="chiihou",
    ),
    Row(
        "Thirteen Orphans",
        "yakuman",
        1,
        "One of each terminal and honour, and one more of any of them.",
        "19C 19D 19B EW SW WW NW RD GD WD +RD",
        keys="kokushi daburu_kokushi",
    ),
    Row(
        "Four concealed pungs",
        "yakuman",
        1,
        "Four pungs or kongs, none made with another player's tile.",
        "222C 444D 777B 333B 9C +9C",
        keys="suuankou suuankou_tanki",
    ),
    Row(
        "Nine Gates",
        "yakuman",
        1,
        "1112345678999 of a suit and one more of it, with nothing declared.",
        "1112345678999C +5C",
        keys="chuuren_poutou daburu_chuuren_poutou",
    ),
    Row(
        "Great three dragons",
        "yakuman",
        1,
        "Pungs of all three dragons.",
        "[RD RD RD] GD GD GD WD WD WD 99C 45D +6D",
        keys="daisangen",
    ),
    Row(
        "Small four winds",
        "yakuman",
        1,
        "Three pungs of winds and a pair of the fourth.",
        "[SW SW SW] WW WW WW NW NW NW EW EW 45D +6D",
        keys="shosuushi",
    ),
    Row(
        "Great four winds",
        "yakuman",
        1,
        "Pungs of all four winds.",
        "[EW EW EW] SW SW SW WW WW WW NW NW 55D +NW",
        keys="daisuushi",
    ),
    Row(
        "All honours",
        "yakuman",
        1,
        "Only winds and dragons, as sets or as seven pairs.",
        "[EW EW EW] SW SW SW RD RD RD GD GD NW NW +NW",
        keys="tsuisou",
    ),
    Row(
        "All terminals",
        "yakuman",
        1,
        "Only ones and nines.",
        "[111C] 999C 111D 99D 11B +1B",
        keys="chinroto",
    ),
    Row(
        "All green",
        "yakuman",
        1,
        "Only the 2, 3, 4, 6 and 8 of bamboos and the green dragon.",
        "[234B] 234B 666B 88B GD GD +8B",
        keys="ryuisou",
    ),
    Row(
        "Four kongs",
        "yakuman",
        1,
        "Four kongs of any sort.",
        "[2222C] [5555D] {7777B} [RD RD RD RD] 9C +9C",
        keys="suukantsu",
    ),
)
"""Any of these replaces all yaku, dora and fu."""

BASE_FU = Row("Base", "fu", 20, "Every hand of four sets and a pair.", f"{_CLOSED} --drawn")
SEVEN_PAIRS_FU = Row(
    "Base for seven pairs",
    "fu",
    25,
    "Seven pairs have these fu and no others, and they are not rounded.",
    "2244C 6688D 3399B RD +RD",
)
CLOSED_RON_FU = Row(
    "Closed ron",
    "fu",
    10,
    "You won a closed hand with another player's tile.",
    f"{_CLOSED} --riichi",
)
FU = (
    BASE_FU,
    SEVEN_PAIRS_FU,
    CLOSED_RON_FU,
    Row(
        "Tsumo",
        "fu",
        2,
        "You drew the winning tile, and the hand is not Pinfu.",
        f"{_CLOSED} --drawn",
        keys="tsumo",
    ),
    Row(
        "Open pung of simples",
        "fu",
        2,
        "Each pung of a number from 2 to 8, made with another player's tile.",
        "[222C] 456D 678B 23B 88C +4B",
        keys="open_pon",
    ),
    Row(
        "Concealed pung of simples",
        "fu",
        4,
        "Each pung of a number from 2 to 8, made without another player's tile.",
        "222C 456D 678B 23B 88C +4B",
        keys="closed_pon",
    ),
    Row(
        "Open pung of terminals or honours",
        "fu",
        4,
        "Each pung of ones, nines or honours, made with another player's tile.",
        "[RD RD RD] 456D 678B 23B 88C +4B",
        keys="open_terminal_pon",
    ),
    Row(
        "Concealed pung of terminals or honours",
        "fu",
        8,
        "Each pung of ones, nines or honours, made without another player's tile.",
        "RD RD RD 456D 678B 23B 88C +4B",
        keys="closed_terminal_pon",
    ),
    Row(
        "Open kong of simples",
        "fu",
        8,
        "Each kong of a number from 2 to 8, made with another player's tile.",
        "[2222C] 456D 678B 23B 88C +4B",
        keys="open_kan",
    ),
    Row(
        "Concealed kong of simples",
        "fu",
        16,
        "Each kong of a number from 2 to 8, made without another player's tile.",
        "{2222C} 456D 678B 23B 88C +4B",
        keys="closed_kan",
    ),
    Row(
        "Open kong of terminals or honours",
        "fu",
        16,
        "Each kong of ones, nines or honours, made with another player's tile.",
        "[RD RD RD RD] 456D 678B 23B 88C +4B",
        keys="open_terminal_kan",
    ),
    Row(
        "Concealed kong of terminals or honours",
        "fu",
        32,
        "Each kong of ones, nines or honours, made without another player's tile.",
        "{RD RD RD RD} 456D 678B 23B 88C +4B",
        keys="closed_terminal_kan",
    ),
    Row(
        "Value pair",
        "fu",
        2,
        "A pair of dragons, of your own wind or of the round's.",
        "123C 456D 678B 23B RD RD +4B --riichi",
        keys="valued_pair",
    ),
    Row(
        "Double wind pair",
        "fu",
        4,
        "A pair of a wind that is both your own and the round's.",
        "123C 456D 678B 23B EW EW +4B --riichi",
        keys="double_valued_pair",
    ),
    Row(
        "One-sided wait",
        "fu",
        2,
        "The winning tile makes the pair, the middle of a chow, the 3 of 123 or the 7 of 789.",
        "[234C] 456D 678B 24B 88C +3B",
        keys="penchan kanchan pair_wait",
    ),
    Row(
        "Open ron with no fu",
        "fu",
        2,
        "An open hand that would have only the base, so that it is rounded up to 30.",
        "[234C] 456D 678B 23B 88C +4B",
        keys="hand_without_fu",
    ),
)
