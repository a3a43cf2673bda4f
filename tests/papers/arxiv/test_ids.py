import pytest

from papers.arxiv.ids import find_ids
from tests.factories import make_paper

REFERENCES = [
    "2603.00001.",
    "(2603.00001v2, 2026)",
    "arXiv:2603.00001 [cs.DC]",
    'A. Lemma, "A toy result," arXiv preprint arXiv: 2603.00001v3 (2026).',
    "CoRR abs/2603.00001",
    "http://127.0.0.1:8000/abs/2603.00001/",
    "https://ar5iv.labs.arxiv.org/html/2603.00001#S2.1",
    "https://arxiv.org/ftp/arxiv/papers/2603/2603.00001.pdf",
    "https://arxiv-org.proxy.example.edu/pdf/2603.00001v2",
    "https://scirate.com/arxiv/2603.00001?from=2603.00002",
    "https://www.alphaxiv.org/pdf/2603.00001",
    "https://huggingface.co/papers/2603.00001",
    "https://ui.adsabs.harvard.edu/abs/2026arXiv260300001L/abstract",
    "https://dblp.org/rec/journals/corr/abs-2603-00001.html",
    "https://example.org/url?q=https%3A%2F%2Farxiv.org%2Fabs%2F2603.00001&x=1",
    "请看https://arxiv.org/abs/2603.00001这篇",
    "論文「２６０３．００００１」を",
    "논문2603.00001v2를",
]


@pytest.mark.parametrize("text", REFERENCES)
def test_an_id_is_found_in_any_link_or_citation(text):
    assert find_ids(text) == ["2603.00001"]


def test_old_ids_are_found_in_order_and_once():
    text = "[math.AG/0601001], arxiv.org/ftp/hep-th/papers/9901/9901001.pdf and HEP-TH/9901001v2"
    assert find_ids(text) == ["math/0601001", "hep-th/9901001"]


@pytest.mark.parametrize(
    "text",
    [
        "doi:10.1145/2603.00001",
        "10.1016/j.toy.2011.0401",
        "https://shop.example/invoices/2603.00001",
        "https://example.org/papers/view/9901001",
        "https://vixra.org/abs/1401.0001",
        "viXra: 1401.0001",
        "a maser at 1612.2310 MHz",
        "12603.00001 and 2603.000012 and 2613.00001 and 2603.00001.5",
    ],
)
def test_other_numbers_are_not_taken_for_ids(text):
    assert find_ids(text) == []


def test_a_search_for_a_citation_gives_its_paper(client, db):
    make_paper(arxiv_id="2603.00001")
    for text in REFERENCES:
        assert client.get("/search/", {"q": text}).url == "/abs/2603.00001/"
        [found] = client.get("/api/v1/papers", {"q": text}).json()["items"]
        assert found["id"] == "2603.00001"


def test_an_id_in_quotation_marks_finds_the_papers_that_cite_it(client, db):
    make_paper(arxiv_id="2603.00001")
    citing = make_paper(arxiv_id="2603.00002", abstract="We mend arXiv:2603.00001 here.")
    [found] = client.get("/api/v1/papers", {"q": '"arXiv:2603.00001"'}).json()["items"]
    assert found["id"] == citing.arxiv_id
