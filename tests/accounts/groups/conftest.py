import pytest

from accounts.groups.membership import create_group
from tests.accounts.groups.helpers import Person
from tests.chat_server import chat  # noqa: F401


@pytest.fixture
def ann(db):
    """Owns `group`."""
    return Person("ann")


@pytest.fixture
def group(ann):
    ann.group = create_group(ann.user, "Toy Lab").group
    return ann.group


@pytest.fixture
def bob(group):
    """Is a member of `group`."""
    return Person("bob").join(group)
