"""Our event vocabulary: a hand's events after the deal, as JSON and back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from typing import Annotated, Any

from attrs import frozen

from mjserver.records.documents.converter import structure
from mjserver.records.documents.fields import OneOfFour, OptionName, Points, TileCode
from mjserver.records.documents.jsontext import Json, brief
from mjserver.records.errors import RecordError
from mjserver.rules import events as ev
from mjserver.rules import moves as mv
from mjserver.rules.game import Game
from mjserver.rules.hand import HandRecord
from mjserver.rules.melds import Meld, Shape, claimed_meld
from mjserver.rules.options import Options
from mjserver.rules.replay import BadEvent, replay
from mjserver.rules.result import Figures
from mjserver.rules.sets.registry import rule_set
from mjserver.rules.wall import Wall, kind_of
from protocol.tiles import CODES, HIDDEN, TILE_BY_CODE, Place, Tile

MAX_EVENTS = 10_000

# By name: the event, and its fields as "jsonName" or "jsonName:attribute".
_VOCABULARY: dict[str, tuple[type[ev.Event], str]] = {
    "draw": (ev.Drew, "seat tile loose"),
    "bonus": (ev.BonusDeclared, "seat tile"),
    "endOpening": (ev.OpeningFinished, "seat"),
    "discard": (ev.Discarded, "seat tile calling"),
    "kong": (ev.KongDeclared, "seat tile annexed"),
    "showKong": (ev.KongShown, "seat tile"),
    "offerBonus": (ev.BonusOffered, "seat tile"),
    "indicator": (ev.IndicatorShown, "tile"),
    "pass": (ev.Passed, "seat timedOut:timed_out"),
    "claim": (ev.Claimed, "seat for:claim"),
    "chowGranted": (ev.ChowGranted, "seat tile"),
    "take": (ev.Took, "seat tile set:shape place"),
    "danger": (ev.DangerAnnounced, "seat noChoice:no_choice"),
    "mahJong": (ev.WentOut, "seat tile robbed"),
    "form": (ev.Formed, "seat tile set:shape"),
    "wonders": (ev.WondersShown, "seat tiles tile:claimed"),
    "show": (ev.TilesShown, "seat tiles"),
    "score": (ev.Scored, "seat points:score"),
    "settle": (ev.Settled, "changes"),
    "pay": (ev.Paid, "changes"),
    "washOut": (ev.WashedOut, "abandoned"),
    "option": (ev.OptionSet, "name value"),
    "swap": (ev.TileSwapped, "seat old new"),
}
_NAMES = {kind: name for name, (kind, _) in _VOCABULARY.items()}
_FIELDS = {
    kind: {word.partition(":")[0]: word.rpartition(":")[2] for word in words.split()}
    for kind, words in _VOCABULARY.values()
}
_NUMBERED = (ev.Discarded, ev.KongDeclared, ev.BonusOffered)
_QUOTE_SERIAL = (*_NUMBERED, ev.Passed, ev.Claimed, ev.DangerAnnounced)
_TILE_FIELDS = ("tile", "old", "new")
_FLAGS = ("loose", "calling", "annexed", "timedOut", "noChoice", "robbed", "abandoned")
_PLACES = {"lower": Place.LOWER, "middle": Place.MIDDLE, "upper": Place.UPPER}
_CHOICES: dict[str, dict[str, Any]] = {
    "set": {"chow": Shape.CHOW, "pung": Shape.PUNG, "kong": Shape.KONG, "pair": Shape.PAIR},
    "place": _PLACES,
    "for": {
        **{f"{word}Chow": mv.Chow(place) for word, place in _PLACES.items()},
        "chow": mv.Chow(Place.ANY),
        "pung": mv.Pung(),
        "kong": mv.Kong(),
        "mahJong": mv.MahJong(),
    },
}
_WORDS = {value: word for choices in _CHOICES.values() for word, value in choices.items()}


@frozen
class _TileFields:
    """Its id is checked once the rules have allowed its event."""

    kind: TileCode

    @property
    def tile(self) -> Tile:
        return TILE_BY_CODE[self.kind]


_TYPES: dict[str, Any] = {
    "seat": OneOfFour,
    "tiles": list[_TileFields],
    "changes": list[Points],
    "points": Points,
    "name": OptionName,
    "value": int,
    **dict.fromkeys(_TILE_FIELDS, _TileFields),
    **dict.fromkeys(_FLAGS, bool),
    **{key: Annotated[str, tuple(words)] for key, words in _CHOICES.items()},
}


def logged_events(record: HandRecord) -> list[ev.Event]:
    """Without the deal, which follows from the wall, or denials, which follow from the claims."""
    after_deal = record.events()[len(record.wall.deal) :]
    return [event for event in after_deal if not isinstance(event, ev.ClaimDenied)]


def write_log(record: HandRecord) -> list[Json]:
    copies = _Copies(record.wall, record.options)
    return [_write(event, copies) for event in logged_events(record)]


def play_log(game: Game, wall: Wall, log: Sequence[Any], revision: int) -> None:
    """Deal the game's next hand and play the log, or name its first bad event."""
    if len(log) > MAX_EVENTS:
        raise RecordError(f"events has more than the limit of {MAX_EVENTS:,} entries")
    try:
        replay(
            game,
            wall,
            _events_of(wall, game.options, log),
            Figures.of_events(revision, _scoring(log)),
        )
    except BadEvent as error:
        raise RecordError(f"events[{error.index - len(wall.deal)}]: {error}") from None


def _scoring(log: Sequence[Any]) -> Iterator[ev.Event]:
    """The log's scores and settlement. A malformed one is reported when the replay reaches it."""
    for entry in log:
        if isinstance(entry, dict) and entry.keys() & {"score", "settle", "pay"}:
            with suppress(RecordError):
                yield _read(entry, 0, "")


def _events_of(wall: Wall, options: Options, log: Sequence[Any]) -> Iterator[ev.Event]:
    yield from map(ev.Drew, wall.deal, wall.tiles)
    copies, serial = _Copies(wall, options), 0
    for index, entry in enumerate(log):
        event = _read(entry, serial, f"events[{index}]")
        serial += isinstance(event, _NUMBERED)
        yield event
        # The rules have now allowed it, so its tiles can be followed.
        [(name, fields)] = _write(event, copies).items()
        for key in {*_TILE_FIELDS, "tiles"} & fields.keys():
            if (given := _ids(entry[name][key])) != (true := _ids(fields[key])):
                raise RecordError(
                    f"events[{index}].{name}.{key}: by the wall the id is {true}, not {given}"
                )


def _ids(tiles: Any) -> str:
    listed = tiles if isinstance(tiles, list) else [tiles]
    return " ".join(sorted(brief(tile.get("id")) for tile in listed))


def _write(event: ev.Event, copies: "_Copies") -> Json:
    ids = iter(copies.follow(event))

    def next_tile() -> Json:
        tile_id = next(ids)
        return {"id": tile_id, "kind": CODES[kind_of(tile_id)]}

    fields: Json = {}
    for key, attribute in _FIELDS[event.__class__].items():
        value = getattr(event, attribute)
        if key in _TILE_FIELDS:
            if value != HIDDEN:
                fields[key] = next_tile()
        elif key == "tiles":
            fields[key] = [next_tile() for _ in value]
        elif isinstance(value, Enum | mv.Claim):
            fields[key] = _WORDS[value]
        elif value is not None and value is not False:
            fields[key] = list(value) if key == "changes" else value
    return {_NAMES[event.__class__]: fields}


def _read(entry: Any, serial: int, path: str) -> ev.Event:
    if not isinstance(entry, dict) or len(entry) != 1:
        raise RecordError(f"{path} must be an object with one key, not {brief(entry)}")
    [(name, fields)] = entry.items()
    if name not in _VOCABULARY:
        raise RecordError(f"{path}: there is no event called {brief(name)}")
    if not isinstance(fields, dict):
        raise RecordError(f"{path}.{name} must be an object, not {brief(fields)}")
    kind = _VOCABULARY[name][0]
    optional = {"place": fields.get("set") != "chow", "tile": name in ("mahJong", "wonders")}
    values: dict[str, Any] = {}
    for key, attribute in _FIELDS[kind].items():
        if key in fields and not (key == "place" and optional[key]):
            values[attribute] = _read_field(key, fields[key], f"{path}.{name}.{key}")
        elif key in _FLAGS:
            values[attribute] = False
        elif optional.get(key):
            values[attribute] = HIDDEN if key == "tile" else None
        else:
            raise RecordError(f"{path}.{name}.{key} is missing")
    if kind in _QUOTE_SERIAL:
        values["serial"] = serial + (kind in _NUMBERED)
    return kind(**values)


def _read_field(key: str, given: Any, path: str) -> Any:
    value = structure(given, _TYPES[key], path)
    if isinstance(value, list):
        return tuple(item.tile if isinstance(item, _TileFields) else item for item in value)
    if isinstance(value, _TileFields):
        return value.tile
    return _CHOICES[key][value] if key in _CHOICES else value


class _Copies:
    """Which copy of a kind each event means: of those that a seat holds, the one it got last."""

    def __init__(self, wall: Wall, options: Options) -> None:
        self._wall = list(wall.ids[len(wall.deal) :])
        self._indicators = list(rule_set(options.rules).indicator_places(options))
        self._all = wall.ids
        self._held: list[list[int]] = [[], [], [], []]
        self._offer = 0
        self._just_drew = True
        for seat, tile_id in zip(wall.deal, wall.ids, strict=False):
            self._held[seat].insert(0, tile_id)

    def follow(self, event: ev.Event) -> list[int]:
        """The ids of the event's tiles, in the order of its fields."""
        held = self._held[getattr(event, "seat", 0)]
        match event:
            case ev.Drew():
                held.insert(0, self._wall.pop(-1 if event.loose else 0))
                self._just_drew = True
                return held[:1]
            case ev.Discarded() | ev.BonusDeclared() | ev.KongDeclared():
                concealed_kong = isinstance(event, ev.KongDeclared) and not event.annexed
                self._offer = _take(held, [event.tile] * (4 if concealed_kong else 1))[0]
            case ev.Took():
                meld = claimed_meld(event.shape, event.tile, event.place)
                assert meld is not None
                held.insert(0, self._offer)
                _take(held, meld.tiles)
                self._just_drew = False
            case ev.WentOut(robbed=False) if event.tile != HIDDEN and self._just_drew:
                return _take(held.copy(), [event.tile])
            case ev.IndicatorShown():
                return [self._all[self._indicators.pop(0)]]
            case ev.KongShown():
                return [4 * event.tile]
            case ev.Formed():
                return _take(held, Meld(event.shape, event.tile).tiles)
            case ev.WondersShown() | ev.TilesShown():
                return [*_take(held.copy(), event.tiles), self._offer]
            case ev.TileSwapped():
                place = [*map(kind_of, self._wall)].index(event.new)
                old, new = _take(held, [event.old])[0], self._wall[place]
                self._wall[place] = old
                held.insert(0, new)
                return [old, new]
        return [self._offer]


def _take(held: list[int], tiles: Sequence[Tile]) -> list[int]:
    return [held.pop([*map(kind_of, held)].index(tile)) for tile in tiles]
