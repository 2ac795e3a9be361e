import pytest

from tests.browser.player import Player
from tests.support import needs
from tests.webtable.running import running


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with running(tmp_path_factory.mktemp("data")) as site:
        yield site


@pytest.fixture(scope="package")
def playwright():
    with needs.module("playwright.sync_api").sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def chromium(playwright):
    """The build without windows, in which a new visitor costs a third as much."""
    program = needs.program("chromium-headless-shell")
    with playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser:
        yield browser


@pytest.fixture(scope="package")
def firefox(playwright):
    """The system's own, driven over WebDriver BiDi."""
    program = needs.program("firefox-esr")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=program) as browser:
        yield browser


@pytest.fixture
def browser(request):
    """Chromium, unless the test is marked `in_both_browsers`."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def visit(browser):
    """Opens a URL as a new person. An error on the page, or a CSP violation, fails the test."""
    players = []

    def visit(url, *, touch=False, script="", **prefs):
        players.append(Player(browser, url, touch, prefs, script))
        return players[-1]

    yield visit
    for player in players:
        player.page.context.close()
    assert [error for player in players for error in player.errors] == []
