import pytest

from tests.markets.helpers import open_agent


@pytest.fixture
def agent(db):
    """The word "agent", open with its index and price at 50."""
    return open_agent()
