"""A second click on an account form does nothing more, and ends where the first would have."""

from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client

from accounts.identity.adapter import AccountAdapter
from accounts.identity.tokens import issue_token
from accounts.models import QueuedMail, User
from tests.accounts.entrance import is_signed_in, mailed_link, sign_up
from tests.accounts.identity.test_credentials import NEW_PASSWORD
from tests.factories import PASSWORD
from tests.pages import find_form, text_of

pytestmark = pytest.mark.django_db

ANN = {"email": "ann@example.org", "password1": PASSWORD}


@pytest.fixture(params=["slow reply", "fast reply"])
def double_click(request, client):
    """With a slow reply, the browser never gets the cookies of the first click."""

    def double_click(path, button, **fields):
        client.handler.enforce_csrf_checks = True
        action, form = find_form(client.get(path), button)
        cookies = deepcopy(client.cookies)
        client.post(action or path, form | fields)
        if request.param == "slow reply":
            client.cookies = cookies
        response = client.post(action or path, form | fields, follow=True)
        assert response.status_code == 200
        return text_of(response)

    return double_click


def test_signing_up(client, double_click):
    double_click("/accounts/signup/", "Create my account", **ANN)
    assert is_signed_in(client)


def test_signing_up_and_confirming(client, double_click, with_smtp, mailoutbox):
    assert "We are sending" in double_click("/accounts/signup/", "Create my account", **ANN)
    assert "is confirmed" in double_click(mailed_link(), "Confirm")
    assert is_signed_in(client)
    assert len(mailoutbox) == 1


def test_signing_in_and_out(client, user, double_click):
    double_click("/accounts/login/", "Sign in", login=user.email, password=PASSWORD)
    assert is_signed_in(client)
    assert "You are signed out" in double_click("/accounts/logout/", "Sign out")


def test_resetting_a_password(client, user, double_click, mailoutbox):
    double_click("/accounts/password/reset/", "Send the link", email=user.email)
    double_click(client.get(mailed_link()).url, "Set the password", **NEW_PASSWORD)
    assert is_signed_in(client)
    assert len(mailoutbox) == 2  # The link, and word of the change.


def test_changing_a_password(reader, double_click, mailoutbox):
    form = {"oldpassword": PASSWORD, **NEW_PASSWORD}
    assert "is changed" in double_click("/accounts/password/change/", "Set the password", **form)
    assert (is_signed_in(reader), len(mailoutbox)) == (True, 1)


def test_changing_an_address(reader, double_click):
    form = {"email": "new@example.org", "password": PASSWORD, "action_add": ""}
    assert "Your address is changed" in double_click("/accounts/email/", "Change my", **form)


def test_revoking_a_token(reader, user, double_click):
    issue_token(user, "one")
    issue_token(user, "two")
    assert "is revoked" in double_click("/accounts/tokens/", "Revoke")
    assert user.api_tokens.count() == 1


def test_deleting_an_account(reader, double_click):
    assert "is deleted" in double_click("/accounts/data/", "Delete", password=PASSWORD)


def test_another_site_cannot_use_a_reply_to_sign_a_browser_in(client, user):
    form = find_form(client.get("/accounts/login/"), "Sign in")[1]
    form |= {"login": user.email, "password": PASSWORD}
    client.post("/accounts/login/", form, headers={"Origin": "http://testserver"})
    victim = Client(enforce_csrf_checks=True)
    response = victim.post("/accounts/login/", form, headers={"Origin": "http://other.example"})
    assert response.status_code == 403


def at_once(post):
    def run(_):
        try:
            return post(Client())
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(run, range(2)))


@pytest.mark.django_db(transaction=True)
def test_a_click_that_comes_during_the_first_waits_for_its_reply():
    replies = at_once(lambda client: sign_up(client, csrfmiddlewaretoken="one page"))
    assert len({reply.cookies["sessionid"].value for reply in replies}) == 1


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("sends_mail", [False, True])
def test_two_browsers_that_race_for_an_address_make_one_account(monkeypatch, request, sends_mail):
    if sends_mail:
        request.getfixturevalue("with_smtp")
    both_found_it_free = Barrier(2, timeout=30)
    monkeypatch.setattr(AccountAdapter, "populate_username", lambda *_: both_found_it_free.wait())
    statuses = sorted(reply.status_code for reply in at_once(sign_up))
    assert statuses == ([302, 302] if sends_mail else [200, 302])
    assert (User.objects.count(), QueuedMail.objects.count()) == (1, sends_mail)
