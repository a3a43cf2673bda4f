import struct
from xml.etree import ElementTree

import pytest

from papers.trends import survey
from tests.pages import attributes, csv_rows, links, papers_on, select, text_of, texts
from tests.papers.trends.helpers import DAYS, publish

KV = {"title": "Small KV Caches", "abstract": "An agent.", "authors": "Cy Prolix"}
FLASH = {"abstract": "We use flash attention.", "categories": ("cs.LG",)}


@pytest.fixture(autouse=True)
def _papers(db):
    publish(DAYS[:5], FLASH, FLASH, {})
    publish(DAYS[5:10], KV, FLASH, {})


def test_the_page_says_how_common_it_is_and_who_writes_on_it_and_where(client):
    page = client.get("/trends/?q=kv+cache&category=cs.DC")
    assert texts(page, ".trend-sentence") == [
        "In cs.DC, 50% of papers mention it, against none a week ago."
    ]
    assert texts(page, ".bars li") == ["Cy Prolix 5", "Distributed Computing 5", "agent 5"]
    assert len(select(page, ".plot .band")) == 1
    assert not page.cookies


@pytest.mark.parametrize(("latest", "by"), [(3, "listing"), (7, "week"), (14, "month")])
def test_only_the_latest_papers_are_surveyed(client, monkeypatch, latest, by):
    monkeypatch.setattr(survey, "SURVEYED_PAPERS", latest)
    page = client.get("/trends/", {"q": "flash attention", "by": by})
    assert f"Machine Learning {latest}" in texts(page, ".bars li")


@pytest.mark.slow
def test_a_point_of_any_line_leads_to_the_papers_that_it_counts(client):
    page = client.get("/trends/?q=kv+cache,flash+attention&by=week")
    assert texts(page, ".figures tbody tr")[1] == "2 Mar 2026 0 of 15 (0.00%) 10 of 15 (66.67%)"
    [address] = links(page, "10 of 15")
    assert len(papers_on(client.get(f"/trends/{address}"))) == 10


def test_the_same_chart_comes_as_svg_png_and_csv_and_is_the_links_preview(client):
    page = client.get("/trends/", {"q": "kv cache, <b>flash</b>", "category": "cs", "by": "week"})
    svg, png, csv = (client.get(links(page, kind)[0]) for kind in ("SVG", "PNG", "CSV"))
    words = list(ElementTree.fromstring(svg.content).itertext())
    assert {"<b>flash</b>", *texts(page, ".trend-sentence")} <= set(words)
    assert struct.unpack(">4s12x2I", png.content[:24]) == (b"\x89PNG", 1800, 945)
    assert csv_rows(csv)[2][:5] == ["2026-03-09", "kv cache", "15", "5", "33.3333"]
    [preview] = attributes(page, '[property="og:image"]', "content")
    assert preview == f"http://127.0.0.1:8000{links(page, 'PNG')[0]}"


@pytest.mark.parametrize(
    ("query", "cause"),
    [("q=a,b,c,d,e,f", "holds 5 phrases"), ("q=a&category=zz", "“zz”"), ("q=a&by=x", "by listing")],
)
@pytest.mark.parametrize("path", ["", "chart.png"])
def test_a_faulty_address_is_told_why(client, path, query, cause):
    response = client.get(f"/trends/{path}?{query}")
    assert response.status_code == 400
    assert cause in text_of(response)


@pytest.mark.parametrize(
    ("typed", "offer"),
    [
        ("flash attention", "Another spelling, “flashattention”, is in 5 papers. Count both"),
        ("FlashAttention", "Another spelling, “flash attention”, is in 15 papers. Count both"),
    ],
)
def test_words_that_papers_also_run_together_can_be_counted_both_ways(client, typed, offer):
    publish(DAYS[10:15], {"abstract": "We use FlashAttention-2."})
    page = client.get("/trends/", {"q": f"kv cache, {typed}", "by": "month"})
    assert texts(page, ".other-spelling") == [offer]
    both = client.get(f"/trends/{links(page, 'Count both')[0]}")
    assert texts(both, ".figures tbody tr") == ["March 2026 5 of 35 (14.29%) 20 of 35 (57.14%)"]
    assert not select(both, ".other-spelling")


@pytest.mark.parametrize("typed", ["a n d", "an d", "o r", "no t", "AnD", "t-o"])
def test_words_that_run_together_into_an_operator_are_no_fault(client, typed):
    assert client.get("/trends/", {"q": typed}).status_code == 200


def test_a_field_without_papers_says_so(client):
    assert "No papers in Economics yet" in text_of(client.get("/trends/?q=kv&category=econ"))
    assert client.get("/trends/chart.svg?q=kv&category=econ").status_code == 404


@pytest.mark.parametrize("path", ["/trends/", "/trends/chart.svg"])
@pytest.mark.parametrize(("by", "is_said"), [("listing", False), ("week", False), ("month", True)])
def test_a_last_point_that_is_still_filling_is_said_to_be(client, path, by, is_said):
    assert (f"The last {by} is incomplete" in client.get(f"{path}?q=kv&by={by}").text) == is_said
