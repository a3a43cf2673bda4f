from datetime import timedelta

import pytest

from papers.models import DaySource, Paper
from papers.search import bounds, matching_ids
from tests.factories import MONDAY, make_listing, make_paper
from tests.pages import link, links, one, papers_on, parse, select, text_of, texts

pytestmark = pytest.mark.django_db
FILLER = "Nothing happens in this sentence at all. " * 12


def search(client, text, **options):
    response = client.get("/search/", {"q": text, **options})
    assert response.status_code == 200
    return parse(response)


def test_the_empty_page_explains_the_syntax(client):
    assert "cat:cs.DC" in text_of(search(client, ""))


def test_matches_are_marked_and_maths_stays_typeset(client):
    make_paper(
        title=r"Schr\"odinger cats",
        abstract=f"{FILLER} Here \\emph{{a dark matter cat}} weighs $x^2$ or $\\alpha$. {FILLER}",
    )
    html = search(client, 'schrodinger cat "dark matter" alpha')
    assert texts(html, ".paper-title mark")[0].startswith("Schrödinger")
    excerpt = one(html, ".excerpt").decode_contents().strip()
    assert excerpt.startswith("… Here <em>a ")
    assert excerpt.endswith("\N{NO-BREAK SPACE}…")
    assert "<mark>dark matter cat</mark></em>" in excerpt
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in excerpt
    assert "<mark><math><mi>α</mi></math></mark>" in excerpt


def test_a_phrase_marks_only_the_phrase(client):
    make_paper(abstract="Theory of toys, and of mind.")
    assert set(texts(search(client, '"theory of"'), "mark")) == {"Theory of"}


def test_a_match_beyond_the_byline_or_in_the_comments_is_shown(client):
    make_paper(authors="Ann A, Bo B, Cy C, Di D, Ed Müller", comments="Accepted at ToyCon")
    html = search(client, "author:muller toycon")
    assert "Authors include Ed Müller · Comments: Accepted at ToyCon" in text_of(html)
    assert texts(html, ".authors") == ["Ann A, Bo B, Cy C et al. (+2 more)"]
    assert texts(html, ".paper-note mark") == ["Müller", "ToyCon"]


def test_markup_in_a_query_or_a_paper_stays_text(client):
    make_paper(title="<q>bold</q> & amp", authors="A A, B B, C C, <q>bold</q> Amp")
    html = search(client, '"><q>bold</q> amp')
    assert len(papers_on(html)) == 1
    assert not select(html, "main q")
    assert texts(html, ".paper-title") == ["<q>bold</q> & amp"]


def test_an_unfinished_word_is_completed_only_if_nothing_has_it_whole(client):
    whole, longer = make_paper(title="Graph"), make_paper(title="Graphene")
    assert papers_on(search(client, "graph")) == [whole.arxiv_id]
    html = search(client, "graphen")
    assert papers_on(html) == [longer.arxiv_id]
    assert texts(html, ".repairs em") == ["graphene"]


@pytest.mark.parametrize(
    "pasted",
    [
        " 2603.90001v2 ",
        "arXiv:2603.90001",
        "https://arxiv.org/pdf/2603.90001v1.pdf",
        "10.48550/arXiv.2603.90001",
        "10.1000/TOY(1)",
        "https://doi.org/10.1000%2Ftoy(1)",
    ],
)
def test_a_pasted_id_goes_straight_to_its_paper(client, pasted):
    make_paper(arxiv_id="2603.90001", doi="10.1000/other 10.1000/Toy(1)")
    assert client.get("/search/", {"q": pasted}).url == "/abs/2603.90001/"
    typing = client.get("/search/", {"q": pasted}, headers={"HX-Request": "true"})
    assert papers_on(typing.text) == ["2603.90001"]
    assert "HX-Request" in typing["Vary"]
    items = client.get("/api/v1/papers", {"q": pasted}).json()["items"]
    assert [item["id"] for item in items] == ["2603.90001"]


def test_the_doi_of_a_hidden_paper_finds_nothing(client):
    make_paper(doi="10.1000/toy")
    Paper.objects.update(hidden=True)
    assert "No papers match" in text_of(search(client, "10.1000/toy"))


def test_pages_hold_every_result_once(client):
    make_listing(MONDAY, papers=45)
    pages = [search(client, "toy", page=page) for page in (1, 2, 3)]
    assert len({paper for html in pages for paper in papers_on(html)}) == 45
    assert [bool(link(html, "next")) for html in pages] == [True, True, False]
    assert "45 papers" in text_of(pages[0])


def test_the_chosen_days_narrow_the_search_and_its_feed(client):
    make_paper()
    html = search(client, "toy", since="2026-03-03")
    assert papers_on(html) == []
    assert "/feeds/search/?q=toy%20since%3A2026-03-03" in links(html)


def test_what_cannot_be_used_is_explained(client):
    make_paper()
    html = search(client, "toy since:soon")
    assert "“soon” is not a date" in text_of(html)
    assert len(papers_on(html)) == 1
    assert client.get("/search/?q=toy&page=26").status_code == 400


def test_more_results_take_no_more_queries(client, django_assert_max_num_queries):
    make_listing(MONDAY, papers=20, agent=20)
    with django_assert_max_num_queries(19):
        assert len(papers_on(search(client, "agent"))) == 20


def test_an_estimated_day_is_not_given_as_a_listing_day(client):
    make_paper(title="Quokkas", day_source=DaySource.ESTIMATED)
    assert "Listed about" in text_of(search(client, "quokka"))


@pytest.mark.parametrize("text", ['"of the"', "the -rest"])
def test_a_search_of_common_words_stops_early_and_offers_the_rest(client, monkeypatch, text):
    monkeypatch.setattr(bounds, "MOST_READ", 2)
    abstracts = ["One of the few.", *["The rest of it."] * 3, "Two of the few."]
    old, *_, new = (
        make_paper(abstract=abstract, listed_on=MONDAY + timedelta(n))
        for n, abstract in enumerate(abstracts)
    )

    response = client.get("/search/", {"q": text})

    assert papers_on(response.text) == [new.arxiv_id]
    assert f"stopped at {MONDAY.day + 2} {MONDAY:%B %Y}" in text_of(response)
    assert texts(response, f'a[rel=nofollow][href$="until={MONDAY + timedelta(1)}"]') == [
        "search earlier papers"
    ]
    earlier = search(client, text, until=MONDAY + timedelta(1))
    assert papers_on(earlier) == [old.arxiv_id]
    assert "stopped at" not in earlier
    assert matching_ids(text) == [new.pk, old.pk]


@pytest.mark.parametrize("field", ["", "title:"])
def test_a_common_prefix_stands_for_its_commonest_words_and_says_so(client, monkeypatch, field):
    monkeypatch.setattr(bounds, "MOST_READ", 1)
    monkeypatch.setattr(bounds, "MOST_ENDINGS", 1)
    common = make_paper(title="Control", abstract="")
    rare = make_paper(title="Conifers", abstract="")
    make_paper(title="Control", abstract="", listed_on=MONDAY - timedelta(7))

    cut, whole = (search(client, f"{field}{start}*", since=MONDAY) for start in ("con", "coni"))

    assert (papers_on(cut), papers_on(whole)) == ([common.arxiv_id], [rare.arxiv_id])
    assert "only the commonest" in text_of(cut)
    assert "only the commonest" not in text_of(whole)
    assert set(matching_ids(f"{field}con*", since=MONDAY)) == {common.pk, rare.pk}
