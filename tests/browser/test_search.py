import pytest
from playwright.sync_api import expect

from tests.factories import make_paper

pytestmark = pytest.mark.browser


def test_results_follow_the_typing_and_enter_opens_a_pasted_id(page):
    filler = "We prove a toy result, and then we prove it again. " * 10
    make_paper(title="Flat tori", abstract=f"{filler} Then comes a quasar.")
    other = make_paper(title="Round tori")
    page.goto("/search/")
    box = page.get_by_role("searchbox")
    box.press_sequentially("torus")
    expect(page.locator("#outcome")).to_have_text("2 papers")

    box.press_sequentially(" quas")
    expect(page.locator(".excerpt mark")).to_have_text("quasar")
    expect(box).to_be_focused()
    expect(page.locator(".abstract")).to_be_hidden()
    page.get_by_text("Read the full abstract").click()
    expect(page.locator(".abstract mark")).to_be_visible()
    expect(page.locator(".excerpt")).to_be_hidden()
    page.reload()
    expect(box).to_have_value("torus quas")

    box.fill(f"arXiv:{other.arxiv_id}")
    expect(page.locator(".paper-title")).to_have_text("Round tori")
    box.press("Enter")
    expect(page.locator("h1")).to_have_text("Round tori")
