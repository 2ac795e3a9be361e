"""A person at a page in a browser."""

import json

import pytest

from tests.support import needs
from tests.support.servers import PATIENCE

SIZES = [(360, 640), (640, 360), (1920, 1080)]
ASKED, RESULT = ".prompt.asked", "dialog.result"
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw new Error("SecurityError"); } });"""

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

_CENTRES = """(all) => all.map((each) => each.getBoundingClientRect())
  .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])"""
_PROMPT = "import('./js/store.js').then(({ state }) => JSON.stringify(state.live.prompt))"
# It waits in the page, since each question from here costs more than a move does.
_NEXT_PROMPT = """async ([old, withMoves, seconds]) => {
  const { state } = await import("./js/store.js");
  for (const end = Date.now() + seconds * 1000; Date.now() < end; ) {
    const { prompt } = state.live;
    if (withMoves && document.querySelector("dialog.result")) return null;
    const now = JSON.stringify(prompt);
    if (now !== old && (!withMoves || prompt?.moves.length)) return now;
    await new Promise((done) => setTimeout(done, 10));
  }
  throw new Error(`Nothing has followed ${old}`);
}"""
_SERIOUS_FAULTS = """axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .map(({ id, nodes }) => [id, nodes.slice(0, 3).map(({ html }) => html.slice(0, 200))]))"""


class Player:
    def __init__(self, browser, url, touch, prefs, script=""):
        """`script` runs before the page's own."""
        size = dict(zip(("width", "height"), SIZES[0] if touch else (1100, 620), strict=True))
        context = browser.new_context(
            viewport=size, has_touch=touch, is_mobile=touch, ignore_https_errors=True
        )
        prefs = {"name": "Ann", "pace": 0, "motion": False, "sound": False, **prefs}
        kept = f"localStorage['mj-table.1.prefs'] ??= JSON.stringify({json.dumps(prefs)})"
        # A blank tab has no storage.
        context.add_init_script(f"if (location.protocol.startsWith('http')) {{ {kept}; {script} }}")
        context.set_default_timeout(PATIENCE * 1000)
        self.touch = touch
        self.errors, self.frames = [], []  # only Chromium reports frames
        self.expected = [
            "status of 400",
            "WebSocket connection to",
        ]  # the browser logs these
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self._failed(error.stack))
        page.on("console", self._logged)
        page.on("websocket", lambda ws: ws.on("framereceived", lambda f: self.frames.append(f)))
        page.on("request", lambda request: self._requested(request.url, url))
        page.goto(url)

    def _logged(self, message):
        if message.type == "error":
            self._failed(message.text)

    def _failed(self, error):
        if not any(text in error for text in self.expected):
            self.errors.append(error)

    def _requested(self, asked, home):
        if not asked.startswith((home.partition("#")[0], "data:", "blob:")):
            self.errors.append(f"the page is not self-contained: {asked}")

    def expects_the_server_to_stop(self):
        """Whatever the browser is fetching just then fails, even an icon."""
        self.expected += ["net::ERR_", "a connection to the server at ws:", "The connection to ws:"]

    def press(self, name):
        """Click the button of this name, in the dialog if one is open."""
        scope = self.page.locator("dialog[open], #app:not(:has(dialog[open]))")
        scope.get_by_role("button", name=name).first.click()

    def sees(self, text):
        self.page.get_by_text(text).and_(self.page.locator(":not(#spoken *)")).first.wait_for()

    def open(self, content, name="game.mjpf"):
        """From the start page, open a file."""
        self.press("A file, code or QR")
        data = content.encode() if isinstance(content, str) else content
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.locator("input[type=file]").set_input_files(file)
        self.page.locator("input[type=file]").wait_for(state="detached")
        return self

    def play_on(self, document):
        self.open(document).press("Play on")
        self.page.wait_for_selector(ASKED)
        return self

    def hand(self):
        self.page.wait_for_selector(ASKED)
        return self.page.locator(".hand button").evaluate_all("ts => ts.map(t => t.dataset.code)")

    def offered(self):
        self.page.wait_for_selector(ASKED)
        return self.page.locator("[data-move]").evaluate_all("bs => bs.map(b => b.dataset.move)")

    def tile(self, code):
        return self.page.locator(f'.hand [data-code="{code}"]').last

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def has_focus_on(self, selector):
        """Wait until it is so, and check that it shows."""
        ring = self.page.locator(f"{selector}:focus").evaluate(
            "it => getComputedStyle(it).outlineStyle"
        )
        assert ring == "solid"

    def answer(self, act):
        """Answer the prompt with `act`, and wait for the table to take it."""
        asked = self.page.evaluate(_PROMPT)
        act()
        self.page.evaluate(_NEXT_PROMPT, [asked, False, PATIENCE])

    def play_hand(self, discard, claim):
        """Play to the result, making the first claim on offer. Returns the number of moves."""
        self.page.wait_for_selector(".board")
        asked = ""
        for moves in range(200):
            if not (asked := self.page.evaluate(_NEXT_PROMPT, [asked, True, PATIENCE])):
                return moves
            first = json.loads(asked)["moves"][0]
            discard() if first["kind"] == "discard" else claim(first["word"])
        raise AssertionError("the hand does not end")

    def centres(self, selector):
        return self.page.locator(selector).evaluate_all(_CENTRES)

    def play_hand_by_mouse(self):
        def claim(word):
            # On another server a button can go unpressed, when a robot's claim outranks it.
            for x, y in self.centres(f'[data-move="{word}"]'):
                self.page.mouse.click(x, y)

        return self.play_hand(self.page.locator(".hand button").last.click, claim)

    def changes(self):
        """What the hand has paid each player, from the winner on."""
        self.page.wait_for_selector(RESULT)
        shown = self.page.locator(f"{RESULT} .change").all_inner_texts()
        return [int(text.replace("\N{MINUS SIGN}", "-")) for text in shown]

    def accessibility_faults(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(needs.module("axe_playwright_python.base").AXE_SCRIPT)
        return self.page.evaluate(_SERIOUS_FAULTS)
