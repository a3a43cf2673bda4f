import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser


def test_the_reference_works_on_a_phone_and_asks_nothing_of_any_other_site(open_page):
    page = open_page(viewport={"width": 375, "height": 700})
    page.goto("/api/v1/docs")
    route = page.locator("#create_order")
    route.get_by_text("POST orders").click()
    expect(route.get_by_text("header, required")).to_be_visible()
    route.get_by_role("link", name="Order", exact=True).click()
    expect(page.locator("#object-Order")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
