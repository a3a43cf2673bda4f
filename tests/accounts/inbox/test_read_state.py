"""What counts as read, where an inbox starts and ends, and "Done with these"."""

import random

import pytest

from accounts.inbox import snapshots
from accounts.inbox.read_state import pack_ids, unpack_ids
from accounts.library.saving import remove_paper, save_paper
from accounts.profile.export import export_account
from papers.models import DaySource
from papers.storing.ingest import store_papers
from tests.accounts.inbox.helpers import (
    day,
    own_address,
    picks,
    post_read,
    press_done,
    sentence,
    store,
    unread,
)
from tests.accounts.recommending.helpers import save
from tests.accounts.watching.helpers import watch
from tests.factories import bearer, make_paper, make_record, make_user
from tests.pages import papers_on, press, text_of, texts
from tests.papers.similarity.topics import paper_on


def test_opening_unfolding_saving_and_dismissing_each_mark_a_paper_read(reader, user):
    opened, unfolded, saved, dismissed, prefetched = store(5)
    reader.get(f"/abs/{opened}/")
    reader.post("/today/read/", {"paper": unfolded})
    reader.put(f"/api/v1/library/papers/{saved}", {}, "application/json", headers=bearer(user))
    reader.post("/for-you/dismiss/", {"dismiss": dismissed})
    reader.get(f"/abs/{prefetched}/", headers={"Sec-Purpose": "prefetch"})
    assert unread(reader, user) == papers_on(reader.get("/")) == [prefetched]
    assert export_account(user)["inbox"]["read"] == [opened, unfolded, saved]


def test_a_paper_stays_read_when_it_leaves_the_library(reader, user):
    save_paper(user, paper := make_paper())
    assert unread(reader, user) == []
    remove_paper(user, paper)
    assert unread(reader, user) == []


def test_reading_is_each_readers_own(reader, user):
    watch(other := make_user(), "category", "cs.DC")
    papers = store(2)
    post_read(reader, user, all=True)
    assert (unread(reader, user), unread(reader, other)) == ([], papers)


def test_done_with_a_section_leaves_the_rest_in_place_and_can_be_undone(reader, user):
    papers = store(14)
    page = reader.get("/")
    for _ in range(2):  # The second press must not use up Undo.
        after = press_done(reader, page, "picks")
    assert (picks(after), papers_on(after)) == ([], papers[10:])
    assert papers_on(press(reader, after, "Undo")) == unread(reader, user) == papers


def test_the_counts_of_a_list_that_is_returned_to_leave_out_what_was_read(reader):
    papers = store(14)
    address = own_address(reader.get("/"))
    for paper in (papers[0], papers[-1]):
        reader.get(f"/abs/{paper}/")
    page = reader.get(address)
    assert sentence(page).startswith("12 new papers")
    assert texts(page, ".contents .number") == ["9", "3"]
    assert texts(page, ".group .section-head p")[-1] == "3 of 4 unread"


def test_done_with_the_lot_empties_it_for_good_outside_picks_included(reader, user):
    save(user, "bees")
    store(60)
    for topic in ["bees"] * 5 + ["knots"]:
        paper_on(topic)
    before = unread(reader, user)
    page = press_done(reader, reader.get("/"))
    assert "You are up to date" in text_of(page)
    assert "next listing" in text_of(page)
    press(reader, page, "Undo")
    assert unread(reader, user) == before

    press_done(reader, reader.get("/"))
    save(user, "knots")
    assert unread(reader, user) == []


def test_undo_keeps_what_was_read_before(reader, user):
    first, second = store(2)
    page = reader.get("/")
    post_read(reader, user, papers=[first])
    press(reader, press_done(reader, page), "Undo")
    assert unread(reader, user) == [second]


def test_done_spares_what_came_after_the_page_and_what_comes_late(reader, user):
    record = make_record(categories=("math.AG",))
    store_papers([record]), store(1)
    page = reader.get("/")
    meanwhile = store(1) + store(1, listed_on=day(1))
    press_done(reader, page)
    assert sorted(unread(reader, user)) == meanwhile
    post_read(reader, user, all=True)
    store_papers([make_record(arxiv_id=record.arxiv_id, categories=("math.AG", "cs.DC"))])
    assert unread(reader, user) == [record.arxiv_id]


def test_done_on_an_expired_page_marks_nothing_and_says_so(reader, user):
    papers = store(2)
    page = reader.get("/")
    user.inbox_snapshots.all().delete()
    assert "nothing was marked" in text_of(press_done(reader, page))
    assert unread(reader, user) == papers


def test_done_with_one_day_leaves_the_others(reader, user):
    monday = store(2)
    reader.get("/")
    store(2, listed_on=day(1))
    assert papers_on(press_done(reader, reader.get("/", {"day": day(1)}))) == monday


@pytest.mark.parametrize("source", [DaySource.OBSERVED, DaySource.ESTIMATED])
def test_a_reader_starts_with_the_latest_listing_however_old(reader, user, source):
    store(2, listed_on=day(-701), day_source=source)
    latest = store(2, listed_on=day(-700), day_source=source)
    assert unread(reader, user) == latest


def test_a_new_watch_brings_the_latest_listing_and_not_the_month(reader, user):
    store(1, categories=("math.AG",))
    reader.get("/")
    latest = store(1, categories=("math.AG",), listed_on=day(1))
    post_read(reader, user, all=True)
    watch(user, "category", "math.AG")
    assert unread(reader, user) == latest


def test_the_month_runs_back_from_the_latest_listing(reader, user):
    store(1)
    reader.get("/")
    kept = store(1, listed_on=day(1)) + store(1, listed_on=day(32))
    assert sorted(unread(reader, user)) == kept


def test_read_state_does_not_grow_with_the_years(reader, user):
    for month in range(snapshots.KEPT_EACH + 2):
        store(3, listed_on=day(35 * month))
        post_read(reader, user, all=True)
    user.refresh_from_db()
    assert len(unpack_ids(user.inbox.read)) == 3
    assert user.inbox_snapshots.count() == snapshots.KEPT_EACH


def test_a_busy_months_ids_pack_into_under_a_byte_each():
    ids = set(random.Random(1).sample(range(5_000_000, 5_025_000), 4000))
    assert unpack_ids(pack_ids(ids)) == ids
    assert len(pack_ids(ids)) < len(ids)


def test_the_api_pages_without_a_skip_while_papers_are_marked(client, user):
    papers, seen, url = store(7), [], "/api/v1/inbox?limit=2"
    while url:
        reply = client.get(url, headers=bearer(user)).json()
        seen += [item["paper"]["id"] for item in reply["items"]]
        assert post_read(client, user, papers=seen).json() == {"unread": 7 - len(seen)}
        url = reply["next"]
    assert seen == papers


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 422),
        ({"all": False}, 422),
        ({"all": True, "papers": ["2603.99999"]}, 422),
        ({"papers": ["2603.99999", "2603.77777"]}, 404),
        ({"papers": ["2603.99999", "junk"]}, 404),
    ],
)
def test_a_bad_request_marks_nothing(client, user, body, status):
    papers = store(1, arxiv_id="2603.99999")
    assert post_read(client, user, **body).status_code == status
    assert unread(client, user) == papers
