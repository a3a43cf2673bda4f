import pytest
from playwright.sync_api import expect

from papers.storing.ingest import store_papers
from tests.factories import make_record

pytestmark = pytest.mark.browser


@pytest.fixture
def ids(transactional_db):
    records = [make_record(abstract="We prove a toy result. " * 30) for _ in range(52)]
    store_papers(records)
    return [record.arxiv_id for record in records]


def test_the_current_paper_outlasts_back_and_a_visit_to_the_search_field(page, ids):
    page.goto("/papers/cs.DC/")
    papers = page.locator(".paper")
    page.keyboard.type("jjjo")
    page.wait_for_url(f"**/abs/{ids[2]}/")
    page.go_back()
    expect(papers.nth(2)).to_be_focused()

    page.keyboard.type("/toy")
    page.keyboard.press("Escape")
    expect(page.get_by_label("Search papers")).to_have_value("toy")
    page.keyboard.press("j")
    expect(papers.nth(3)).to_be_focused()


def test_j_announces_each_paper_that_it_leaves_and_stops_at_the_next_page_link(page, ids):
    page.goto("/papers/cs.DC/")
    page.evaluate(
        "window.passed = []; addEventListener('paper:passed', (e) => passed.push(e.target.id))"
    )
    page.keyboard.type("j" * 53)
    expect(page.locator("[rel=next]")).to_be_focused()
    page.keyboard.press("k")
    expect(page.locator(".paper").last).to_be_focused()
    assert page.evaluate("passed") == ids[:50]
