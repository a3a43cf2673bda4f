import gzip

import pytest
from django.templatetags.static import static

from peerrevenue.ops.release import fingerprint
from tests.commands import ROOT

pytestmark = pytest.mark.django_db

GZIP = {"Accept-Encoding": "gzip, br"}


def test_text_is_compressed_and_cached_for_good(client):
    response = client.get(static("css/base.css"), headers=GZIP)
    source = (ROOT / "peerrevenue/static/css/base.css").read_bytes()
    assert gzip.decompress(response.content) == source
    assert int(response["Content-Length"]) == len(response.content)
    assert response["Content-Type"].startswith("text/css")
    assert "immutable" in response["Cache-Control"]
    assert client.get(static("css/base.css")).getvalue() == source


def test_a_font_is_not_compressed_twice(client):
    response = client.get(static("fonts/stix-two-math.woff2"), headers=GZIP)
    assert response.getvalue().startswith(b"wOF2")


@pytest.mark.parametrize("prefix", ["/static/", "/static/0123456789ab/"])
def test_another_releases_address_works_but_is_cached_briefly(client, prefix):
    response = client.get(f"{prefix}css/base.css", headers=GZIP)
    assert (response.status_code, response["Cache-Control"]) == (200, "max-age=60, public")


def test_the_version_follows_the_content_and_not_the_place(tmp_path):
    for name, text in {"a": "one", "b": "one", "c": "two"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "base.css").write_text(text)
    a, b, c = (fingerprint([tmp_path / name]) for name in "abc")
    assert a == b != c
