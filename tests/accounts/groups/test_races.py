"""Real threads, each with its own connection to the real database."""

from contextlib import suppress
from functools import partial

import pytest
from django.core.exceptions import ValidationError

from accounts.groups import membership
from tests.factories import make_paper, make_user
from tests.markets.trading.test_races import race

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]


def test_only_one_of_several_readers_gets_the_last_place(group, monkeypatch):
    def join(user):
        with suppress(ValidationError):
            membership.join_group(user, group.invite_code)

    monkeypatch.setattr(membership, "MAX_MEMBERS", 2)
    race(*(partial(join, make_user()) for _ in range(5)))
    assert group.members.count() == 2


def test_a_paper_that_two_suggest_at_once_is_added_once(ann, bob):
    path = f"/papers/{make_paper().arxiv_id}"
    replies = race(partial(ann.api, "put", path), partial(bob.api, "put", path))
    assert sorted(reply.status_code for reply in replies) == [200, 201]
