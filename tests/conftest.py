import pytest

pytest.register_assert_rewrite("tests.support", "tests.play")

from tests.support.host import Host  # noqa: E402
from tests.support.server import Server  # noqa: E402


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The whole app in this process, on a real SQLite file that the tests' campaigns share."""
    with Host(str(tmp_path_factory.mktemp("host") / "log.db")) as running:
        yield running


@pytest.fixture
def server(tmp_path):
    """`nightledger serve` in a process of its own."""
    with Server(str(tmp_path / "log.db")) as running:
        yield running
