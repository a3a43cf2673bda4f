import pytest

from tests.factories import bearer, make_user
from tests.pages import text_of


def save(client, **fields):
    return client.post("/accounts/settings/", {"handle": "lemma", "time_zone": "UTC"} | fields)


def test_the_profile_is_saved(reader, user):
    save(reader, handle="Ann_L", time_zone="Europe/Oslo", just_the_papers="on")
    user.refresh_from_db()
    assert (user.handle, user.time_zone, user.just_the_papers) == ("Ann_L", "Europe/Oslo", True)
    assert "Leaderboard" not in text_of(reader.get("/accounts/settings/"))


@pytest.mark.parametrize(
    ("handle", "reason"),
    [
        ("ann@example.org", "letters, digits"),
        ("ann-example-org", "cannot be your address"),
        ("аnn", "letters, digits"),  # The first letter is Cyrillic.
        ("TAKEN", "Another reader has"),
        ("Peer-Revenue", "the site’s own"),
    ],
)
def test_a_bad_handle_is_refused_with_its_reason(client, db, handle, reason):
    make_user(handle="taken")
    client.force_login(user := make_user("ann@example.org", handle="before"))
    assert reason in text_of(save(client, handle=handle))
    user.refresh_from_db()
    assert user.handle == "before"


def patch(client, user, **fields):
    return client.patch("/api/v1/me", fields, "application/json", headers=bearer(user))


def test_the_api_changes_only_what_is_sent(client, user):
    changed = patch(client, user, time_zone="Asia/Tokyo").json()
    assert (changed["time_zone"], changed["handle"]) == ("Asia/Tokyo", user.handle)
    assert client.get("/api/v1/me", headers=bearer(user)).json() == changed
    assert patch(client, user).json() == changed


@pytest.mark.parametrize(
    "fields",
    [
        {"time_zone": "Mars/Olympus"},
        {"handle": "abc\0"},
        {"handle": "abc\ud800"},
        {"email": "a@example.org"},
        {"is_staff": True},
    ],
)
def test_the_api_refuses_bad_values_and_other_fields(client, user, fields):
    assert patch(client, user, **fields).status_code == 422
