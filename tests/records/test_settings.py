"""Option files and wall files."""

import pytest

from mjserver.records.errors import RecordError
from mjserver.records.option_file import read_option_file
from mjserver.records.wall_file import read_wall_file
from mjserver.rules.options import Options
from mjserver.rules.wall import BY_FOURS
from protocol.tiles import format_tiles
from tests.support import needs, samples

TILES = [*range(34)] * 4 + [*range(34, 42)]
WALL = "".join(format_tiles(TILES[start : start + 16]) + "\n" for start in range(0, 144, 16))
OPTIONS = "GameOption 0 ScoreLimit nat 0 1 500 the limit\nSevenPairs 1\n"
AS_PEOPLE_SAVE = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "lower": str.lower,
    "upper": str.upper,
    "tabs": lambda text: text.replace(" ", "\t"),
    "spacing": lambda text: text.replace(" ", " \xa0").replace("\n", "  \n \n\n  "),
    "comments": lambda text: "# ours\n" + text.replace("\n", " # 1B 5\n#\n"),
    "no last newline": str.rstrip,
}


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "mine").write_bytes(text.encode(encoding))
        return tmp_path / "mine"

    return write


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE)
def test_how_a_file_was_saved_makes_no_difference(form, file):
    session = AS_PEOPLE_SAVE[form]
    assert read_option_file(file(session(OPTIONS))) == {"ScoreLimit": 500, "SevenPairs": 1}
    wall = read_wall_file(file(session(WALL)))
    assert ([*wall.tiles], wall.deal, wall.seed) == (TILES, BY_FOURS, None)


def test_other_spellings_of_an_option(file):
    text = "flowers off\nNoLimit = Yes\nTimeout 3\nGameOption 0 Timeout int 0 1 4\n# caf\xe9\n"
    text += "GameOption 0 End bool 0 1 1 end of option list"
    assert read_option_file(file(text, "latin-1")) == {"Flowers": 0, "NoLimit": 1, "Timeout": 4}


@pytest.mark.parametrize("worth", [0, 1, 20_000, 10_004, 50_000_000, 100_000_000])
def test_a_worth_is_read_as_we_write_it(worth, file):
    words = Options().find("NoChows").in_words(worth)
    assert read_option_file(file(f"NoChows {words}")) == {"NoChows": worth}


def test_an_option_file_that_the_reference_accepts(file):
    assert read_option_file(file(samples.OPTION_FILE)) == {
        "Timeout": 30,
        "ScoreLimit": 500,
        "MahJongScore": 10,
        "SevenPairs": 1,
        "DeadWall16": 1,
        "NumRounds": 2,
    }


def test_the_presets():
    presets = {p.stem: read_option_file(p) for p in (needs.ROOT / "option-files").iterdir()}
    assert presets == {
        "millington": {"MahJongScore": 10, "DeadWall16": 1, "KongHas3Types": 1},
        "singapore": {"DiscDoubles": 1, "LosersSettle": 0, "EastDoubles": 0},
        "no-flowers": {"Flowers": 0},
        "quick": {"NumRounds": 1, "Timeout": 8},
        "mjpf-draws": {"FlowersLoose": 1},
    }


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Jokers 1", "there is no option called 'Jokers'"),
        ("NumRounds 3", "NumRounds must be 1, 2 or a multiple of 4"),
        ("Timeout -1", "Timeout must be from 0"),
        ("ScoreLimit 1,000", "ScoreLimit must be a whole number"),
        ("ScoreLimit 1 000", "ScoreLimit must be a whole number, not '1 000'"),
        ("NoChow 2 doubles", "there is no option called 'NoChow'"),
        ("NoChows two doubles", "NoChows must be a worth such as '4 points'"),
        ("Flowers 2", "Flowers must be 0 or 1"),
        ("Flowers", "'Flowers' is neither"),
        ("GameOption 0 Flowers nat 0 1 1", "Flowers has the type bool"),
        ("GameOption 0 Flowers bool 0 1", ".* is neither"),
    ],
)
def test_a_bad_option_is_refused_by_file_line_and_cause(line, reason, file):
    with pytest.raises(RecordError, match=f"mine: line 3: {reason}"):
        read_option_file(file(f"# ours\r\n\r\n{line}\r\nTimeout 1"))


def test_a_wall_line_from_a_save_is_a_wall_file(file):
    line = "Wall " + format_tiles(TILES[:136]) + " --" * 8
    assert [*read_wall_file(file(line)).tiles] == TILES[:136]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (WALL.replace("2C", "1C", 1), "line 7: this is the fifth 1C"),
        (WALL.replace("2F", "1F"), "line 9: this is the second 1F"),
        (WALL.replace("2C", "0C", 1), "line 1: '0C' is not a tile"),
        (WALL.replace("2C", "", 1), "line 9: a wall has 136 or 144 tiles, not 143"),
        (format_tiles(TILES[8:]), "line 1: a wall of 136 tiles has no flowers"),
        ("", "a wall has 136 or 144 tiles, not 0"),
        (" " * 2**20, "it is over the limit"),
    ],
    ids=range(7),
)
def test_a_bad_wall_is_refused_by_file_line_and_cause(text, reason, file):
    with pytest.raises(RecordError, match=f"mine: {reason}"):
        read_wall_file(file(text))


@pytest.mark.parametrize("read", [read_option_file, read_wall_file])
def test_a_file_that_cannot_be_read_is_named(read, file, tmp_path):
    with pytest.raises(RecordError, match=r"mine: .*UTF-16"):
        read(file(OPTIONS, "utf-16"))
    with pytest.raises(RecordError, match="none: No such file"):
        read(tmp_path / "none")
