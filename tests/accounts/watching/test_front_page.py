from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.watching import reading
from papers.curating.papers import amend_papers
from papers.models import Term
from papers.search.backends import current_backend
from papers.search.index import rebuild_index
from papers.storing.ingest import store_papers
from papers.storing.term_history import count_new_terms
from tests.accounts.watching.helpers import ids, mute, watch, watched
from tests.factories import MONDAY, make_listing, make_paper, make_record, make_user
from tests.pages import attributes, papers_on, select, text_of

pytestmark = pytest.mark.django_db

TUESDAY = MONDAY + timedelta(days=1)
LINE = "New since your last visit"


def store(count, **fields):
    records = [make_record(**fields) for _ in range(count)]
    store_papers(records)
    return ids(*records)


def follow(response, selector):
    """Return the address of the first link that matches, or None."""
    return next(("/" + url for url in attributes(response, selector, "href")), None)


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def test_a_new_reader_picks_fields_and_gets_their_papers(reader, user):
    make_listing(MONDAY, papers=3)
    page = text_of(reader.get("/"))
    assert "What do you read?" in page
    assert "cs.DC · 3 a day" in page
    response = reader.post("/watchlist/fields/", {"subject": ["cs.DC", "math"]}, follow=True)
    assert watched(user) == [("category", "cs.DC"), ("category", "math")]
    assert len(papers_on(response)) == 3


@pytest.mark.parametrize(
    ("codes", "cause"), [([], "tick at least"), (["cs.DC", "x"], "no archive")]
)
def test_a_bad_pick_changes_nothing(reader, user, codes, cause):
    assert cause in text_of(reader.post("/watchlist/fields/", {"subject": codes}, follow=True))
    assert watched(user) == []


def test_papers_are_grouped_and_say_why_they_are_there(reader, user):
    learning = store(2, categories=("cs.LG",))
    agent = make_paper(abstract="An agent acts.", categories=("cs.LG",))
    make_paper(categories=("math.AG",))
    watch(user, "category", "cs.LG")
    watch(user, "word", "agent")
    response = reader.get("/")
    assert papers_on(response) == [agent.arxiv_id, *learning]
    assert "Mentions “agent” · In Machine Learning" in text_of(response)


def test_a_large_group_is_cut_short_and_its_links_reach_every_paper_once(reader, user):
    small, large = store(14), store(110, categories=("cs.LG",))
    watch(user, "category", "cs.DC")
    watch(user, "category", "cs.LG")
    pages, url = [], "/"
    while url:
        response = reader.get(url)
        pages.append(papers_on(response))
        url = follow(response, ".group-rest a")
    assert list(map(len, pages)) == [50, 50, 24]
    assert [paper for page in pages for paper in page] == small + large


def test_paging_back_reaches_every_paper_once_across_gaps(reader, user, monkeypatch):
    monkeypatch.setattr(reading, "ENOUGH", 2)
    ages = [0, 1, 6, 7, 34, 35, 41, 42, 400]
    papers = [make_paper(listed_on=MONDAY - timedelta(days=age)) for age in ages]
    watch(user, "category", "cs.DC")
    seen, url = [], "/"
    while url:
        response = reader.get(url)
        seen += papers_on(response)
        url = follow(response, "a[rel=next]")
    assert seen == ids(*papers)


def test_muted_papers_are_counted_and_can_be_shown(reader, user):
    kept, noisy = make_paper(), make_paper(abstract="An agent acts.")
    watch(user, "category", "cs.DC")
    mute(user, "word", "agent")
    response = reader.get("/")
    assert papers_on(response) == ids(kept)
    assert papers_on(reader.get(follow(response, 'a:-soup-contains("1 muted")'))) == ids(
        kept, noisy
    )


def test_the_line_falls_between_new_and_old_and_survives_a_reload(reader, user):
    old = make_paper(news=True)
    watch(user, "category", "cs.DC")
    assert "last visit" not in text_of(reader.get("/"))
    with later(days=1):
        new = make_paper(news=True, listed_on=TUESDAY)
    for minutes in (1, 2, 25, 50):
        with later(days=1, minutes=minutes):
            page = reader.get("/")
        order = [tag.get("id") or text_of(tag) for tag in select(page, ".paper, .last-visit")]
        assert order == [new.arxiv_id, f"↑ {LINE}", old.arxiv_id]
    with later(days=1, hours=2):
        page = text_of(reader.get("/"))
    assert LINE not in page
    assert "Nothing new since your last visit" in page


def test_a_late_paper_is_marked_among_those_already_seen(reader, user):
    make_paper(news=True)
    watch(user, "category", "cs.DC")
    reader.get("/")
    late = make_paper(news=True)
    [day] = reader.get("/").context["page"].days
    assert {pk: note for pk, note in day.parts[0].notes.items() if note} == {late.pk: "New"}


def test_the_line_waits_for_the_page_where_the_news_ends(reader, user, monkeypatch):
    monkeypatch.setattr(reading, "ENOUGH", 1)
    watch(user, "category", "cs.DC")
    reader.get("/")
    for day in (MONDAY, TUESDAY):
        make_paper(news=True, listed_on=day)
    assert LINE not in text_of(reader.get("/"))
    assert LINE in text_of(reader.get(f"/?until={MONDAY}"))


def test_more_watches_cost_no_more_queries(reader, user):
    def count_queries():
        reader.get("/")
        with CaptureQueriesContext(connection) as queries:
            reader.get("/")
        return len(queries)

    counts = []
    for code, name in [("cs.DC", "Ann Lemma"), ("cs.OS", "Bo Quux"), ("math.AG", "Cy Torus")]:
        store(2, categories=(code,), authors="Di Other")
        store(1, categories=("econ.TH",), authors=name)
        watch(user, "category", code)
        watch(user, "author", name)
        counts.append(count_queries())
    assert len(set(counts)) == 1


def test_the_newest_day_follows_new_papers_new_words_and_curators(reader, user):
    first = make_paper(abstract="A quokka appears.", categories=("math.AG",))
    watch(user, "category", "cs.DC")
    assert papers_on(reader.get("/")) == []

    second = make_paper()
    assert papers_on(reader.get("/")) == ids(second)

    Term.objects.create(slug="quokka", name="quokka")
    watch(user, "word", "quokka", scope="all")
    assert papers_on(reader.get("/")) == ids(second)
    count_new_terms()
    assert sorted(papers_on(reader.get("/"))) == ids(first, second)

    amend_papers([second.pk], hidden=True)
    assert papers_on(reader.get("/")) == ids(first)


def test_a_watched_search_comes_back_once_the_index_is_rebuilt(reader, user):
    paper = make_paper(abstract="A quokka appears.")
    watch(user, "search", "quokka")
    current_backend().clear()
    assert papers_on(reader.get("/")) == []
    rebuild_index()
    assert papers_on(reader.get("/")) == ids(paper)


def test_readers_who_share_the_newest_day_see_only_their_own(reader, user):
    systems, geometry = make_paper(), make_paper(categories=("math.AG",))
    other = make_user()
    watch(user, "category", "cs.DC")
    watch(other, "category", "math.AG")
    assert papers_on(reader.get("/")) == ids(systems)
    reader.force_login(other)
    assert papers_on(reader.get("/")) == ids(geometry)
    assert "muted" not in reader.get("/").text


def test_just_the_papers_has_no_highlights(reader, user):
    make_paper(abstract="An agent acts.")
    watch(user, "category", "cs.DC")
    assert select(reader.get("/"), "a.word")
    user.just_the_papers = True
    user.save()
    assert not select(reader.get("/"), "a.word")


def test_empty_pages_say_what_to_do(reader, user):
    watch(user, "category", "math")
    assert "See how fetching is going" in text_of(reader.get("/"))
    make_paper()
    assert "watch something more" in text_of(reader.get("/"))
    assert "your newest papers" in text_of(reader.get("/?until=0001-01-01"))
    assert "your newest papers" in text_of(reader.get("/?until=0001-01-01&watch=1"))
    assert "your newest papers" in text_of(reader.get(f"/?until=9999-12-31&watch={10**30}"))


@pytest.mark.parametrize("query", ["until=soon", "watch=1", "skip=-1", "view=x", "watch=%00"])
def test_a_bad_query_is_refused(reader, user, query):
    watch(user, "category", "cs.DC")
    assert reader.get(f"/?{query}").status_code == 400
