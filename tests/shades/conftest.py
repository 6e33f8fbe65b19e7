import pytest

from tests.shades.street import Street


@pytest.fixture
def street(host):
    return Street.gathered(host)
