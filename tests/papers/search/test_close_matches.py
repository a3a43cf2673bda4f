"""Close matches follow the exact ones, on the page and with `match=close`."""

from datetime import timedelta

import pytest
from django.core.cache import cache

from accounts.models import Watch
from papers.models import Paper
from papers.search import close, matching_ids, spelling
from papers.search.backends import postgresql
from tests.factories import MONDAY, make_listing, make_paper
from tests.pages import link, links, papers_on, parse, select, text_of, texts

pytestmark = pytest.mark.django_db


def ids(*papers):
    return [paper.arxiv_id for paper in papers]


def from_api(client, **params):
    return [item["id"] for item in client.get("/api/v1/papers", params).json()["items"]]


def search(client, text, **options):
    """Return the page, having checked that the API gives the same papers."""
    html = parse(client.get("/search/", {"q": text, **options}))
    assert papers_on(html) == from_api(client, q=text, match="close", limit=20, **options)
    return html


def test_exact_matches_come_first_then_the_closest_of_any_date(client):
    old = MONDAY - timedelta(900)
    closer = make_paper(title="Localizing drones", abstract="On roads.", listed_on=old)
    far = make_paper(title="Roads", abstract="Tar.")
    exact = make_paper(title="Misc", abstract="Localization of a drone, by road.")
    make_paper(title="Bees", abstract="They hum by day.")

    html = search(client, "drone localization by road")

    assert papers_on(html) == ids(exact, closer, far)
    assert select(html, ".close-head + article")[0]["id"] == closer.arxiv_id
    assert "Localizing drones" in texts(html, "mark")
    assert from_api(client, q="drone localization by road") == ids(exact)
    assert matching_ids("drone localization by road") == [exact.pk]


def test_a_rare_word_counts_for_more_than_a_common_one(client):
    rare = make_paper(title="Quokkas", abstract="")
    for _ in range(3):
        make_paper(title="Models", abstract="")
    assert papers_on(search(client, "quokka model"))[0] == rare.arxiv_id


def test_an_authors_name_counts_among_the_words(client):
    hers = make_paper(title="Drones", authors="Ann Quokka")
    other = make_paper(title="Drones", authors="Bo Quux")
    assert papers_on(search(client, "quokka drone zzz")) == ids(hers, other)


@pytest.mark.parametrize("typed", ["diagnois", "diagnsois", "diagnossis", "diagnozis", "diagno"])
def test_a_misspelt_word_is_repaired_and_the_page_says_so(client, typed):
    paper = make_paper(title="Medical diagnosis")
    html = search(client, typed)
    assert papers_on(html) == ids(paper)
    assert f"“{typed}” may be misspelt" in text_of(html)
    assert texts(html, ".repairs em") == ["diagnosis"]
    assert from_api(client, q=typed) == []


def test_the_repaired_search_is_one_click_away_to_watch_or_chart(client):
    make_paper(title="Medical diagnosis")
    html = search(client, "Médicl diagnois -cat:math")
    assert "“Médicl” and “diagnois” may be misspelt" in text_of(html)
    assert links(html, "Medical diagnosis -cat") == ["?q=Medical+diagnosis+-cat%3Amath"]


def test_a_slip_that_a_paper_shares_is_repaired_if_the_word_is_far_commoner(client, monkeypatch):
    slip = make_paper(title="Nueral nets")
    right = [make_paper(title="Neural nets") for _ in range(3)]
    assert papers_on(search(client, "nueral")) == ids(slip)
    monkeypatch.setattr(spelling, "FAR_COMMONER", 2)
    cache.clear()  # It holds the page as it was under the old threshold.
    assert papers_on(search(client, "nueral")) == ids(slip, *right[::-1])


def test_an_initial_is_no_word_to_match_closely(client):
    hers = make_paper(authors="Yan Quokka")
    make_paper(abstract="Let Y be a toy.")
    assert papers_on(search(client, "Quokka, Y.")) == ids(hers)


def test_another_ending_is_not_taken_for_a_slip(client):
    walking, _ = make_paper(title="Walking"), make_paper(title="Talked")
    html = search(client, "walked")
    assert (papers_on(html), select(html, ".repairs em")) == (ids(walking), [])


@pytest.mark.parametrize(
    "firm",
    ['"red kite"', "title:kite", "-hawk", "cat:math", "author:quux", "since:2026-03-02", "kit*"],
)
def test_quotes_fields_and_exclusions_hold(client, firm):
    kept = make_paper(
        title="Red kite", abstract="Soaring.", categories=("math.GT",), authors="Bo Quux"
    )
    make_paper(
        title="Red hawk", abstract="Soaring.", authors="Al Other", listed_on=MONDAY - timedelta(7)
    )
    assert papers_on(search(client, f"soar thermals {firm}")) == ids(kept)


def test_a_quoted_word_is_never_repaired_and_stands_if_the_rest_is_unknown(client):
    paper = make_paper(title="Kites")
    assert papers_on(search(client, '"kitte"')) == []
    assert papers_on(search(client, '"kite" zzzzzz')) == ids(paper)


def test_a_hidden_paper_gives_neither_a_match_nor_a_spelling(client):
    make_paper(title="Quokkas")
    Paper.objects.update(hidden=True)
    assert "quokka" not in text_of(search(client, "quokko")).lower()


def test_the_apis_filters_hold_for_close_matches(client):
    hers = make_paper(title="Kites", authors="Ann Quokka")
    make_paper(title="Kites", authors="Bo Quux")
    assert from_api(client, q="kite zzz", match="close", author="Ann Quokka") == ids(hers)


def test_pages_run_on_from_exact_matches_to_close_ones_each_once(client):
    make_listing(MONDAY, papers=45, agent=25)
    pages = [parse(client.get("/search/", {"q": "toy agent", "page": n})) for n in (1, 2, 3)]
    assert len({paper for html in pages for paper in papers_on(html)}) == 45
    assert [bool(link(html, "next")) for html in pages] == [True, True, False]
    assert [len(select(html, ".close-head")) for html in pages] == [0, 1, 1]


def test_the_best_is_found_when_few_papers_can_be_weighed(client, monkeypatch):
    monkeypatch.setattr(postgresql, "WEIGHED", 1)
    monkeypatch.setattr(close, "CANDIDATES", 2)
    best = make_paper(title="Red green blue", abstract="")
    for title in ["Red", "Green", "Blue"] * 3:
        make_paper(title=title, abstract="")
    found = papers_on(search(client, "red green blue zzz"))
    assert (found[0], len(found)) == (best.arxiv_id, 2)


def test_links_narrow_a_search_by_category_period_and_the_readers_fields(reader, user):
    Watch.objects.create(user=user, kind="category", value="math")
    Watch.objects.create(user=user, kind="category", value="hep-th")
    old = make_paper(categories=("math.GT",), listed_on=MONDAY - timedelta(20))
    new = make_paper(categories=("cs.OS",))

    def follow(html, label):
        (anchor,) = (a for a in select(html, ".narrowing a") if a.text == label)
        page = parse(reader.get(f"/search/{anchor['href']}"))
        assert label in texts(page, ".narrowing [aria-current]")
        return page

    html = search(reader, "toy")
    assert papers_on(follow(html, "Operating Systems")) == ids(new)
    assert papers_on(follow(html, "Past week")) == ids(new)
    mine = follow(html, "In my fields")
    assert papers_on(mine) == papers_on(follow(mine, "Past month")) == ids(old)
    assert papers_on(follow(mine, "Past week")) == []
    assert reader.get("/search/?q=toy&category=cs.ZZ").status_code == 400


@pytest.mark.parametrize("more", [{}, {"q": "toy", "sort": "date"}, {"category": "cs.DC"}])
def test_the_api_keeps_to_the_days_from_since_to_until(client, more):
    a, b, c = (make_paper(listed_on=MONDAY + timedelta(n), categories=("cs.DC",)) for n in range(3))
    day = b.listed_on
    assert from_api(client, since=day, **more) == ids(c, b)
    assert from_api(client, until=day, **more) == ids(b, a)
    assert from_api(client, since=day, until=day, **more) == ids(b)
    assert client.get("/api/v1/papers", {"since": "soon", **more}).status_code == 422
