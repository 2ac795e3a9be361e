"""A strategy at a table, with no sockets: notices in, requests out."""

from mjserver.rules import events as ev
from mjserver.rules.position import Phase
from mjserver.wire.client_state import ClientState
from mjserver.wire.requests import request_for
from protocol import notices as nt
from protocol import requests as rq
from robots.strategy import Strategy, next_moves, tell_result


class RobotSession:
    """Answers each question that the table puts, once. It serves one connection."""

    def __init__(self, strategy: Strategy) -> None:
        self.table = ClientState()
        self._strategy = strategy
        self._own_events = 0
        self._answered: tuple[object, ...] = ()
        self._said_ready = False
        self._pause_due = False
        self._stopped = False

    def hear(self, notice: nt.Notice) -> str | None:
        """Take in a notice. Returns a warning, if there is cause for one."""
        table = self.table
        if event := table.hear(notice):
            if table.view and getattr(event, "seat", None) == table.view.seat:
                self._own_events += 1
            self._pause_due |= event == ev.OpeningFinished(3)
            if table.view and isinstance(event, ev.Settled | ev.WashedOut):
                tell_result(self._strategy, table.view)
            return None
        match notice:
            case nt.Pause():
                # A move that crossed with the pause is dealt with before our Ready is.
                self._answered, self._said_ready, self._pause_due = (), False, False
                self._stopped = True
            case nt.StartPlay() | nt.NewHand():
                self._pause_due = False
            case nt.StopPlay():
                self._stopped = True
            case nt.Error() if self._stopped:
                self._answered, self._said_ready = (), False
            case nt.Error():
                return f"the server refused a request: {notice.text}"
            case nt.SeedRevealed() if table.unfair:
                return f"that hand was not dealt fairly: {table.unfair}"
        return None

    def requests(self) -> list[rq.Request]:
        """What to send now."""
        table, view = self.table, self.table.view
        if table.must_ready and not self._said_ready:
            self._said_ready = True
            return [rq.Ready()]
        if not view or self._pause_due or not table.is_asked:
            return []
        declaring = view.phase is Phase.DECLARING
        question = (view,) if declaring else (view, view.serial, self._own_events)
        if question == self._answered:
            return []
        self._answered, self._stopped = question, False
        return [request_for(move, view) for move in next_moves(self._strategy, view)]
