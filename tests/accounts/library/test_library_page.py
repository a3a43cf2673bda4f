import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.library.saving import count_tags, save_paper
from papers.models import Paper
from tests.factories import MONDAY, make_paper
from tests.pages import link, papers_on, text_of

A, B, C = "2603.90001", "2603.90002", "2603.90003"


@pytest.fixture
def shelf(user):
    first = make_paper(arxiv_id=A, title="Random Graphs", authors=r"Pal Erd\H{o}s")
    second = make_paper(arxiv_id=B, categories=("math.CO",), listed_on=MONDAY.replace(day=3))
    save_paper(user, first, tags=["Étale", "C++ & co"], note="100% wrong")
    save_paper(user, second, tags=["thesis"])
    save_paper(user, make_paper(arxiv_id=C, abstract="Of zebras and graphs."))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, [C, B, A]),
        ({"order": "newest"}, [B, C, A]),
        ({"order": "oldest"}, [A, C, B]),
        ({"tag": "étale"}, [A]),
        ({"tag": "C++ & co"}, [A]),
        ({"untagged": "on"}, [C]),
        ({"category": "math.CO"}, [B]),
        ({"q": "GRAPHS"}, [C, A]),
        ({"q": "graphs zebra"}, [C]),
        ({"q": "erdos"}, [A]),
        ({"q": "%"}, [A]),
        ({"q": "thesis"}, [B]),
        ({"q": B}, [B]),
        ({"q": f"https://arxiv.org/abs/{A}v2 arXiv:{B}"}, [B, A]),
        ({"q": '"random graph"'}, [A]),
        ({"q": '"graphs random"'}, []),
        ({"q": "“100% WRONG” ERDŐS"}, [A]),
        ({"q": "etale gráph"}, [A]),
        ({"q": "graphs -zebras"}, [A]),
        ({"q": "title:graphs"}, [A]),
        ({"q": "graphs", "tag": "thesis"}, []),
    ],
)
def test_filters(reader, shelf, query, found):
    assert papers_on(reader.get("/library/", query)) == found


@pytest.mark.parametrize("query", [{"q": "\0"}, {"q": "a " * 13}, {"order": "note"}])
def test_a_bad_filter_is_a_clear_error(reader, query):
    assert reader.get("/library/", query).status_code == 400


def test_an_empty_library_says_what_to_do(reader):
    assert "Press Save under any" in text_of(reader.get("/library/"))


def test_a_hidden_paper_is_left_out_with_its_tags(reader, shelf):
    Paper.objects.filter(arxiv_id=B).update(hidden=True)
    response = reader.get("/library/")
    assert papers_on(response) == [C, A]
    assert "thesis" not in response.text


@pytest.mark.slow
def test_pages_cost_the_same_queries_however_full(reader, user, shelf):
    def count_queries():
        reader.get("/library/")
        with CaptureQueriesContext(connection) as queries:
            reader.get("/library/")
        return len(queries)

    few = count_queries()
    for n in range(48):
        save_paper(user, make_paper(), tags=[f"tag {n}"])
    assert count_queries() == few
    assert papers_on(reader.get(f"/library/{link(reader.get('/library/'), 'next')}")) == [A]


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("sites", [("C++ & co", 1), ("sites", 1), ("thesis", 1)]),
        ("étale", [("C++ & co", 1), ("thesis", 1), ("étale", 1)]),
        ("THESIS", [("C++ & co", 1), ("thesis", 2)]),
        ("c++ & CO", [("C++ & co", 1), ("thesis", 1)]),
        ("", [("C++ & co", 1), ("thesis", 1)]),
        ("a, b", [("C++ & co", 1), ("thesis", 1), ("Étale", 1)]),
    ],
)
def test_a_tag_is_renamed_merged_or_removed(reader, user, shelf, name, tags):
    reader.post("/library/tags/rename/", {"tag": "Étale", "name": name})
    assert count_tags(user) == tags
    assert user.saved_papers.count() == 3
