import pytest

from tests.markets.helpers import open_agent, settle

pytestmark = pytest.mark.browser


def count_rows(links):
    return len({link.bounding_box()["y"] for link in links.all()})


@pytest.mark.parametrize("width", [360, 414])
def test_navigation_leaves_room_for_the_page(open_page, user, sign_in, width):
    open_agent()
    settle(agent=60)
    page = open_page(viewport={"width": width, "height": 740})
    sign_in(page, user)
    for path in ("/market/", "/trends/", "/trends/?q=agent,torus", "/leaderboard/"):
        page.goto(path)
        page.evaluate("document.fonts.ready")
        assert count_rows(page.locator("[aria-label=Market] a")) == ("trends" not in path)
        assert count_rows(page.locator(".sections a")) == 1
        assert page.evaluate("document.documentElement.scrollWidth") == width
