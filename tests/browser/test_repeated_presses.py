"""A double click acts once, whether the reply is fast or slow, with JavaScript and without."""

import time

import pytest
from django.core.signals import request_started
from playwright.sync_api import expect

from markets.models import Order, Position
from tests.accounts.watching.helpers import watch
from tests.factories import make_paper
from tests.markets.helpers import count, open_agent, order

pytestmark = pytest.mark.browser
WORDS = ("agent", "galaxy", "graph")


@pytest.fixture(params=[True, False], ids=["scripts", "no scripts"])
def page(request, open_page, sign_in, user):
    page = open_page(java_script_enabled=request.param)
    sign_in(page, user)
    # However busy the machine is, the moment after a press lasts until the second click.
    page.context.new_cdp_session(page).send("Animation.setPlaybackRate", {"playbackRate": 0.01})
    return page


@pytest.fixture(params=["fast", "slow"])
def double_click(request, page):
    """The second click comes after a fast reply has changed the page, or before a slow one."""
    is_slow = request.param == "slow"

    def delay_posts(environ, **kwargs):
        if is_slow and environ["REQUEST_METHOD"] == "POST":
            time.sleep(0.6)

    def double_click(button):
        button.hover()
        with page.expect_response(lambda r: r.request.method == "POST"):
            page.mouse.down()
            page.mouse.up()
            if is_slow:
                page.wait_for_timeout(150)
                click_again()
        page.wait_for_load_state("networkidle")
        page.wait_for_timeout(300)
        if not is_slow:
            click_again()
        page.wait_for_timeout(700)

    def click_again():
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)

    request_started.connect(delay_posts)
    yield double_click
    request_started.disconnect(delay_posts)


def buy_three_words(user):
    for slug in WORDS:
        order(user, "buy", 10, slug)


def test_close_closes_one_position(page, user, double_click):
    open_agent(galaxy=50, graph=50)
    buy_three_words(user)
    page.goto("/portfolio/")
    # The message that the press brings pushes the row above down to where this one was.
    double_click(page.get_by_role("button", name="Close").nth(1))
    assert Position.objects.count() == 2


def test_cancel_cancels_one_order(page, user, double_click):
    open_agent(galaxy=50, graph=50)
    count(agent=50)  # The market closes until this listing is settled.
    buy_three_words(user)
    page.goto("/portfolio/")
    double_click(page.get_by_role("button", name="Cancel").nth(1))
    assert Order.objects.queued().count() == 2


def test_save_saves(page, user, double_click):
    page.goto(make_paper().get_absolute_url())
    double_click(page.get_by_role("button", name="Save"))
    assert user.saved_papers.count() == 1


def test_remove_removes_one_watch(page, user, double_click):
    for code in ("cs.AI", "cs.DC", "cs.OS"):
        watch(user, "category", code)
    page.goto("/watchlist/")
    double_click(page.get_by_role("button", name="Remove").nth(1))
    assert user.watches.count() == 2


def test_import_starts_one_import(page, user, double_click):
    page.goto("/library/import/")
    page.get_by_label("Paste arXiv ids").fill(make_paper().arxiv_id)
    double_click(page.get_by_role("button", name="Import"))
    assert user.imports.count() == 1


def test_enter_pressed_again_at_once_does_not_unsave(open_page, sign_in, user):
    sign_in(page := open_page(), user)
    page.clock.install()
    page.goto(make_paper().get_absolute_url())
    page.clock.pause_at(time.time() + 3600)
    page.get_by_role("button", name="Save").press("Enter")
    saved = page.get_by_role("button", name="Saved")
    expect(saved).to_be_focused()
    page.keyboard.press("Enter")
    page.clock.run_for(100)
    page.wait_for_timeout(300)
    assert user.saved_papers.count() == 1

    page.clock.resume()
    saved.click()
    expect(saved).to_be_hidden()
    assert user.saved_papers.count() == 0
