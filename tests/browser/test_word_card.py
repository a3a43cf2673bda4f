import pytest
from playwright.sync_api import expect

from markets.lifecycle.settlement import settle_due
from markets.reports.portfolio import value_portfolio
from tests.factories import MONDAY, PASSWORD, make_listing, make_paper
from tests.markets.helpers import FRIDAY_BEFORE, order

pytestmark = pytest.mark.browser


@pytest.fixture(autouse=True)
def _market(transactional_db):
    make_listing(FRIDAY_BEFORE, history=True, agent=1)
    make_listing(MONDAY, agent=2)
    settle_due()
    make_paper(categories=("cs.OS",), abstract="We set up and at last run an agent on a torus.")


def test_hovering_shows_the_card_and_buying_stays_on_the_page(page, user, sign_in):
    sign_in(page, user)
    page.goto("/papers/cs.OS/")
    card = page.get_by_role("dialog")
    page.hover("a.word >> text=torus")
    expect(card).to_contain_text("Not trading")
    page.mouse.move(0, 0)
    expect(card).to_be_hidden()

    page.hover("a.word >> text=agent")
    expect(card).to_contain_text("51.25")
    card.get_by_label("Credits to spend").fill("250")
    card.get_by_role("button", name="Buy for 250.00").click()
    expect(card.get_by_role("status")).to_contain_text("Bought")
    assert page.url.endswith("/papers/cs.OS/")
    assert value_portfolio(user).cash == 9750


def overlap(a, b):
    sides = [("x", "width"), ("y", "height")]
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in sides)


def test_a_short_is_covered_from_the_card_in_two_steps(page, user, sign_in):
    order(user, "short", 10)
    sign_in(page, user)
    page.goto("/papers/cs.OS/")
    card = page.get_by_role("dialog")
    for held, shares, cost in (("10", "4", "204"), ("6", "6", "307")):
        page.click("a.word >> text=agent")
        expect(card.get_by_label("Shares to cover")).to_have_value(held)
        card.get_by_label("Shares to cover").fill(shares)
        card.get_by_role("button", name=f"Cover for {cost}").click()
        expect(card.get_by_role("status")).to_contain_text(f"Covered {shares} shares")
        page.keyboard.press("Escape")
    assert not value_portfolio(user).positions


@pytest.mark.parametrize("size", [(1280, 800), (390, 844)])
def test_the_card_never_covers_its_title_and_stays_put_when_buy_is_pressed(
    open_page, user, sign_in, size
):
    for _ in range(6):
        make_paper(categories=("cs.RO",), abstract="We set up a toy. " * 8 + "An agent. " * 30)
    page = open_page(viewport={"width": size[0], "height": size[1]})
    sign_in(page, user)
    page.goto("/papers/cs.RO/")
    card, paper = page.get_by_role("dialog"), page.locator(".paper").nth(3)
    word = paper.locator("a.word").first
    for y in (200, 430, 500, 740):
        page.keyboard.press("Escape")
        word.evaluate("(word, y) => scrollBy(0, word.getBoundingClientRect().top - y)", y)
        word.click()
        expect(card).to_be_in_viewport(ratio=1)
        buy = card.get_by_role("button", name="Buy for")
        buy.scroll_into_view_if_needed()  # Or else the click would scroll the page.
        box, title = card.bounding_box(), paper.locator(".paper-title").bounding_box()
        assert not overlap(box, title)
        assert box["x"] >= 8
        buy.click()
        expect(card.get_by_role("status")).to_contain_text("Bought")
        assert card.bounding_box() == pytest.approx(box, abs=1)


def test_the_keyboard_steps_into_the_card_and_out_again(page):
    page.goto("/papers/cs.OS/")
    card, word = page.get_by_role("dialog"), page.locator("a.word >> text=agent")
    word.focus()
    expect(card).to_be_visible()
    page.keyboard.press("Enter")
    expect(card).to_be_focused()
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()
    expect(word).to_be_focused()

    page.keyboard.press("Enter")
    card.get_by_role("link", name="Chart and papers").focus()
    page.keyboard.press("Tab")
    expect(page.locator("a.word >> text=torus")).to_be_focused()


def test_a_visitor_taps_buy_on_a_small_phone_and_signs_in_to_the_ticket(open_page, user):
    page = open_page(has_touch=True, viewport={"width": 320, "height": 480})
    page.goto("/papers/cs.OS/")
    page.tap("a.word >> text=agent")
    card = page.get_by_role("dialog")
    expect(card).to_be_in_viewport(ratio=1)
    card.get_by_role("link", name="Buy").tap()
    page.fill("main [name=login]", user.email)
    page.fill("main [name=password]", PASSWORD)
    page.press("main [name=password]", "Enter")
    page.get_by_role("button", name="Buy for 100.00").tap()
    expect(page.locator("main")).to_contain_text("Bought")


def test_the_chart_reads_out_a_day_and_lists_its_papers(page):
    page.goto("/words/agent/")
    page.get_by_role("link", name="Year", exact=True).click()
    expect(page.locator("#range-1y")).to_have_attribute("aria-current", "true")
    chart = page.get_by_role("slider")
    chart.press("ArrowLeft")
    expect(page.locator(".readout")).to_contain_text("1 of 20")
    chart.press("Enter")
    expect(page.locator("#papers")).to_contain_text("1 of 20 new papers")
    chart.click(position={"x": chart.bounding_box()["width"] - 5, "y": 50})
    expect(page.locator("#papers")).to_contain_text("2 of 20 new papers")
    assert "range=1y&day=2026-03-02" in page.url
