"""What readers did under a fast clock counts as done by the time it is put right."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.groups.agenda import suggest
from accounts.groups.membership import create_group
from accounts.groups.news import list_new_suggestions
from accounts.inbox.changes import list_changes
from accounts.library.saving import save_paper
from accounts.models import Membership, SavedPaper, Suggestion
from markets.models import Stock
from markets.reports.strategies import list_benchmarks
from papers.models import FetchState
from peerrevenue.ops.future_times import correct_future_times
from tests.factories import make_paper
from tests.markets.helpers import open_agent, settle


@pytest.fixture
def ahead(db):
    """A time by a clock that was three weeks fast, and by which the next fetch was planned."""
    moment = timezone.now() + timedelta(weeks=3)
    FetchState.objects.load().record(next_attempt_at=moment)
    return moment


def test_a_paper_that_was_saved_then_still_has_its_changes_told(user, ahead):
    save_paper(user, paper := make_paper())
    SavedPaper.objects.update(saved_at=ahead)
    correct_future_times()
    make_paper(arxiv_id=paper.arxiv_id, version=2)
    assert [change.kind for change in list_changes(user)] == ["version"]


def test_a_groups_suggestion_is_not_new_in_every_digest(user, ahead):
    suggest(create_group(user, "Lab"), make_paper(), "")
    Suggestion.objects.update(created_at=ahead)
    Membership.objects.update(joined_at=ahead)
    correct_future_times()
    assert not list_new_suggestions(user, timezone.now())


def test_a_word_that_opened_then_counts_in_the_benchmarks(ahead):
    open_agent()
    Stock.objects.update(opened_at=ahead)
    correct_future_times()
    settle(agent=200)
    assert round(list_benchmarks()[0].gain) == 2000
