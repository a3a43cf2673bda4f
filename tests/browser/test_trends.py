import pytest
from playwright.sync_api import expect

from markets.models import Opening, Order
from tests.factories import make_user
from tests.papers.trends.helpers import DAYS, publish


@pytest.fixture(autouse=True)
def _papers(transactional_db):
    publish(DAYS[:5], {"title": "Zorb Caches"}, {"abstract": "A zorb cache."}, {})


def test_a_click_on_the_chart_shows_that_points_papers(page):
    page.goto("/trends/")
    page.get_by_label("Phrases to chart").fill("zorb cache")
    page.get_by_role("button", name="Show").click()
    page.locator(".plot[role=slider]").click(position={"x": 2, "y": 40})
    expect(page.locator("#papers h2").first).to_have_text("Mon 2 Mar 2026")
    expect(page.locator("#papers .paper")).to_have_count(2)


def test_a_double_click_opens_and_buys_once(page, sign_in):
    sign_in(page, make_user())
    page.goto("/trends/?q=zorb+cache")
    page.get_by_role("button", name="Open and buy").dblclick()
    expect(page.locator("main")).to_contain_text("Bought", timeout=30_000)
    assert (Opening.objects.count(), Order.objects.count()) == (1, 1)
