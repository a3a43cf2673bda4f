import pytest
from playwright.sync_api import expect

from tests.accounts.watching.helpers import watched
from tests.factories import PASSWORD, make_paper, make_user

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


def test_one_namesake_is_watched_and_dropped_and_watched_again(page, user, sign_in):
    make_paper(authors="Ann Lemma, Cy Toy")
    make_paper(authors="Ann Lemma")
    sign_in(page, user)
    page.goto("/authors/ann-lemma/")
    page.locator(".tally").get_by_role("link", name="Cy Toy").click()
    expect(page.locator(".paper")).to_have_count(1)
    for name in ("Watch just these", "Watching just these", "Watch just these"):
        page.get_by_role("button", name=name).click(delay=600)
    expect(page.get_by_role("button", name="Watching just these")).to_be_visible()
    assert user.watches.get().coauthor == "Cy Toy"
