import pytest
from django.core.cache import cache
from hypothesis import settings as hypothesis_settings

from tests.arxiv_server import arxiv  # noqa: F401
from tests.factories import make_user

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_itemcollected(item):
    """Mark as slow every test that needs a live server, as the browser tests do."""
    if "live_server" in item.fixturenames or item.get_closest_marker("browser"):
        item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture
def user(db):
    return make_user()


@pytest.fixture
def reader(client, user):
    """A client that is signed in as `user`."""
    client.force_login(user)
    return client
