import pytest

from tests.audit.evening import one_of_everything
from tests.softwired.crew import Crew


@pytest.fixture
def crew(host):
    return Crew.gathered(host)


@pytest.fixture(scope="session")
def played(host):
    """Only to be read."""
    return one_of_everything(host)


@pytest.fixture(scope="session")
def export(played):
    return played.export()
