"""A person at the score pad."""

from protocol.tiles import CODES, NAMES

NAME_OF = dict(zip(CODES, NAMES, strict=True))
LABELS = {"kong": "Concealed kong", "added-kong": "Claimed kong", "indicator": "Dora indicator"}


class Scorer:
    def __init__(self, player, names):
        self.player, self.page, self.names = player, player.page, names
        self.taps = 0

    def begin(self, rules="Chinese Classical", length="One round"):
        """From the start page."""
        self.page.get_by_role("link", name="Score pad").click()
        self.player.press("Begin a game")
        for field, name in zip(self.page.locator("dialog input").all(), self.names, strict=False):
            field.fill(name)
        self.page.get_by_label("Rule set").select_option(rules)
        self.page.get_by_label("Length").select_option(length)
        self.player.press("Begin")
        return self

    def tap(self, group, name):
        """Found by selector, since finding by role among so many buttons is slow."""
        self.taps += 1
        within = self.page.locator(f'[aria-label^="{group}"]' if group else "main")
        named = f'button:is([aria-label="{name}"], :text-is("{name}"), :has(> :text-is("{name}")))'
        self._hit(within.locator(named).first)

    def _hit(self, button):
        button.tap() if self.player.touch else button.click()

    def won(self, winner, supplier):
        self.tap("", self.names[winner])
        self.tap(
            "The winning tile came", "Self-drawn" if winner == supplier else self.names[supplier]
        )

    def tiles(self, words):
        for word in words.split():
            kind, _, code = word.rpartition(":")
            if kind not in ("", "tile"):
                self.tap("The next tap", LABELS.get(kind, kind.replace("-", " ").capitalize()))
            self.tap("Tiles:", NAME_OF[code])

    def winning_tile(self, code):
        self.taps += 1
        self._hit(self.page.locator(".of-tiles").get_by_role("button", name=NAME_OF[code]))

    def score(self, player, score):
        self.page.get_by_label(f"The score of {self.names[player]}").fill(str(score))

    def save(self):
        self.tap("", "Save")
        self.page.wait_for_selector(".totals")

    def status(self):
        return self.page.locator("footer:not(.waiting) [role=status] p").first.inner_text()

    def totals(self):
        rows = self.page.locator(".totals li")
        rows.first.wait_for()
        pairs = (text.replace("\N{MINUS SIGN}", "-").split("\n") for text in rows.all_inner_texts())
        return {name: int(total) for _, name, total in pairs}
