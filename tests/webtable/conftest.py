import pytest

from tests.webtable.running import running


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running(tmp_path_factory.mktemp("data")) as site:
        yield site
