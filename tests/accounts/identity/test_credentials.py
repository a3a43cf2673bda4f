from django.core.cache import cache
from django.test import Client

from accounts.mail.outbox import send_queued_mail
from tests.accounts.entrance import is_signed_in, mailed_link, sign_in, sign_up
from tests.factories import PASSWORD, make_user
from tests.pages import text_of

NEW_PASSWORD = {"password1": "another long one", "password2": "another long one"}


def change_address(client, email, password=PASSWORD):
    data = {"email": email, "password": password, "action_add": ""}
    return client.post("/accounts/email/", data, follow=True)


def address_of(user):
    user.refresh_from_db()
    return user.email


def test_without_smtp_an_address_changes_at_once(reader, user):
    old = user.email
    assert "You sign in as new@example.org" in text_of(change_address(reader, "New@example.org"))
    assert list(user.emailaddress_set.values_list("email", "verified")) == [
        ("new@example.org", True)
    ]
    assert "do not match" in text_of(sign_in(Client(), old))


def test_with_smtp_an_address_changes_on_its_link_and_the_old_one_is_told(
    reader, user, with_smtp, mailoutbox
):
    old = user.email
    assert "new@example.org is waiting" in text_of(change_address(reader, "new@example.org"))
    assert address_of(user) == old
    reader.post(mailed_link())
    assert address_of(user) == "new@example.org"
    send_queued_mail()
    assert mailoutbox[-1].to == [old]
    assert f"from {old} to new@example.org" in mailoutbox[-1].body


def test_a_change_of_address_can_be_cancelled(reader, user, with_smtp):
    change_address(reader, "new@example.org")
    link = mailed_link()
    reader.post("/accounts/email/", {"email": "new@example.org", "action_remove": ""})
    assert reader.post(link).status_code == 404
    assert address_of(user) != "new@example.org"


def test_a_change_of_address_needs_the_password_a_free_address_and_the_domain(
    reader, user, settings
):
    old = user.email
    assert "not your password" in text_of(change_address(reader, "new@example.org", "wrong"))
    assert "Another account has" in text_of(change_address(reader, make_user().email))
    settings.SIGNUP = ["example.edu"]
    assert "addresses at example.edu" in text_of(change_address(reader, "new@example.org"))
    assert address_of(user) == old


def test_an_address_that_an_unconfirmed_account_holds_is_refused(reader, user, with_smtp):
    sign_up(Client(), "new@example.org")
    cache.clear()  # One address gets one link in three minutes.
    change_address(reader, "new@example.org")
    assert "Another account has" in text_of(reader.post(mailed_link(), follow=True))
    assert address_of(user) != "new@example.org"


def test_a_new_password_signs_other_browsers_out(reader, user, mailoutbox):
    sign_in(other := Client(), user.email)
    reader.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert (is_signed_in(reader), is_signed_in(other)) == (True, False)
    assert mailoutbox[0].subject.endswith("Your password was changed")


def test_a_reset_link_works_once_even_outside_the_domains(client, user, settings):
    settings.SIGNUP = ["example.edu"]
    response = client.post("/accounts/password/reset/", {"email": user.email}, follow=True)
    assert "written to the data folder" in text_of(response)
    link = mailed_link()
    client.post(client.get(link).url, NEW_PASSWORD)
    assert is_signed_in(client)
    user.refresh_from_db()
    assert user.check_password("another long one")
    assert "used up" in text_of(Client().get(link, follow=True))


def test_a_reset_for_an_unknown_address_looks_the_same_and_sends_nothing(client, db, mailoutbox):
    response = client.post("/accounts/password/reset/", {"email": "nobody@example.org"})
    assert (response.url, mailoutbox) == ("/accounts/password/reset/done/", [])
