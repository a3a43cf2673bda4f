"""No text breaks a search, and the database agrees with a plain reading of the rules."""

from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from papers.models import Paper
from papers.search import QueryError, Results, clean_query, matching_ids, parse_query
from papers.search.marking import Marker
from papers.storing.ingest import store_papers
from papers.typesetting import typeset
from tests.factories import make_paper, make_record

pytestmark = pytest.mark.django_db
with_fixtures = settings(
    max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture]
)

PIECES = [
    *"\"'\\$-*:()&|!<>^%_{}+#.,\0 ",
    *["  ", " OR ", " AND ", " NOT ", "NEAR(", "<->", ":*", "title:", "author:", "cat:", "date:"],
    *["since:", "before:", "..", "2026", "9999-99", "cs", "toy", "a", "the", "C++", "量子", "🦆"],
    *["é", "\u0301", "İ", "ſince:", "ﷺ", "²", "10.1000/", "2603.", r"\"o", r"\frac", "%s"],
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.slow
@with_fixtures
@given(text=noise)
@example(text=" ".join(f"w{n}" for n in range(500)))
@example(text=" OR ".join(["cat:all-physics"] * 30))
@example(text="-".join("abc" * 80))
@example(text="author:" + "ﷺ" * 490)
@example(text="OR AND NOT")
@example(text='- "" title: author:"" cat:"" date:""')
def test_no_query_causes_an_error(client, text):
    make_paper(arxiv_id="2603.90001")
    assert client.get("/search/", {"q": text}).status_code in (200, 302)
    assert client.get("/api/v1/papers", {"q": text[:500]}).status_code == 200
    feed = client.get("/feeds/search/", {"q": text})
    assert feed.status_code == 400 or ElementTree.fromstring(feed.content).tag.endswith("feed")


@given(text=noise)
@example(text="\ud800 toy")
def test_a_cleaned_query_is_already_clean(text):
    try:
        cleaned = clean_query(text)
    except QueryError:
        return
    assert clean_query(cleaned) == cleaned


COLOURS = ["red", "green", "blue", "grey"]
phrases = st.lists(st.sampled_from(COLOURS), min_size=1, max_size=3).map(" ".join)


@given(
    titles=st.lists(phrases, min_size=6, max_size=6),
    clauses=st.lists(st.lists(phrases, min_size=1, max_size=2), max_size=2),
    excluded=st.lists(phrases, max_size=2),
)
@settings(max_examples=25)
def test_the_database_finds_what_the_rules_say(titles, clauses, excluded):
    version = 1 + max(Paper.objects.values_list("version", flat=True), default=0)
    store_papers(
        make_record(arxiv_id=f"2603.9000{n}", version=version, title=title)
        for n, title in enumerate(titles)
    )
    text = " ".join(" OR ".join(f'"{phrase}"' for phrase in clause) for clause in clauses)
    text += "".join(f' -"{phrase}"' for phrase in excluded)
    expected = [
        paper.pk
        for paper in Paper.objects.order_by("-pk")
        if text
        and all(any(phrase in paper.title for phrase in clause) for clause in clauses)
        and not any(phrase in paper.title for phrase in excluded)
    ]
    assert matching_ids(text) == expected
    assert sorted(Results(parse_query(text)).ids(0, 10), reverse=True) == expected


TEX = ["toy ", "cat. ", r"\emph{", r"\textbf{", "}", "$x^2$", "$$y$$", "\n\n", "<", "&", r"\\ "]


@given(st.lists(st.sampled_from([*TEX, "word " * 20, "https://example.org/toy "])).map("".join))
def test_marking_changes_no_text_and_an_excerpt_is_well_formed(source):
    html = typeset(source).html
    marked = Marker(parse_query("cat x2 toy")).mark(html)
    assert marked.html.replace("<mark>", "").replace("</mark>", "") == html
    for fragment in (marked.html, marked.excerpt()):
        ElementTree.fromstring(f"<div>{fragment.replace('br>', 'br/>')}</div>")
