"""What has happened at a table: the chat, the latest moves, and each hand's result."""

from collections import deque
from collections.abc import Iterable, Sequence

from mjserver.records.people import player_label
from mjserver.rules import events as ev
from mjserver.rules.option import OptionError
from mjserver.rules.position import Phase
from mjserver.rules.view import View
from mjserver.store.rows import ChatLine
from mjserver.table.chat import MAX_CHAT
from mjserver.wire.client_state import ClientState
from protocol import notices as nt
from webtable import board_json
from webtable.barred_wins import BarredWins
from webtable.messages import Json
from webtable.option_words import option_change
from webtable.wording import UNTOLD, call_for, narrate

MAX_CHAT_LINES = 200
MAX_MOVES_TOLD = 40
MAX_RESULTS = 256
MAX_REMARKS = 3


class SeatHistory:
    def __init__(self, client: ClientState, *, chat_is_stored: bool = False) -> None:
        """If the table stores its chat, that comes from `add_stored_chat` and not from notices."""
        self.chat: deque[Json] = deque(maxlen=MAX_CHAT_LINES)
        self.moves: deque[Json] = deque(maxlen=MAX_MOVES_TOLD)
        self.results: dict[int, Json] = {}
        """By the hand's number."""
        self.last_view: View | None = None
        """Of the hand just ended. The client has none if it came later, or a match is over."""
        self.barred_wins = BarredWins()
        self._client = client
        self._told = [""] * 5
        self._lines = 0
        self._chat_is_stored = chat_is_stored
        self._stored_chat: Sequence[ChatLine] = ()

    @property
    def view(self) -> View | None:
        """The hand to show."""
        return self._client.view or self.last_view

    @property
    def between_matches(self) -> bool:
        """Whether a tournament's next match is laid, and the last one's end is still shown."""
        return self.last_view is not None and self._client.standing.hands == 0

    def name_of(self, player_id: int) -> str:
        return player_label(player_id, self._client.names.get(player_id, ""))

    def names(self, view: View) -> tuple[str, ...]:
        """By seat."""
        return view.standing.by_seat([*map(self.name_of, self._client.ids)])

    def hear(self, notice: nt.Notice, event: ev.Event | None) -> Json | None:
        """Take in what the client state has just heard. Returns what is worth announcing."""
        view = self._client.view
        match notice:
            case nt.Message(sender=0) if (
                view and view.phase is Phase.OVER and not self._chat_is_stored
            ):
                # Such as a verdict or standings, which another server gives only as text.
                said = self.results.get(view.standing.hands, {}).get("remarks", [])
                self._add_to_result(view, remarks=[*said, notice.text[:MAX_CHAT]][:MAX_REMARKS])
                self.note(notice.text)
            case nt.Message() if not (notice.sender and self._chat_is_stored):
                return self.note(notice.text, notice.sender, notice.addressee)
            case nt.Error():
                return {"refusal": notice.text[:MAX_CHAT]}
            case nt.ChangeManager() if notice.manager:
                own = notice.manager == self._client.id
                who = "You are" if own else f"{self.name_of(notice.manager)} is"
                return self.note(f"{who} now the table's manager")
            case nt.StateSaved():
                return self.note(f"The game is saved as {notice.filename}")
            case nt.GameOption() if notice.setter:
                return self._note_option(notice)
            case nt.HouseRule() if self._client.active:
                return self._note_option(notice)
            case nt.NewHand():
                self.moves.clear()
                self.last_view = None
                hand = self._client.standing.hands
                self.results = {n: result for n, result in self.results.items() if n < hand}
            case nt.SeedRevealed() if view and (fault := self._client.unfair):
                hand = view.standing.hands + 1
                warning = f"Hand {hand} fails the check for a fair deal: {fault}."
                self._add_to_result(view, unfair=warning)
                self.note(warning)
        if event is None or view is None or isinstance(event, ev.OptionSet):
            return None
        self._keep_score(event, view)
        barred = self.barred_wins.hear(event, view) if self._client.id else ""
        if isinstance(event, ev.Passed) and event.timed_out:
            return {"refusal": "The time to claim ran out"}
        if isinstance(event, UNTOLD) or (isinstance(event, ev.Drew) and not self._is_news(event)):
            return None
        line = self._line(text=narrate(event, self.names(view), view.rules))
        self.moves.append(line)
        if barred:
            line = {**line, "text": f"{line['text']}. {barred}"}
        return {**line, "seat": getattr(event, "seat", None), "call": call_for(event, view.rules)}

    def note(self, text: str, sender: int = 0, addressee: int = 0, name: str = "") -> Json:
        line = self._line(
            text=text[:MAX_CHAT],
            speaker=(name or self.name_of(sender)) if sender else None,
            to=self.name_of(addressee) if addressee else None,
            own=bool(sender) and sender == self._client.id,
        )
        self.chat.append(line)
        return {**line, "talk": True}

    def add_stored_chat(self, lines: Sequence[ChatLine]) -> list[Json]:
        """Take in the lines that the table keeps. Returns those that are new."""
        known, self._stored_chat = self._stored_chat, lines
        if lines and known and lines[-1] is known[-1]:
            return []
        old = set(map(id, known))  # two lines can be equal
        fresh = (line for line in lines if id(line) not in old)
        return [self.note(line.text, line.sender, line.addressee, line.name) for line in fresh]

    def missing_results(self) -> list[int]:
        hands = self._client.standing.hands
        return [n for n in range(max(0, hands - MAX_RESULTS), hands) if n not in self.results]

    def add_results(self, results: Iterable[Json]) -> None:
        self.results = {result["hand"]: result for result in results} | self.results

    def _note_option(self, notice: nt.GameOption | nt.HouseRule) -> Json:
        setter = self.name_of(notice.setter) if isinstance(notice, nt.GameOption) else "The manager"
        try:
            option = self._client.options.find(notice.name)
        except OptionError:  # another server may have options that we lack
            return self.note(f"{setter} sets {notice.name} to {notice.value}")
        value = self._client.options.value_of(option.name)
        return self.note(option_change(setter, option, value))

    def _line(self, **fields: object) -> Json:
        self._lines += 1
        return {"n": self._lines, **fields}

    def _add_to_result(self, view: View, **more: object) -> None:
        """It makes a new one, since a page is sent only what differs from what it has."""
        if result := self.results.get(view.standing.hands):
            self.results[view.standing.hands] = {**result, **more}

    def _is_news(self, draw: ev.Drew) -> bool:
        """Only one's own draws are, once the deal is over."""
        view = self._client.view
        own = bool(view and self._client.id and draw.seat == view.seat)
        return own and not all(isinstance(event, ev.Drew) for event in self._client.events)

    def _keep_score(self, event: ev.Event, view: View) -> None:
        if isinstance(event, ev.Scored):
            self._told[event.seat] = event.explanation
        elif isinstance(event, ev.Settled | ev.Paid):
            self._told[4] = event.explanation
        if view.phase is Phase.OVER:
            self.keep_result(view)

    def keep_result(self, view: View) -> None:
        self.last_view = view
        self.results[view.standing.hands] = board_json.result(view, self.names(view), self._told)
        if len(self.results) > MAX_RESULTS:
            del self.results[min(self.results)]
