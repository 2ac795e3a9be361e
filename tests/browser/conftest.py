import pytest

from tests.browser.player import Player
from tests.support import needs
from tests.webtable.conftest import site  # noqa: F401


@pytest.fixture(scope="module")
def chromium():
    program = needs.program("chromium")
    with needs.module("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens a URL as a new person. An error on the page, or a CSP violation, fails the test."""
    players = []

    def visit(url, *, touch=False, **prefs):
        players.append(Player(chromium, url, touch, prefs))
        return players[-1]

    yield visit
    for player in players:
        player.page.context.close()
    assert [error for player in players for error in player.errors] == []
