import pytest

from tests.softwired.crew import Crew


@pytest.fixture
def crew(host):
    return Crew.gathered(host)
