import socket

import pytest
from django.core.cache import cache

from papers.lib.rate_limits import RateLimit
from tests.factories import make_paper

pytestmark = pytest.mark.django_db


@pytest.fixture
def silent_redis(settings):
    """A server that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        settings.CACHES = {
            "default": {
                "BACKEND": "peerrevenue.ops.cache.ResilientRedisCache",
                "LOCATION": f"redis://127.0.0.1:{listener.getsockname()[1]}/0",
                "OPTIONS": {"socket_timeout": 0.05},
            }
        }
        yield listener


def test_papers_can_be_read(silent_redis, client):
    paper = make_paper()
    for _ in range(2):
        assert paper.arxiv_id in client.get("/papers/").text


def test_rate_limits_still_hold(silent_redis):
    limit = RateLimit("test", 2, 10**9)
    assert [bool(limit.spend("a")) for _ in range(3)] == [False, False, True]


def test_only_the_first_call_waits_for_it(silent_redis):
    for number in range(10):
        cache.set("key", number)
    assert cache.get("key") == 9
    silent_redis.setblocking(False)
    silent_redis.accept()[0].close()
    with pytest.raises(BlockingIOError):
        silent_redis.accept()
