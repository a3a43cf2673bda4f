import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.pages import text_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def statuses(client, settings, time_machine):
    settings.REQUESTS_PER_MINUTE = 2
    time_machine.move_to("2026-08-14 12:00:45Z", tick=False)
    return lambda *peers: [client.get("/robots.txt", REMOTE_ADDR=p).status_code for p in peers]


def test_each_address_has_its_own_allowance_each_minute(statuses, client, time_machine):
    assert statuses(*["192.0.2.1"] * 3, "192.0.2.2") == [200, 200, 429, 200]
    refusal = client.get("/api/v1/listings", REMOTE_ADDR="192.0.2.1")
    assert (refusal.json()["code"], refusal["Retry-After"]) == ("rate_limited", "15")
    time_machine.shift(15)
    assert statuses("192.0.2.1") == [200]


def test_an_ipv6_network_counts_as_one_address(statuses):
    peers = "2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:0:1::1"
    assert statuses(*peers) == [200, 200, 429, 200]


def test_this_machine_is_not_limited(statuses):
    assert statuses(*["127.0.0.1"] * 3) == [200] * 3


def test_a_large_request_is_told_the_limit(client):
    response = client.post("/api/v1/orders", "x" * 2_500_001, content_type="application/json")
    assert response.status_code == 413
    assert response.json()["detail"] == "A request may hold 2.5 MB at most."


@pytest.mark.parametrize(("size", "is_refused"), [(3_000_000, False), (20_000_000, True)])
def test_an_upload_may_be_larger(client, size, is_refused):
    response = client.post("/accounts/login/", {"file": SimpleUploadedFile("a", b"x" * size)})
    assert response.status_code == (413 if is_refused else 200)
    assert ("An upload may hold 20 MB at most." in text_of(response)) == is_refused
