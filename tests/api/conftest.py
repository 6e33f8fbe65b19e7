import pytest

from tests.support.server import Server
from tests.support.table import Table


@pytest.fixture
def table(host):
    return Table.playing(host, "softwired")


@pytest.fixture(scope="package")
def running(tmp_path_factory):
    """A real server that the tests here share."""
    with Server(str(tmp_path_factory.mktemp("running") / "log.db")) as server:
        yield server


@pytest.fixture
def kit():
    return {
        "id": "kit",
        "name": "Kit",
        "pronouns": "they/them",
        "style": "Rain cape",
        "attributes": {"meat": 0, "cyber": 2, "punk": 1},
        "slots": {"smart": 1, "matrix": 4, "friend": 3},
        "connections": [
            {"id": "pistol", "name": "Smart pistol", "kind": "smart"},
            {"id": "sniffer", "name": "Packet sniffer", "kind": "matrix"},
            {"id": "couriers", "name": "Couriers' board", "kind": "friend"},
        ],
    }
