import pytest
from django.test import Client

from accounts.watching import changes
from tests.accounts.watching.helpers import mute, muted, watch, watched
from tests.factories import bearer, make_paper, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def api(user):
    client = Client(headers=bearer(user))
    return lambda method, path, **body: getattr(client, method)(
        f"/api/v1/{path}", body, content_type="application/json"
    )


@pytest.mark.parametrize(
    ("kind", "value", "scope"),
    [
        ("category", "cs.DC", "all"),
        ("word", "agent", "mine"),
        ("author", "Ann Lemma", "all"),
        ("search", "toy result", "all"),
    ],
)
def test_a_watch_is_made_once_listed_and_deleted(api, user, kind, value, scope):
    made, again = (api("post", "watches", kind=kind, value=value) for _ in range(2))
    assert (made.status_code, again.status_code) == (201, 200)
    body = made.json()
    assert (body["kind"], body["value"], body["scope"]) == (kind, value, scope)
    assert api("get", "watches").json() == {"items": [body], "next": None}
    assert api("delete", f"watches/{body['id']}").status_code == 204
    assert watched(user) == []


def test_an_author_can_be_given_by_slug_and_changed(api, user):
    make_paper()
    made = api("post", "watches", kind="author", value="ann-lemma", scope="cs").json()
    changed = api("patch", f"watches/{made['id']}", initials=True).json()
    assert (changed["value"], changed["scope"], changed["initials"]) == ("Ann Lemma", "cs", True)
    assert user.watches.get().initials


def test_a_mute_is_made_listed_and_deleted(api, user):
    made = api("post", "mutes", kind="category", value="cs.LG").json()
    assert api("get", "mutes").json()["items"] == [made]
    assert api("delete", f"mutes/{made['id']}").status_code == 204
    assert muted(user) == []


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ({"kind": "word", "value": "zebrafish"}, "unknown_word"),
        ({"kind": "planet", "value": "Mars"}, "invalid"),
        ({"kind": "author", "value": "a\0b"}, "invalid"),
        ({"kind": "author", "value": "a\ud800"}, "invalid"),
        ({"kind": "word", "value": "agent", "scope": "nowhere"}, "invalid"),
        ({"kind": "category", "value": "cs", "scope": "math"}, "invalid"),
    ],
)
def test_a_refusal_changes_nothing(api, user, body, code):
    response = api("post", "watches", **body)
    assert (response.status_code, response.json()["code"]) == (422, code)
    assert watched(user) == []


def test_the_limit_is_a_conflict(api, monkeypatch):
    monkeypatch.setattr(changes, "MAX_RULES", 0)
    assert api("post", "mutes", kind="word", value="agent").status_code == 409


def test_no_reader_can_see_or_change_anothers(api):
    other = make_user()
    theirs, their_mute = watch(other, "word", "agent"), mute(other, "word", "torus")
    assert api("get", "watches").json()["items"] == api("get", "mutes").json()["items"] == []
    assert api("patch", f"watches/{theirs.pk}", scope="all").status_code == 404
    for path in (f"watches/{theirs.pk}", f"mutes/{their_mute.pk}", f"watches/{10**30}"):
        assert api("delete", path).status_code == 404
    assert (other.watches.get().scope, other.mutes.count()) == ("mine", 1)


@pytest.mark.parametrize("path", ["watches", "mutes"])
def test_a_session_is_not_a_token(reader, path):
    assert reader.get(f"/api/v1/{path}").status_code == 401
