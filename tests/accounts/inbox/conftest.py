import pytest

from tests.accounts.watching.helpers import watch
from tests.factories import make_user


@pytest.fixture
def user(db):
    """Watches cs.DC, which is where the factories file a paper."""
    user = make_user()
    watch(user, "category", "cs.DC")
    return user
