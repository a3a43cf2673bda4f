import pytest
from django.apps import apps
from django.test import Client

from accounts.models import User
from markets.models import Entry, Position, Trader
from tests.accounts.belongings import make_owner
from tests.accounts.entrance import is_signed_in, sign_up
from tests.factories import PASSWORD, make_user
from tests.pages import text_of

pytestmark = pytest.mark.django_db


def tables_with_secrets():
    return {
        model._meta.label
        for model in apps.get_models()
        if "secret" in str(list(model._base_manager.values_list())).lower()
    }


@pytest.mark.parametrize("by", ["the reader", "a curator"])
def test_deletion_leaves_only_a_balanced_anonymous_ledger(client, by):
    owner = make_owner()
    entries = set(Entry.objects.values_list("pk", "amount"))
    assert len(tables_with_secrets()) > 7
    client.force_login(owner)
    if by == "the reader":
        response = client.post("/accounts/data/", {"password": PASSWORD}, follow=True)
        assert "Your account is deleted" in text_of(response)
    else:
        (curator := Client()).force_login(make_user(is_staff=True, is_superuser=True))
        path = f"/admin/accounts/user/{owner.pk}/delete/"
        assert "secret tag" not in curator.get(path).text
        curator.post(path, {"post": "yes"})

    assert not is_signed_in(client)
    assert tables_with_secrets() == set()
    assert not Position.objects.exists()
    assert (Trader.objects.get().user, Trader.objects.get().cash) == (None, 0)
    assert entries < set(Entry.objects.values_list("pk", "amount"))
    assert sum(Entry.objects.values_list("amount", flat=True)) == 0
    assert sign_up(client, "secret@example.org").status_code == 302


def test_deletion_needs_the_password(reader):
    assert "not your password" in text_of(reader.post("/accounts/data/", {"password": "wrong"}))
    assert User.objects.exists()
