"""What operators and curators see: the command, the status page and the admin."""

import pytest
from django.contrib.admin.models import LogEntry
from django.core.management import CommandError, call_command

from papers.fetching.state import current_activity
from papers.models import Listing
from papers.storing.counting import missing_days
from tests.factories import make_user
from tests.pages import text_of
from tests.papers.fetching.story import SAT, THU, TUE, WED

LISTINGS = "/admin/papers/listing/"
FETCH_NOW = "/admin/papers/fetchstate/now/"


@pytest.fixture
def curator(client, site):
    client.force_login(make_user(is_staff=True, is_superuser=True))
    return client


def test_the_command_fetches_counts_and_settles(site, arxiv, capsys):
    arxiv.publish(WED)
    site.at(WED, 1)

    call_command("fetch")

    lines = capsys.readouterr().out.splitlines()
    assert "Counted Wednesday 11 February: 5 papers" in lines
    assert "Settled Wednesday 11 February" in lines


def test_the_command_fails_with_the_cause(site, arxiv):
    arxiv.fail("503")

    with pytest.raises(CommandError, match="OAI-PMH failed: the answer was 503"):
        call_command("fetch")
    with pytest.raises(CommandError, match="--days must be"):
        call_command("fetch", days=-1)


def test_the_banner_costs_one_query(site, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert not current_activity().running


@pytest.mark.slow
def test_the_status_page_says_why_a_listing_is_incomplete(site, arxiv, client):
    arxiv.withhold(arxiv.publish(WED, [{}, {}, {"title": None}, {}])[:1])
    site.at(WED, 1).sweep()
    assert "1 of its 4 ids are missing." in text_of(client.get("/status/"))
    arxiv.fail("503", on="oai")

    site.at(WED, 2).sweep()

    page = text_of(client.get("/status/"))
    assert "Waiting for Wednesday 11 February" in page
    assert "Counted as history" in page
    assert "the answer was 503 Service Unavailable" in page
    assert "It has no title" in page
    assert "Wednesday 07:04 UTC" in page


def test_the_status_page_lists_days_that_were_never_tried(site, client):
    site.at(THU, 9)

    assert text_of(client.get("/status/")).count("It has not been fetched yet.") == 2


def test_the_status_page_of_an_empty_site_says_what_to_do(db, client):
    assert "peerrevenue fetch" in text_of(client.get("/status/"))


def test_a_curator_marks_only_incomplete_days_as_none(site, curator):
    site.at(WED, 7).sweep()

    curator.post(LISTINGS, {"action": "mark_as_none", "_selected_action": [TUE, WED]})

    assert (site.status(TUE), site.status(WED)) == ("counted", "none")
    assert LogEntry.objects.get().object_id == str(WED)


def test_a_curator_adds_a_holiday_ahead_of_time(site, curator):
    for day in (WED, SAT, TUE):
        curator.post(f"{LISTINGS}add/", {"day": day, "reason": "A holiday."})

    assert Listing.objects.get(status="none").day == WED
    assert missing_days(THU) == [THU]


def test_a_listing_on_a_supposed_holiday_is_counted_at_midnight(site, arxiv, curator):
    curator.post(f"{LISTINGS}add/", {"day": WED})
    arxiv.publish(WED)

    site.at(TUE, 23).sweep()
    site.at(WED, 0, 2).sweep()

    assert Listing.objects.to_settle().get().day == WED


def test_a_counted_day_is_neither_called_a_holiday_nor_added_as_one(site, curator):
    assert "Day with no listing" not in text_of(curator.get(f"{LISTINGS}{TUE}/change/"))
    assert "listed already" in text_of(curator.post(f"{LISTINGS}add/", {"day": TUE}))


def test_a_count_cannot_be_edited(site, curator):
    curator.post(f"{LISTINGS}{TUE}/change/", {"reason": "Checked.", "counted_papers": 99})

    assert (site.listing(TUE).reason, site.listing(TUE).counted_papers) == ("Checked.", 3)


def test_fetch_now_makes_a_fetch_due_and_is_logged(site, curator):
    assert curator.get(FETCH_NOW).status_code == 405
    assert not site.sweep().ran

    assert "within a minute" in text_of(curator.post(FETCH_NOW, follow=True))

    assert site.sweep().ran
    assert LogEntry.objects.get().change_message == "Asked for a fetch."


def test_fetch_now_needs_the_right_to_change_listings(site, client):
    client.force_login(make_user(is_staff=True, is_superuser=False))

    assert client.post(FETCH_NOW).status_code == 403
    assert not site.sweep().ran


@pytest.mark.parametrize("model", ["fetch", "fetchstate", "block", "lease", "setaside", "backfill"])
def test_the_fetcher_s_own_rows_can_be_seen_but_not_added(curator, model):
    assert curator.get(f"/admin/papers/{model}/").status_code == 200
    assert curator.get(f"/admin/papers/{model}/add/").status_code == 403
