import pytest
from playwright.sync_api import expect

from papers.storing.ingest import store_papers
from tests.accounts.watching.helpers import watch, watched
from tests.factories import PASSWORD, make_record, make_user

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("scripts", [True, False])
def test_watch_survives_signing_in_and_then_toggles(open_page, scripts):
    user = make_user()
    page = open_page(java_script_enabled=scripts)
    page.goto("/papers/cs.DC/")
    page.get_by_role("button", name="Watch Distributed Computing").click()
    page.fill("main [name=login]", user.email)
    page.fill("main [name=password]", PASSWORD)
    with page.expect_navigation():
        page.press("main [name=password]", "Enter")
    page.get_by_role("button", name="Watching Distributed Computing").press("Enter")
    button = page.get_by_role("button", name="Watch Distributed Computing")
    expect(button).to_be_visible()
    if scripts:
        expect(button).to_be_focused()
    assert watched(user) == []


def test_the_rest_of_a_group_opens_in_place(page, sign_in):
    store_papers([make_record() for _ in range(53)])
    sign_in(page, watch(make_user(), "category", "cs.DC").user)
    page.get_by_role("link", name="3 more from Distributed Computing").click()
    expect(page.locator(".group > .paper")).to_have_count(53)
    expect(page.locator(".group-rest")).to_have_count(0)
