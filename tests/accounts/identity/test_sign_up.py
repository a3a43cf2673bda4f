import pytest
from allauth.account.models import EmailAddress

from accounts.mail.outbox import send_queued_mail
from accounts.models import User
from tests.accounts.entrance import is_signed_in, mailed_link, sign_in, sign_up
from tests.pages import text_of

pytestmark = pytest.mark.django_db


def test_without_smtp_a_new_reader_is_in_at_once_and_verified(client, mailoutbox):
    assert "written to the data folder" in text_of(client.get("/accounts/signup/"))
    assert sign_up(client, "Ann@Example.org", next="/papers/cs.DC/").url == "/papers/cs.DC/"
    assert is_signed_in(client)
    assert EmailAddress.objects.get(email="ann@example.org").verified
    assert "ann" not in User.objects.get().handle
    assert mailoutbox == []


def test_with_smtp_the_link_signs_in_and_leads_to_next(client, with_smtp, mailoutbox):
    assert sign_up(client, next="/papers/cs.DC/").url == "/accounts/confirm-email/"
    assert not is_signed_in(client)
    send_queued_mail()
    assert mailoutbox[0].subject == "[Peer Revenue] Confirm your address"
    assert "Use ann@example.org for" in text_of(client.get(mailed_link()))
    assert client.post(mailed_link()).url == "/papers/cs.DC/"
    assert is_signed_in(client)
    assert "used up" in text_of(client.get(mailed_link()))


def test_an_unconfirmed_address_cannot_sign_in(client, with_smtp):
    sign_up(client)
    assert sign_in(client, "ann@example.org").url == "/accounts/confirm-email/"
    assert not is_signed_in(client)


def test_next_cannot_lead_off_the_site(client, user):
    assert sign_in(client, user.email, next="https://example.com/").url == "/"


@pytest.mark.parametrize(
    ("sent", "kept"), [("Asia/Calcutta", "Asia/Calcutta"), ("../etc", "UTC"), ("", "UTC")]
)
def test_the_browsers_time_zone_is_kept_if_it_is_one(client, sent, kept):
    sign_up(client, time_zone=sent)
    assert User.objects.get().time_zone == kept


def test_closed_sign_up_makes_no_account(client, settings):
    settings.SIGNUP = "closed"
    assert "Sign-up is closed" in text_of(sign_up(client))
    assert not User.objects.exists()


@pytest.mark.parametrize("email", ["a@example.com", "a@sub.example.edu", "a@badexample.edu"])
def test_only_the_listed_domains_may_sign_up(client, settings, email):
    settings.SIGNUP = ["example.edu"]
    assert "for addresses at example.edu" in text_of(sign_up(client, email))
    sign_up(client, "a@Example.EDU")
    assert User.objects.get().email == "a@example.edu"


def test_a_weak_password_and_an_overlong_address_are_refused(client):
    assert "too common" in text_of(sign_up(client, password="password"))
    assert "at most 254" in text_of(sign_up(client, f"{'a' * 250}@example.org"))
    assert not User.objects.exists()


def test_with_smtp_only_its_owner_learns_that_an_address_is_taken(
    client, user, with_smtp, mailoutbox
):
    assert sign_up(client, user.email).url == "/accounts/confirm-email/"
    send_queued_mail()
    assert "already have an account" in mailoutbox[0].subject
    assert User.objects.count() == 1
