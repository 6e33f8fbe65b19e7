import pytest

from tests.support.table import Table


@pytest.fixture
def table(host):
    return Table.playing(host, "softwired")
