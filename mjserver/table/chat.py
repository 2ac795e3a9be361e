"""What the players of a table say to each other."""

from mjserver.store.rows import ChatLine
from mjserver.table.broadcast import Broadcaster
from mjserver.table.player import Player
from mjserver.table.refusal import Refusal
from protocol.notices import Message

MAX_CHAT = 1000
MAX_LINES_KEPT = 100


class Chat:
    __slots__ = ("_broadcaster", "_kept", "lines")

    def __init__(
        self, broadcaster: Broadcaster, lines: tuple[ChatLine, ...], *, kept: bool
    ) -> None:
        """The latest lines are `kept` for those who are away."""
        self.lines = lines
        self._broadcaster, self._kept = broadcaster, kept

    def say(self, sender: Player, addressee: Player | None, text: str) -> None:
        if len(text) > MAX_CHAT:
            raise Refusal(f"A message can have up to {MAX_CHAT} characters")
        notice = Message(sender.id, addressee.id if addressee else 0, text)
        if addressee is None:
            self._broadcaster.send_all(notice)
        elif addressee.client:
            self._broadcaster.send(addressee.client, notice)
        elif not self._kept:
            raise Refusal("That player is not connected")
        if self._kept:
            line = ChatLine(notice.sender, notice.addressee, text, sender.label)
            self.lines = (*self.lines, line)[-MAX_LINES_KEPT:]

    def forget_private(self, player: Player) -> None:
        """The player's id is about to be somebody else's."""
        self.lines = tuple(
            line
            for line in self.lines
            if not line.addressee or player.id not in (line.sender, line.addressee)
        )
