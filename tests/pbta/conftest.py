import pytest

from tests.pbta.story import Story


@pytest.fixture
def story(host):
    return Story.begun(host)
