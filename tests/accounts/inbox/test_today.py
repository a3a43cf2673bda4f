"""What Today shows, and in what order."""

from itertools import chain

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.inbox import sections
from accounts.library.saving import save_paper
from accounts.recommending.dismissals import dismiss_paper
from papers.curating.papers import amend_papers
from papers.models import Paper, Term
from papers.search.backends import current_backend
from papers.search.index import rebuild_index
from papers.similarity import pool
from papers.storing.term_history import count_new_terms
from tests.accounts.inbox.helpers import (
    day,
    follow,
    own_address,
    picks,
    post_read,
    sentence,
    store,
    unread,
)
from tests.accounts.recommending.helpers import save
from tests.accounts.watching.helpers import ids, mute, watch
from tests.factories import make_paper, make_user
from tests.pages import links, one, papers_on, select, text_of, texts
from tests.papers.similarity.topics import paper_on


@pytest.fixture
def _same_year(time_machine):
    """A day of another year is spelt with its year."""
    time_machine.move_to("2026-06-01")


def in_systems(topic, *words, **fields):
    return paper_on(topic, *words, categories=("cs.DC",), **fields)


@pytest.mark.usefixtures("_same_year")
def test_it_counts_the_new_papers_and_gives_ten_picks_and_then_the_rest_by_watch(reader, user):
    watch(user, "category", "math.AG")
    store(20), store(8, categories=("math.AG",)), store(1, categories=("econ.TH",))
    page = reader.get("/")
    assert sentence(page) == "28 new papers since Friday 27 February."
    assert texts(page, "main h2") == ["Top picks", "Algebraic Geometry", "Distributed Computing"]
    assert len(picks(page)) == 10
    assert len(select(page, ".paper .abstract")) == len(set(papers_on(page))) == 28
    assert unread(reader, user)[:10] == picks(page)
    assert texts(page, ".why")[0] == "In Algebraic Geometry, which you watch"


def test_the_paper_most_like_a_saved_one_is_first_and_says_so(reader, user):
    save(user, "bees", title="Honeybee <b>colonies</b>")
    store(30)
    wanted = in_systems("bees")
    page = reader.get("/")
    assert picks(page)[0] == wanted.arxiv_id
    assert texts(page, ".why")[0] == "Like Honeybee <b>colonies</b>, which you saved"


def test_a_watched_author_is_never_missed(reader, user):
    save(user, "bees")
    for _ in range(12):
        in_systems("bees")
    watch(user, "author", "Cy Rare")
    mute(user, "word", "agent")
    by_rare = store(11, authors="Cy Rare", abstract="An agent acts.", categories=("econ.TH",))
    page = reader.get("/")
    assert picks(page)[:11] == by_rare
    assert len(picks(page)) == 14
    assert texts(page, ".why")[0] == "By Cy Rare"


def test_a_few_very_good_matches_from_outside_are_marked_as_such(reader, user):
    save(user, "bees")
    [watched], _ = store(1), paper_on("knots")
    bees = ids(*(paper_on("bees") for _ in range(5)))
    page = reader.get("/")
    assert len(set(picks(page)) & set(bees)) == 3
    assert set(picks(page)) - set(bees) == {watched}
    assert text_of(page).count("From outside your watches") == 3


def test_a_muted_or_withdrawn_match_does_not_come_from_outside(reader, user):
    save(user, "bees")
    paper_on("bees", authors="Ann Lee"), paper_on("bees", withdrawn=True)
    mute(user, "author", "Ann Lee")
    assert unread(reader, user) == []


def test_a_library_alone_fills_today(reader, user):
    user.watches.all().delete()
    save(user, "bees")
    bees, _ = paper_on("bees"), paper_on("knots")
    page = reader.get("/for-you/", follow=True)
    assert picks(page) == ids(bees)
    assert "Pick your fields" in text_of(page)


def test_saving_and_dismissing_teach_it_at_once(reader, user):
    knots, other_knots, _, stars, other_stars = map(
        in_systems, ["knots"] * 2 + ["bees"] + ["stars"] * 2
    )
    assert unread(reader, user)[0] == knots.arxiv_id
    dismiss_paper(user, knots)
    assert unread(reader, user)[-1] == other_knots.arxiv_id
    save_paper(user, stars)
    assert unread(reader, user)[0] == other_stars.arxiv_id
    assert len(unread(reader, user)) == 3


def test_its_own_address_keeps_the_order_whatever_is_read_saved_or_stored(reader, user):
    store(15)
    first, last = in_systems("bees"), in_systems("bees")
    before = reader.get("/")
    save_paper(user, first)
    post_read(reader, user, papers=picks(before)[:2])
    store(1)
    after = reader.get(own_address(before))
    assert papers_on(after) == papers_on(before)
    assert len(select(after, ".paper.is-read")) == 3
    assert picks(reader.get("/"))[0] == last.arxiv_id


def test_yesterdays_address_gives_way_to_a_new_listing(reader, user):
    store(1)
    address = own_address(reader.get("/"))
    [new] = store(1, listed_on=day(1))
    assert new in papers_on(reader.get(address))


@pytest.mark.parametrize("expires", [False, True])
def test_paging_skips_no_paper_while_the_reader_dismisses(reader, user, monkeypatch, expires):
    monkeypatch.setattr(sections, "ROWS", 4)
    monkeypatch.setattr(sections, "MORE_ROWS", 5)
    everything, seen, url = store(26), [], "/"
    while url:
        page = reader.get(url)
        seen += papers_on(page)
        dismiss_paper(user, Paper.objects.get(arxiv_id=seen[-1]))
        if expires and url == "/":
            user.inbox_snapshots.all().delete()
        url = follow(page, ".group-rest a")
    assert sorted(set(seen) if expires else seen) == everything


def test_the_page_of_a_reader_with_many_watches_is_bounded(reader, user, monkeypatch):
    monkeypatch.setattr(sections, "ROWS", 2)
    papers = []
    for code in ("cs.OS", "cs.LG", "math.AG"):
        watch(user, "category", code)
        papers += store(6, categories=(code,))
    page = reader.get("/")
    more = [papers_on(reader.get("/" + url)) for url in links(page, "more from")]
    assert len(papers_on(page)) < 15
    assert sorted(chain(papers_on(page), *more)) == papers


@pytest.mark.usefixtures("_same_year")
def test_after_an_absence_the_best_of_it_all_comes_first_and_then_the_days(
    reader, user, monkeypatch
):
    monkeypatch.setattr(pool, "POOL_SIZE", 8)  # So that the best paper is not in the newest pool.
    save(user, "bees")
    store(1)
    post_read(reader, user, all=True)
    best = in_systems("bees", listed_on=day(1))
    store(4, listed_on=day(2)), store(12, listed_on=day(28))
    page = reader.get("/")
    assert sentence(page) == "17 new papers since Monday 2 March."
    assert picks(page)[0] == best.arxiv_id
    assert texts(page, ".days a") == ["Mon 30 Mar 12", "Wed 4 Mar 4", "Tue 3 Mar 1"]
    assert len(papers_on(reader.get(follow(page, ".days a")))) == 12


def test_earlier_days_are_browsed_across_gaps_and_the_last_links_to_none(reader, user):
    papers = [make_paper(listed_on=day(-age)) for age in [0, 1, 6, 7, 34, 35, 41, 42, 400]]
    store(1, listed_on=day(-500), categories=("math.AG",))
    post_read(reader, user, all=True)
    seen, url = [], follow(reader.get("/"), 'a:-soup-contains("Earlier days")')
    while url:
        page = reader.get(url)
        seen.append(papers_on(page))
        url = follow(page, "a[rel=next]")
    assert seen == [ids(paper) for paper in papers]
    assert papers_on(reader.get(follow(page, "a[rel=prev]"))) == seen[-2]


def test_a_released_link_to_one_watchs_day_still_leads_there(reader, user):
    systems = store(14)
    store(1, listed_on=day(1))
    query = {"until": day(0), "watch": user.watches.get().pk}
    assert papers_on(reader.get("/", query)) == systems
    assert papers_on(reader.get("/", query | {"skip": 12})) == systems[12:]


def test_muted_papers_are_counted_and_shown_apart(reader, user):
    kept, noisy = make_paper(), make_paper(abstract="An agent acts.")
    mute(user, "word", "agent")
    page = reader.get("/")
    assert papers_on(page) == unread(reader, user) == ids(kept)
    shown = reader.get(follow(page, 'a:-soup-contains("1 muted")'))
    assert papers_on(one(shown, 'section:has(h2:-soup-contains("Muted"))')) == ids(noisy)


def test_more_watches_and_saved_papers_cost_no_more_queries(reader, user):
    counts = []
    for code, name in [("cs.DC", "Ann Lemma"), ("cs.OS", "Bo Quux"), ("math.AG", "Cy Torus")]:
        save(user, "bees")
        paper_on("bees", categories=(code,)), store(1, categories=("econ.TH",), authors=name)
        watch(user, "category", code), watch(user, "author", name)
        reader.get("/")
        with CaptureQueriesContext(connection) as queries:
            reader.get("/")
        counts.append(len(queries))
    assert len(set(counts)) == 1


@pytest.mark.slow
def test_it_follows_new_papers_new_words_and_curators(reader, user):
    first = make_paper(abstract="A quokka appears.", categories=("math.AG",))
    assert papers_on(reader.get("/")) == []
    second = make_paper()
    assert papers_on(reader.get("/")) == ids(second)

    Term.objects.create(slug="quokka", name="quokka")
    watch(user, "word", "quokka", scope="all")
    assert papers_on(reader.get("/")) == ids(second)
    count_new_terms()
    assert papers_on(reader.get("/")) == ids(first, second)

    amend_papers([second.pk], hidden=True)
    assert papers_on(reader.get("/")) == ids(first)


def test_a_watched_search_comes_back_once_the_index_is_rebuilt(reader, user):
    paper = make_paper(abstract="A quokka appears.", categories=("math.AG",))
    watch(user, "search", "quokka")
    current_backend().clear()
    assert papers_on(reader.get("/")) == []
    rebuild_index()
    assert papers_on(reader.get("/")) == ids(paper)


def test_another_readers_list_is_never_shown(reader, user):
    _, geometry = store(1), store(1, categories=("math.AG",))
    address = own_address(reader.get("/"))
    watch(other := make_user(), "category", "math.AG")
    reader.force_login(other)
    assert papers_on(reader.get(address)) == geometry


def test_just_the_papers_has_no_highlights(reader, user):
    make_paper(abstract="An agent acts.")
    assert select(reader.get("/"), "a.word")
    user.just_the_papers = True
    user.save()
    assert not select(reader.get("/"), "a.word")


def test_empty_pages_say_what_to_do(reader, user):
    assert "See how fetching is going" in text_of(reader.get("/"))
    store(1, categories=("math.AG",))
    assert "watch something more" in text_of(reader.get("/"))
    for query in ["until=0001-01-01", "day=0001-01-01", "day=9999-12-31", f"watch={10**30}"]:
        assert "your unread papers" in text_of(reader.get(f"/?{query}"))


@pytest.mark.parametrize("query", ["until=soon", "skip=-1", "view=x", "watch=%00", f"at={10**30}"])
def test_a_bad_query_is_refused(reader, query):
    assert reader.get(f"/?{query}").status_code == 400
