import pytest
from allauth.core.internal.httpkit import get_client_ip

from peerrevenue.environment import networks
from tests.commands import run_command
from tests.pages import text_of

pytestmark = pytest.mark.django_db

HOST = "papers.example.org"


@pytest.fixture(autouse=True)
def _https_site(settings):
    settings.SITE_URL = f"https://{HOST}"
    settings.ALLOWED_HOSTS = [HOST, *settings.LOOPBACK_HOSTS]
    settings.SECURE_SSL_REDIRECT = True
    settings.TRUSTED_PROXIES = networks("127.0.0.1, 10.0.0.0/8")


def ask(client, peer, hops=None, scheme=None, path="/robots.txt", host=HOST):
    headers = {"Host": host, "X-Forwarded-For": hops, "X-Forwarded-Proto": scheme}
    sent = {name: value for name, value in headers.items() if value}
    return client.get(path, headers=sent, REMOTE_ADDR=peer)


@pytest.mark.parametrize(
    ("peer", "hops", "expected"),
    [
        ("127.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("::ffff:127.0.0.1", "192.0.2.7:4711", "192.0.2.7"),
        ("127.0.0.1", "[2001:db8::7]:4711", "2001:db8::7"),
        ("127.0.0.1", "192.0.2.7, 10.1.1.1", "192.0.2.7"),
        ("127.0.0.1", "198.51.100.1, 10.2.2.2, 192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "unknown", "127.0.0.1"),
        ("192.0.2.7", "198.51.100.1", "192.0.2.7"),
    ],
)
def test_the_client_is_the_nearest_hop_that_is_not_our_proxy(client, peer, hops, expected):
    request = ask(client, peer, hops).wsgi_request
    assert request.META["REMOTE_ADDR"] == get_client_ip(request) == expected


def test_https_at_the_proxy_is_https(client):
    response = ask(client, "127.0.0.1", "192.0.2.7", "https")
    assert response.status_code == 200
    assert response.wsgi_request.build_absolute_uri("/") == f"https://{HOST}/"


@pytest.mark.parametrize("host", [HOST, "localhost"])
def test_http_at_the_proxy_is_redirected(client, host):
    response = ask(client, "127.0.0.1", "192.0.2.7", "http", host=host)
    assert response.status_code == 301
    assert response.url.startswith("https://")


def test_an_unknown_proxy_is_named_rather_than_redirected_for_ever(client):
    response = ask(client, "192.0.2.1", "198.51.100.1", "https")
    assert response.status_code == 400
    assert "192.0.2.1 is not among this site’s TRUSTED_PROXIES" in text_of(response)
    assert not response.wsgi_request.is_secure()


def test_probes_are_not_redirected(client):
    response = ask(client, "127.0.0.1", host="127.0.0.1:8000")
    assert response.status_code == 200
    assert response.wsgi_request.build_absolute_uri("/") == "http://127.0.0.1:8000/"
    assert ask(client, "192.0.2.1", path="/healthz", host="192.0.2.2").status_code == 200


@pytest.mark.slow
def test_an_https_site_passes_the_deployment_checks(tmp_path):
    result = run_command(tmp_path, "check", "--deploy", SITE_URL=f"https://{HOST}")
    assert (result.stdout, result.stderr) == (
        "System check identified no issues (0 silenced).\n",
        "",
    )
