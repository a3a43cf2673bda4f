from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from tests.accounts.entrance import is_signed_in, sign_in, sign_up
from tests.factories import PASSWORD, make_user
from tests.pages import text_of

pytestmark = pytest.mark.django_db


def test_five_wrong_passwords_lock_an_account_for_five_minutes(client, user, time_machine):
    for _ in range(5):
        assert "do not match" in text_of(sign_in(client, user.email, "wrong"))
    assert "Too many wrong passwords" in text_of(sign_in(client, user.email))
    time_machine.move_to(timezone.now() + timedelta(seconds=301))
    sign_in(client, user.email)
    assert is_signed_in(client)


@pytest.mark.slow
@pytest.mark.parametrize(
    "path", ["signup/", "login/", "password/reset/", "password/reset/key/1-set-password/"]
)
def test_one_network_address_gets_400_tries_a_minute(client, time_machine, path):
    time_machine.move_to(timezone.now(), tick=False)
    for n in range(400):
        assert client.post(f"/accounts/{path}", {"email": f"r{n}@example.org"}).status_code < 400
    response = client.post(f"/accounts/{path}", {"email": "last@example.org"})
    assert response.status_code == 429
    assert "Too many tries" in text_of(response)


@pytest.mark.slow
def test_a_lab_behind_one_address_can_all_sign_up_in_a_minute(client, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    for n in range(200):
        sign_up(client, f"r{n}@example.org")
        client.logout()
    assert User.objects.count() == 200


@pytest.mark.slow
def test_sign_ups_are_counted_by_the_hour(client, time_machine):
    start = timezone.now()
    for minutes, status in [*[(0, 200)] * 400, (59, 429), (61, 200)]:
        time_machine.move_to(start + timedelta(minutes=minutes), tick=False)
        assert client.post("/accounts/signup/").status_code == status


@pytest.mark.slow
def test_one_network_address_gets_200_wrong_passwords_a_minute(client, user, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    for n in range(200):
        assert "do not match" in text_of(sign_in(client, f"r{n}@example.org", "wrong"))
    assert "Too many wrong passwords" in text_of(sign_in(client, user.email))


def test_an_address_gets_five_reset_links_a_minute(client, user, mailoutbox):
    for _ in range(6):
        response = client.post("/accounts/password/reset/", {"email": user.email})
    assert (response.status_code, len(mailoutbox)) == (429, 5)


@pytest.mark.parametrize(
    "path", ["/accounts/data/", "/accounts/email/", "/accounts/password/change/"]
)
def test_a_borrowed_session_cannot_keep_guessing_the_password(reader, path):
    guess = {"password": "x", "oldpassword": "x", "action_add": ""}
    statuses = [reader.post(path, guess).status_code for _ in range(11)]
    assert (statuses[0], statuses[-1]) == (200, 429)


def test_the_admin_has_no_login_of_its_own(client):
    curator = make_user(is_staff=True)
    response = client.post(
        "/admin/login/?next=/admin/", {"username": curator.email, "password": PASSWORD}
    )
    assert response.url == "/accounts/login/?next=%2Fadmin%2F"
    assert not is_signed_in(client)
