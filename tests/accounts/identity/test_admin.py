import pytest
from django.test import Client

from accounts.models import ApiToken, ImportItem, LibraryImport, SavedPaper, Tag, User
from tests.accounts.belongings import make_owner
from tests.accounts.entrance import sign_in
from tests.factories import PASSWORD, make_user


@pytest.fixture
def curator(client, db):
    client.force_login(make_user(is_staff=True, is_superuser=True))
    return client


@pytest.mark.slow
def test_each_model_has_its_pages_and_none_shows_a_note_or_a_tokens_hash(curator):
    digest = make_owner().api_tokens.get().digest
    for model in (User, ApiToken, SavedPaper, Tag, LibraryImport, ImportItem):
        path = f"/admin/accounts/{model._meta.model_name}/"
        for page in (path, f"{path}?q=owner", f"{path}{model.objects.last().pk}/change/"):
            response = curator.get(page)
            assert response.status_code == 200, page
            assert "secret note" not in response.text
            assert digest not in response.text


def test_an_account_that_a_curator_adds_is_verified(curator, with_smtp):
    data = {"email": "New@example.org", "password1": PASSWORD, "password2": PASSWORD}
    curator.post("/admin/accounts/user/add/", data | {"usable_password": "true"})
    assert sign_in(Client(), "new@example.org").url == "/"
