"""For each step of each lesson, a beginner's mistake and then the right answer."""

ANSWERS = {
    "tiles": [
        ("8D", "4D"),
        ("2B", "1B"),
        ("3C", "7C"),
        ("EW", "NW"),
        ("1B EW NW RD", "EW NW RD GD"),
    ],
    "sets": [
        ("6D 7D", "9B 9B"),
        ("9B 9B RD", "7C 7C 7C"),
        ("7C 6D 8D", "2B 3B 4B"),
        ("8C 9C 1C", "4D 5D 6D"),
        ("9B", "5D"),
    ],
    "turn": [("d5B", "dNW"), ("d3D", "dRD"), ("d4C", "d9C")],
    "claiming": [("n", "p"), ("d2C", "dNW"), ("n", "cM"), ("d9B", "d9C"), ("cL", "n")],
    "going-out": [("d4D", "dNW"), ("5D", "6D"), ("n", "m"), ("dRD", "m")],
    "kongs": [("d2F", "b2F"), ("d7C", "K7C"), ("dRD", "dNW"), ("p", "k"), ("d9B", "m")],
    "scoring": [("d9C", "m"), ("37", "36"), ("38", "72"), ("24", "72"), ("72", "144"), ("4", "8")],
    "danger": [("9C", "5D"), ("d9C", "d5D"), ("EW", "WD"), ("d5D", "d9C")],
}
