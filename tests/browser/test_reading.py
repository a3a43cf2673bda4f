import pytest
from playwright.sync_api import expect

from papers.storing.ingest import store_papers
from tests.factories import make_record

pytestmark = pytest.mark.browser
LONG = "We prove a toy result, and then we prove it again. " * 20


@pytest.fixture
def papers(transactional_db):
    records = [make_record(abstract=LONG, title=f"Result {n}") for n in range(20)]
    store_papers(records)
    return records


def height(locator):
    return locator.bounding_box()["height"]


def test_an_abstract_opens_and_a_subject_is_picked_without_javascript(open_page, papers):
    page = open_page(java_script_enabled=False)
    page.goto("/")
    page.locator("summary", has_text="All of arXiv").click()
    page.get_by_role("link", name="Computer Science").click()
    page.locator("summary", has_text="All categories").click()
    page.get_by_role("link", name="Distributed Computing cs.DC").click()
    assert page.url.endswith("/papers/cs.DC/")

    clamped = height(page.locator(".abstract").first)
    page.get_by_text("Read the full abstract").first.click()
    assert height(page.locator(".abstract").first) > 2 * clamped


def test_back_returns_to_where_the_reader_was(page, papers):
    page.goto("/papers/cs.DC/")
    for n in (1, 9):
        page.get_by_text("Read the full abstract").nth(n).click()
    title = page.get_by_role("link", name="Result 10", exact=True)
    title.scroll_into_view_if_needed()
    top = title.bounding_box()["y"]
    title.click()
    expect(page.locator("h1")).to_have_text("Result 10")
    store_papers([make_record(arxiv_id="2602.00001", abstract=LONG)])  # Comes above the rest.

    page.go_back()
    expect(page.locator(".unclamp[open]")).to_have_count(2)
    page.evaluate("() => new Promise((done) => setTimeout(done, 300))")
    assert title.bounding_box()["y"] == pytest.approx(top, abs=2)


def test_similar_papers_follow_the_page_and_back_returns_to_them(open_page, papers):
    page = open_page(viewport={"width": 375, "height": 600})
    page.goto(f"/abs/{papers[0].arxiv_id}/")
    titles = page.locator("#similar .paper-title a")
    expect(titles).to_have_count(6)
    titles.last.scroll_into_view_if_needed()
    name, top = titles.last.inner_text(), titles.last.bounding_box()["y"]
    titles.last.click()
    expect(page.locator("h1")).to_have_text(name)

    page.go_back()
    expect(page.locator("h1")).to_have_text("Result 0")
    page.evaluate("() => new Promise((done) => setTimeout(done, 300))")
    assert titles.last.bounding_box()["y"] == pytest.approx(top, abs=2)


def open_with_similar_papers_held_back(page, paper):
    """Return the route of the request for them."""
    held = []

    def hold(route):
        if "hx-target" in route.request.headers:
            held.append(route)
        else:
            route.continue_()

    page.route("**/abs/**", hold)
    page.goto(f"/abs/{paper.arxiv_id}/")
    expect(page.locator("#similar")).to_have_text("Finding them…", use_inner_text=True)
    while not held:
        page.wait_for_timeout(20)
    return held[0]


def test_similar_papers_arrive_without_taking_the_focus(page, papers):
    route = open_with_similar_papers_held_back(page, papers[0])
    link = page.get_by_role("link", name="All related work")
    link.focus()
    route.continue_()
    expect(page.locator("#similar .paper")).to_have_count(6)
    expect(link).to_be_focused()


def test_when_similar_papers_do_not_come_the_page_points_to_related_work(page, papers):
    open_with_similar_papers_held_back(page, papers[0]).abort()
    way_on = "Follow “All related work” to see them."
    expect(page.locator("#similar")).to_have_text(way_on, use_inner_text=True)


def test_the_next_listing_is_in_the_readers_time(open_page, settings, time_machine):
    settings.ARXIV_FETCH = True
    time_machine.move_to("2026-03-06 12:00Z")
    page = open_page(timezone_id="Asia/Tokyo")
    page.goto("/")
    expect(page.locator(".next-listing")).to_contain_text("Monday, 13:00")
