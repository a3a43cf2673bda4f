"""Each form that htmx sends, used twice on one page: the first reply must leave it working."""

import pytest
from playwright.sync_api import expect

from accounts.library.saving import save_paper
from markets.models import Order
from tests.accounts.recommending.helpers import save
from tests.accounts.watching.helpers import mute, muted, watch, watched
from tests.factories import make_paper
from tests.markets.helpers import open_agent, settle
from tests.papers.similarity.topics import paper_on

pytestmark = pytest.mark.browser


@pytest.fixture
def page(open_page, sign_in, user):
    sign_in(page := open_page(), user)
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_save(page, user):
    make_paper()
    page.goto("/papers/cs.DC/")
    for name in ("Save", "Saved", "Save"):
        button(page, name).click()
    expect(button(page, "Saved")).to_be_visible()
    assert user.saved_papers.count() == 1


@pytest.mark.parametrize("place", ["library", "paper"])
def test_a_note(page, user, place):
    save_paper(user, paper := make_paper(), note="Old")
    page.goto("/library/" if place == "library" else paper.get_absolute_url())
    for note, pressed, kept in [("A", "Done", "A"), ("B", "Cancel", "A"), ("C", "Done", "C")]:
        page.get_by_role("link", name="Edit").click()
        page.get_by_label("Private note").fill(note)
        button(page, pressed).click()
        expect(page.locator(".annotation-note")).to_have_text(kept)
        expect(page.locator("form.annotation")).to_have_count(0)
    assert user.saved_papers.get().note == "C"


def test_a_note_that_is_first_refused(page, user):
    page.goto(make_paper().get_absolute_url())
    page.get_by_role("link", name="Add tags or a note").click()
    page.get_by_label("Tags").fill("x" * 51)
    button(page, "Save to my library").click()
    expect(page.locator(".errorlist")).to_contain_text("at most 50")
    page.get_by_label("Tags").fill("thesis")
    button(page, "Save to my library").click()
    expect(page.get_by_role("link", name="thesis")).to_be_visible()
    expect(page.locator("form.annotation")).to_have_count(0)


def test_watch_and_mute(page, user):
    page.goto("/papers/cs.DC/")
    for name in ("Watch Distributed", "Watching Distributed", "Watch Distributed", "Mute its"):
        page.get_by_role("button", name=name).click()
    button(page, "Unmute").click()
    expect(page.get_by_role("button", name="Mute its")).to_be_visible()
    assert (watched(user), muted(user)) == ([("category", "cs.DC")], [])


def test_remove_and_unmute(page, user):
    for code in ("cs.DC", "cs.OS"):
        watch(user, "category", code)
        mute(user, "category", code)
    page.goto("/watchlist/")
    for done, name in enumerate(["Remove", "Remove", "Unmute", "Unmute"], 1):
        page.get_by_role("button", name=name).first.click()
        expect(page.locator(".rules [role=status]")).to_have_count(done)
    assert watched(user) == muted(user) == []


def test_not_interested(page, user):
    save(user, "stars")
    paper_on("stars")
    page.goto("/")
    for name in ("Not interested", "Undo", "Not interested"):
        button(page, name).click()
    expect(button(page, "Undo")).to_be_visible()
    assert user.dismissals.count() == 1


def test_the_word_card(page):
    open_agent()
    make_paper(abstract="An agent.")
    page.goto("/papers/cs.DC/")
    card = page.get_by_role("dialog")
    for amount in ("250", "40"):
        page.locator("a.word").click()
        card.get_by_label("Credits to spend").fill(amount)
        card.get_by_role("button", name=f"Buy for {amount}.00").click()
        expect(card.get_by_role("status")).to_contain_text(f"for {amount}.00")
        page.keyboard.press("Escape")
    assert Order.objects.count() == 2


def test_the_ticket(page):
    open_agent()
    page.goto("/words/agent/")
    for amount in ("250", "40"):
        page.locator(".ticket [name=amount]:visible").fill(amount)
        page.get_by_role("button", name=f"Buy for {amount}.00").click()
        expect(page.locator("main > .notice")).to_contain_text(f"for {amount}.00")
    assert Order.objects.count() == 2


def test_the_market_filter(page):
    open_agent(galaxy=20)
    settle(agent=50, galaxy=20)
    page.goto("/market/")
    for typed in ("galaxy", "agent"):
        page.locator("#filter [name=q]").fill(typed)
        expect(page.locator("#words tbody th")).to_have_text([typed])


def test_search(page):
    make_paper(title="Flat tori")
    make_paper(title="Round spheres")
    page.goto("/search/")
    for title in ("Flat tori", "Round spheres"):
        page.locator("main [name=q]").fill(title)
        expect(page.locator(".paper-title")).to_have_text(title)
