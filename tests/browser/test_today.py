"""A morning on Today, as a reader goes through it."""

import pytest
from playwright.sync_api import expect

from accounts.inbox.read_state import load_inbox, unpack_ids
from tests.accounts.inbox.helpers import store
from tests.accounts.watching.helpers import watch

pytestmark = pytest.mark.browser


@pytest.fixture
def papers(user, transactional_db):
    watch(user, "category", "cs.DC")
    return store(53)


def order(page):
    return page.locator(".paper").evaluate_all("papers => papers.map(paper => paper.id)")


def test_passing_and_unfolding_mark_papers_read(page, sign_in, user, papers):
    sign_in(page, user)
    row = page.locator(".paper.is-brief").first
    page.keyboard.press("j")
    with page.expect_response("**/today/read/"):
        page.keyboard.press("j")
    expect(row.locator(".abstract")).to_be_hidden()
    with page.expect_response("**/today/read/"):
        row.locator("summary").click()
    expect(row.locator(".abstract")).to_be_visible()
    assert len(unpack_ids(load_inbox(user).read)) == 2
    page.reload()
    expect(page.locator(".standfirst")).to_contain_text("51 new papers")


def test_back_returns_to_the_same_list_with_its_opened_rows(page, sign_in, user, papers):
    sign_in(page, user)
    page.get_by_role("link", name="13 more from Distributed Computing").click()
    expect(page.locator(".paper")).to_have_count(53)
    page.locator(".paper-title a").last.click()
    page.wait_for_url("**/abs/**")
    page.go_back()
    expect(page.locator(".paper.is-read")).to_be_in_viewport()
    assert order(page) == papers


@pytest.mark.parametrize("scripts", [True, False])
def test_a_double_click_on_done_marks_one_section(open_page, sign_in, user, papers, scripts):
    sign_in(page := open_page(java_script_enabled=scripts), user)
    page.get_by_role("button", name="Done with these").first.dblclick(delay=80)
    expect(page.locator(".standfirst")).to_contain_text("43 new papers")
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator(".standfirst")).to_contain_text("53 new papers")
    page.get_by_role("button", name="Done with all of these").press("Enter")
    expect(page.get_by_role("heading", name="You are up to date")).to_be_visible()


def test_done_with_a_middle_section_goes_on_to_the_next_and_undo_comes_back(
    page, sign_in, user, papers
):
    watch(user, "category", "cs.OS")
    store(20, categories=("cs.OS",))
    sign_in(page, user)
    middle, last = (
        page.locator(".group .section-head", has_text=name)
        for name in ("Operating Systems", "Distributed Computing")
    )
    middle.get_by_role("button").click()
    expect(middle).to_have_count(0)
    expect(last).to_be_in_viewport()
    undo = page.get_by_role("button", name="Undo")
    expect(undo).to_be_in_viewport()
    undo.press("Enter")
    expect(middle).to_be_in_viewport()


def test_the_keys_alone_reach_every_paper_and_finish_the_morning(page, sign_in, user, papers):
    sign_in(page, user)
    more = page.get_by_role("link", name="13 more from Distributed Computing")
    page.locator(".paper-title a").last.focus()
    page.keyboard.press("k")
    page.keyboard.type("jj")
    expect(more).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".paper")).to_have_count(53)
    page.keyboard.press("j")
    expect(page.locator(".paper").nth(40)).to_be_focused()
    page.keyboard.type("j" * 13)
    expect(page.get_by_role("button", name="Done with all of these")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="You are up to date")).to_be_visible()


def test_x_pressed_the_moment_that_undo_appears_keeps_the_page(page, sign_in, user, papers):
    sign_in(page, user)
    page.evaluate("""() => addEventListener("htmx:afterSwap", () => setTimeout(() => {
        const press = new KeyboardEvent("keydown", { key: "x", bubbles: true });
        document.activeElement.dispatchEvent(press);
    }), { once: true })""")
    with page.expect_request(lambda request: "undo=" in (request.post_data or "")) as undo:
        page.keyboard.type("jx")
    assert not undo.value.is_navigation_request()
