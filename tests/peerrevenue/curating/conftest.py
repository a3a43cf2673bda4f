import pytest
from django.contrib.auth.models import Group

from peerrevenue.curators import GROUP
from tests.factories import make_user


@pytest.fixture
def curator(client, db):
    """A client that is signed in with the rights of the curators' group, and no others."""
    user = make_user(is_staff=True, handle="curious")
    user.groups.add(Group.objects.get(name=GROUP))
    client.force_login(user)
    client.user = user
    return client
