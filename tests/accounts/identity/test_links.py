"""A mailed link works for one account at one address, and a new password voids a change."""

import pytest
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core.signing import Signer
from django.test import Client

from accounts.digests.subscriptions import unsubscribe_path
from accounts.identity.links import make_confirmation_key
from accounts.identity.users import trust_address
from accounts.models import QueuedMail, User
from tests.accounts.entrance import mailed_link, sign_up
from tests.accounts.identity.test_credentials import NEW_PASSWORD, address_of, change_address
from tests.factories import PASSWORD, make_user
from tests.pages import find_form

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("with_smtp")]


def works(link):
    return Client().post(link).status_code < 400


def move(user, email):
    user.email = email
    trust_address(user)


def make_released(user):
    """Leave the account as the migration leaves those that it finds."""
    User.objects.filter(pk=user.pk).update(link_salt="")
    user.refresh_from_db()


def released_unsubscribe_link(user):
    token = Signer(salt="accounts.digests.unsubscribe", sep=".").sign(str(user.pk))
    return f"/accounts/unsubscribe/{token}/"


@pytest.mark.parametrize("way", ["change", "reset", "operator"])
def test_a_new_password_voids_a_pending_address(reader, user, way):
    old = user.email
    change_address(reader, "thief@example.org")
    link = mailed_link()
    if way == "change":
        reader.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    elif way == "reset":
        (owner := Client()).post("/accounts/password/reset/", {"email": old})
        owner.post(owner.get(mailed_link()).url, NEW_PASSWORD)
    else:
        user.set_password("another long one")
        user.save()
    assert not works(link)
    assert address_of(user) == old
    assert user.emailaddress_set.get().email == old


def test_a_change_asked_for_under_the_old_password_is_void_even_if_it_is_stored_late(user):
    stale = User.objects.get()
    user.set_password("another long one")
    user.save()
    address = EmailAddress.objects.create(user=stale, email="thief@example.org")
    assert not works(f"/accounts/confirm-email/{make_confirmation_key(address)}/")


def test_a_pending_address_gets_no_reset_link(reader):
    change_address(reader, "thief@example.org")
    Client().post("/accounts/password/reset/", {"email": "thief@example.org"})
    assert not QueuedMail.objects.filter(body__contains="/reset/key/").exists()


def test_the_confirm_button_changes_the_address(reader, user):
    change_address(reader, "new@example.org")
    link = mailed_link()
    assert find_form(reader.get(link), "Confirm")[0] == ""
    assert works(link)
    assert address_of(user) == "new@example.org"


@pytest.mark.parametrize("make_link", [unsubscribe_path, released_unsubscribe_link])
def test_an_unsubscribe_link_ends_for_good_when_the_address_changes(user, make_link):
    make_released(user)
    first, link = user.email, make_link(user)
    user.set_password("another long one")
    user.save()
    assert works(link)
    for email in ("new@example.org", first):
        move(user, email)
        assert not works(link)
        assert works(unsubscribe_path(user))


@pytest.mark.parametrize("email", ["ann@example.org", "bo@example.org"])
def test_links_do_not_act_on_whoever_gets_the_same_ids_after_a_restore(client, email):
    sign_up(client, "ann@example.org")
    ann, address = User.objects.get(), EmailAddress.objects.get()
    links = [mailed_link(), unsubscribe_path(ann), released_unsubscribe_link(ann)]
    links.append(f"/accounts/confirm-email/{EmailConfirmationHMAC(address).key}/")
    User.objects.all().delete()
    heir = User.objects.create_user(email, pk=ann.pk)
    EmailAddress.objects.create(pk=address.pk, user=heir, email=email, primary=True)
    assert [works(link) for link in links] == [False] * 4


def test_a_released_confirmation_link_finishes_a_sign_up_but_changes_no_address(client):
    sign_up(client)
    make_released(user := User.objects.get())
    own = EmailAddress.objects.get()
    other = EmailAddress.objects.create(user=user, email="other@example.org")
    assert not works(f"/accounts/confirm-email/{EmailConfirmationHMAC(other).key}/")
    assert works(f"/accounts/confirm-email/{EmailConfirmationHMAC(own).key}/")


@pytest.mark.parametrize("token", ["x", "1", "1.", "1:2:3", "9" * 30 + ".x", "9" * 30 + ":x", "²"])
def test_a_garbled_link_is_not_found(token):
    make_user()
    for page in ("unsubscribe", "confirm-email"):
        assert Client().post(f"/accounts/{page}/{token}/").status_code == 404
