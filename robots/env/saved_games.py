"""The choices made in saved games, as the environments would have put them."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from mjserver.records.disk import read_file
from mjserver.records.documents.load import game_of
from mjserver.records.errors import RecordError, error_context
from mjserver.records.files import SAVE_SUFFIXES
from mjserver.records.sources import read_document
from mjserver.rules import moves as mv
from mjserver.rules.hand import HandRecord
from mjserver.rules.moves import Move, Seat
from mjserver.rules.position import CLAIMS, OPENING, PLACING, TURN
from protocol.tiles import Place
from robots.env.actions import MOVES
from robots.env.observations import SIZE, Observation, observe
from robots.views import SeatViews

_Source = str | PathLike[str]


@frozen(eq=False)
class Decisions:
    """Arrays with a row for each choice, in the order of play."""

    observations: NDArray[np.int8]
    masks: NDArray[np.int8]
    actions: NDArray[np.int64]
    rewards: NDArray[np.float64]
    """The seat's settlement for that hand; NaN if the hand was not finished."""
    hands: NDArray[np.int64]
    """Counted from 0 through all the files."""
    players: NDArray[np.str_]
    """Who had the seat; empty where the file has no names."""


def read_games(paths: _Source | Iterable[_Source]) -> Decisions:
    """From one or more files, or folders of .mjpf and .mjs files. Raises `RecordError`."""
    sources = [paths] if isinstance(paths, str | PathLike) else paths
    seen, actions, rewards, hands, players = [], [], [], [], []
    for number, (record, names) in enumerate(_hands_in(_files(sources))):
        for seat, observation, action in _choices_in(record):
            seen.append(observation)
            actions.append(action)
            rewards.append(record.result.changes[seat] if record.result else np.nan)
            hands.append(number)
            players.append(names[seat])
    return Decisions(
        np.array([each["observation"] for each in seen], np.int8).reshape(-1, SIZE),
        np.array([each["action_mask"] for each in seen], np.int8).reshape(-1, len(MOVES)),
        np.array(actions, np.int64),
        np.array(rewards, np.float64),
        np.array(hands, np.int64),
        np.array(players, np.str_),
    )


def _files(sources: Iterable[_Source]) -> Iterator[Path]:
    for path in map(Path, sources):
        if not path.is_dir():
            yield path
            continue
        with error_context(str(path)):
            found = sorted(file for file in path.iterdir() if file.suffix.lower() in SAVE_SUFFIXES)
            if not found:
                raise RecordError("this folder has no .mjpf or .mjs file")
        yield from found


def _hands_in(files: Iterable[Path]) -> Iterator[tuple[HandRecord, tuple[str, ...]]]:
    """Each with its players' names, by seat. An observation does not say what the rules are."""
    rules = None
    for path in files:
        session = game_of(read_document(read_file(path), str(path)))
        names = [person.name for person in session.people] or [""] * 4
        for record in session.game.records():
            rules = rules or record.options.rules
            if record.options.rules != rules:
                raise RecordError(
                    f"{path}: its rules are {record.options.rules}, but those of the games "
                    f"before it are {rules}. Read each rule set's games apart"
                )
            yield record, record.standing.by_seat(names)


def _choices_in(record: HandRecord) -> list[tuple[Seat, Observation, int]]:
    """Without forced moves, passes made by the clock, and chows whose place was never told."""
    views = SeatViews(record.options, record.standing)
    choices: list[tuple[Seat, Observation, Move]] = []
    answered: dict[Seat, tuple[int, int]] = {}  # the offer's serial, and the place in `choices`
    for (seat, move), (_, events) in zip(record.steps(), record.replay(), strict=False):
        views.show(events)  # those that came before this move
        if isinstance(move, mv.Ruling):
            continue
        view = views.by_seat[seat]
        serial, index = answered.get(seat, (None, 0))
        if view.phase in (CLAIMS, PLACING) and serial == view.serial:
            # A claim may follow a pass, and a chow's place may follow the claim.
            choices[index] = seat, choices[index][1], move
        elif view.phase in (OPENING, TURN, CLAIMS) and len(moves := view.legal_moves()) > 1:
            if view.phase is CLAIMS:
                answered[seat] = view.serial, len(choices)
            choices.append((seat, observe(view, moves), move))
    return [
        (seat, observation, action)
        for seat, observation, move in choices
        if (action := _action_for(move, observation)) is not None
    ]


def _action_for(move: Move, observation: Observation) -> int | None:
    """A chow that names no place has one all the same, if only one is possible."""
    legal = np.flatnonzero(observation["action_mask"]).tolist()
    if move == mv.Chow(Place.ANY):
        meant = [action for action in legal if isinstance(MOVES[action], mv.Chow)]
    else:
        meant = [action for action in legal if MOVES[action] == move]
    return meant[0] if len(meant) == 1 else None
