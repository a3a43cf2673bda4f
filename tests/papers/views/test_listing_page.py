from datetime import date, timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from papers.curating.papers import amend_papers
from papers.models import Category, DaySource, Term
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from tests.factories import MONDAY, make_paper, make_record
from tests.pages import attributes, link, links, one, papers_on, select, text_of, texts

pytestmark = pytest.mark.django_db


def add_papers(day, count, **fields):
    records = [make_record(listed_on=day, **fields) for _ in range(count)]
    store_papers(records)
    return [record.arxiv_id for record in records]


def read_on(client, url):
    """The ids on each page, following "next" to the end."""
    pages, path = [], url.partition("?")[0]
    while url:
        response = client.get(url)
        pages.append(papers_on(response))
        url = (query := link(response, rel="next")) and path + query
    return pages


def test_a_category_page_has_every_element(client, time_machine):
    time_machine.move_to("2026-06-01")
    make_paper(
        title="On Agents",
        authors="A One, B Two, C Three, D Four, E Five and F Six",
        categories=("cs.OS", "cs.DC"),
        abstract=r"Agents on $\mathbb{R}^n$. " + "Some more. " * 50,
    )
    response = client.get("/papers/cs.DC/")
    for phrase in (
        "Peer Revenue Publish or profit",
        "Fresh from arXiv, typeset properly. Highlighted words trade on the market.",
        "cs.DC",
        "Watch Distributed Computing",
        "Monday 2 March 1 paper",
        "Distributed Computing · Cross-listed from cs.OS On Agents",
        "A One, B Two, C Three et al. (+3 more)",
        "Read the full abstract ▾",
        "All authors A One, B Two, C Three, D Four, E Five, F Six",
        "Thank you to arXiv for use of its open access interoperability.",
    ):
        assert phrase in text_of(response)
    assert "Agents" in texts(response, '.abstract a.word[href="/words/agent/"]')
    assert "On Agents" in texts(response, "h3 > a")
    assert select(response, "msup")


@pytest.mark.parametrize(
    ("authors", "byline"),
    [
        ("A One", "A One"),
        ("A One, B Two", "A One and B Two"),
        ("A One, B Two, C Three", "A One, B Two and C Three"),
    ],
)
def test_up_to_three_authors_are_all_in_the_byline(client, authors, byline):
    make_paper(authors=authors)
    text = text_of(client.get("/papers/cs.DC/"))
    assert f"A Toy Result {byline} We prove" in text
    assert "All authors" not in text


def test_a_day_has_its_year_only_if_that_is_not_this_year(client, time_machine):
    make_paper()
    time_machine.move_to("2027-01-05")
    assert "Monday 2 March 2026" in text_of(client.get("/papers/cs.DC/"))


@pytest.mark.slow
@pytest.mark.parametrize("url", ["/", "/papers/cs/", "/papers/cs.DC/", "/papers/cs.DC+cs.OS/"])
def test_paging_back_shows_every_paper_once_newest_day_first(client, url):
    expected = []
    for back, count in enumerate([3, 120, 0, 26, 40, 1, 50, 2]):
        expected += add_papers(MONDAY - timedelta(back), count, categories=("cs.DC", "cs.OS"))
    pages = read_on(client, url)
    assert [paper for page in pages for paper in page] == expected
    assert all(0 < len(page) <= 50 for page in pages)


def test_a_day_can_be_asked_for_and_its_cross_lists_come_last(client):
    crossed = add_papers(MONDAY, 2, categories=("math.CO", "cs.DC"))
    own = add_papers(MONDAY, 2)
    add_papers(MONDAY - timedelta(3), 1)
    add_papers(MONDAY + timedelta(1), 1)
    response = client.get("/papers/cs.DC/?day=2026-03-02")
    assert papers_on(response) == own + crossed
    assert (link(response, rel="prev"), link(response, rel="next")) == (
        "?day=2026-03-03",
        "?day=2026-02-27",
    )
    assert papers_on(client.get("/papers/cs.DC/?day=2026-03-02&cross=hide")) == own


def test_the_titles_view_has_no_abstracts_and_keeps_itself_when_paging(client):
    add_papers(MONDAY, 201)
    response = client.get("/papers/cs.DC/?view=titles")
    assert "We prove" not in text_of(response)
    assert link(response, rel="next") == "?view=titles&until=2026-03-02&skip=200"


def test_an_alias_or_another_letter_case_leads_to_the_category(client):
    paper = make_paper(categories=("math.IT",))
    assert client.get("/papers/MATH.it/?view=titles").url == "/papers/cs.IT/?view=titles"
    for code in ("cs.IT", "cs", "math"):
        assert papers_on(client.get(f"/papers/{code}/")) == [paper.arxiv_id]


def test_every_choice_in_the_pickers_opens(client):
    urls = set()
    for group in attributes(client.get("/"), '.pickers a[href^="/papers/"]', "href"):
        urls |= set(links(one(client.get(group), ".pickers")))
    open_categories = Category.objects.filter(active=True, same_as=None)
    assert {f"/papers/{category.code}/" for category in open_categories} <= urls
    assert "No papers in Superconductivity yet" in text_of(client.get("/papers/cond-mat.supr-con/"))


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/papers/cs.XX/", 404, "arXiv has no archive or category “cs.XX”"),
        ("/papers/cs.DC/?day=yesterday", 400, "Write the day as in 2026-08-14"),
        ("/papers/cs.DC/?skip=99999999999999999999", 400, "less than or equal to 20000"),
        ("/papers/cs.DC/?day=2026-03-01", 200, "arXiv lists no papers at weekends"),
        ("/papers/cs.DC/?until=0001-01-01", 200, "Nothing this far back"),
        ("/papers/cs.DC/?day=9999-12-31", 200, "Nothing on"),
    ],
)
def test_a_wrong_address_is_explained(client, url, status, cause):
    make_paper()
    response = client.get(url)
    assert (response.status_code, cause in text_of(response)) == (status, True)


def test_a_day_says_when_it_is_not_whole(client):
    make_paper()
    make_paper(listed_on=date(2020, 1, 6), day_source=DaySource.ESTIMATED)
    text = text_of(client.get("/papers/cs.DC/"))
    assert "1 paper, more may come" in text
    assert "2020 1 paper, dated by estimate" in text
    count_listing(MONDAY)
    assert "more may come" not in text_of(client.get("/papers/cs.DC/"))


def test_a_cached_card_follows_the_paper_the_words_and_the_category(client):
    paper = make_paper(abstract="On quokkas.")
    client.get("/papers/cs.DC/")
    Term.objects.create(slug="quokka", name="quokkas")
    assert "/words/quokka/" in links(client.get("/papers/cs.DC/"))

    make_paper(arxiv_id=paper.arxiv_id, version=2, withdrawn=True)
    category = Category.objects.get(code="cs.DC")
    category.name = "Clusters"
    category.save()
    assert "Clusters Withdrawn A Toy Result" in text_of(client.get("/papers/cs.DC/"))

    amend_papers([paper.pk], hidden=True)
    assert papers_on(client.get("/papers/cs.DC/")) == []


def test_text_from_arxiv_stays_text(client):
    markup = "<script>alert(1)</script>"
    paper = make_paper(
        title=markup,
        abstract=markup,
        authors=f"Ann {markup}",
        comments=markup,
        journal_ref=markup,
        doi=f'">{markup}',
    )
    for url in ("/papers/cs.DC/", paper.get_absolute_url()):
        page = client.get(url)
        assert not select(page, "script:not([src])")
        assert markup in text_of(page)


def test_a_visitors_page_sets_no_cookie_and_holds_no_token(client):
    make_paper()
    response = client.get("/papers/cs.DC/")
    assert not response.cookies
    assert "csrfmiddlewaretoken" not in response.text


@pytest.mark.parametrize("days", [1, 25])
def test_fifty_papers_take_as_many_queries_as_five(reader, time_machine, days):
    add_papers(MONDAY, 5)
    for weeks in range(days):
        day = MONDAY - timedelta(weeks=weeks)
        add_papers(day, 50 // days, categories=("cs.OS",), authors="A One, B Two, C Three, D Four")
    time_machine.move_to("2026-03-03", tick=False)
    reader.get("/papers/cs.AI/")
    counts = []
    for code in ("cs.DC", "cs.OS"):
        with CaptureQueriesContext(connection) as queries:
            reader.get(f"/papers/{code}/")
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("url", ["/papers/", "/papers/cs.DC/", f"/papers/cs.DC/?day={MONDAY}"])
def test_a_paper_dated_by_estimate_is_not_shown_as_part_of_a_listing(client, url):
    listed = make_paper()
    make_paper(day_source=DaySource.ESTIMATED)
    count_listing(MONDAY)
    response = client.get(url)
    assert papers_on(response) == [listed.arxiv_id]
    assert "1 paper" in text_of(response)


def test_the_heading_and_the_browsers_title_name_the_category(client):
    response = client.get("/papers/cs.DC/")
    assert text_of(one(response, "h1")) == "Papers Distributed Computing"
    assert one(response, "title").text == "Distributed Computing · Peer Revenue"


def test_navigation_has_five_places_and_marks_the_one_that_holds_the_page(reader):
    places = ["Today", "Papers", "Trends", "Market", "Library"]
    assert texts(reader.get("/papers/"), ".sections a") == places
    for path, place in [("/watchlist/", "Today"), ("/portfolio/", "Market")]:
        assert texts(reader.get(path), ".sections [aria-current]") == [place]
    assert {"/portfolio/", "/leaderboard/"} <= set(links(reader.get("/market/")))


def test_the_choice_of_view_is_remembered_until_it_is_changed(client, user):
    make_paper()
    for _visitor_then_reader in range(2):
        for tab, has_abstracts in [("Titles only", False), ("Abstracts", True)]:
            [query] = links(client.get("/papers/cs/"), tab)
            client.get(f"/papers/cs/{query}")
            for path in ("/papers/cs.DC/", "/papers/cs/"):
                response = client.get(path)
                assert bool(select(response, ".abstract")) == has_abstracts
                assert texts(response, ".view-options [aria-current]") == [tab]
        client.force_login(user)


def test_one_visitors_choice_of_view_reaches_no_other(client):
    make_paper()
    for visitor in (client, Client()):  # The second is answered from the cache.
        response = visitor.get("/papers/cs.DC/?view=titles")
        assert "private" in response["Cache-Control"]
        assert not select(visitor.get("/papers/cs.DC/"), ".abstract")
    assert not client.get("/papers/cs.DC/?view=titles").cookies
    assert select(Client().get("/papers/cs.DC/"), ".abstract")


def test_the_feed_link_hides_cross_lists_when_the_page_does(client):
    own, crossed = make_paper(), make_paper(categories=("math.CO", "cs.DC"))
    for query, has_cross_lists in [("", True), ("?cross=hide", False)]:
        [url] = links(client.get(f"/papers/cs.DC/{query}"), "Feed")
        feed = client.get(url).text
        assert (own.arxiv_id in feed, crossed.arxiv_id in feed) == (True, has_cross_lists)


@pytest.mark.parametrize("url", ["/papers/", "/papers/cs.DC/"])
@pytest.mark.parametrize("cross", ["", "hide"])
def test_no_link_leads_to_a_day_with_nothing_to_show(client, url, cross):
    shown = make_paper()
    for away in (-7, 7):
        amend_papers([make_paper(listed_on=MONDAY + timedelta(away)).pk], hidden=True)
    response = client.get(url, query_params={"until": MONDAY, "cross": cross})
    assert papers_on(response) == [shown.arxiv_id]
    assert (link(response, rel="prev"), link(response, rel="next")) == (None, None)
