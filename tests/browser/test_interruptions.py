"""Back, an ended session and a second sign-in lose nothing, and show nothing stale."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from accounts.library.saving import MAX_NOTE_LENGTH, save_paper
from tests.factories import PASSWORD, make_paper

pytestmark = pytest.mark.browser


@pytest.fixture
def paper(transactional_db, user):
    save_paper(user, paper := make_paper(), note="Old")
    return paper


def type_note(page, note):
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Private note").fill(note)


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.parametrize("end", ["on the server", "in the browser"])
def test_a_note_is_saved_after_signing_in_again(open_page, sign_in, user, paper, scripts, end):
    sign_in(page := open_page(java_script_enabled=scripts), user)
    page.goto("/library/")
    type_note(page, note := "é" * MAX_NOTE_LENGTH)
    if end == "on the server":
        Session.objects.all().delete()
    else:
        page.context.clear_cookies()
    page.get_by_role("button", name="Done").click()
    page.fill("main [name=login]", user.email)
    page.fill("main [name=password]", PASSWORD)
    page.press("main [name=password]", "Enter")
    expect(page.locator(".annotation-note")).to_have_text(note)


def test_a_note_is_saved_after_signing_in_again_in_another_tab(page, sign_in, user, paper):
    sign_in(page, user)
    page.goto("/library/")
    type_note(page, "New")
    Session.objects.all().delete()
    sign_in(page.context.new_page(), user)
    page.get_by_role("button", name="Done").click()
    expect(page.locator(".annotation-note")).to_have_text("New")


def test_leaving_an_unsent_note_asks_first(page, sign_in, user, paper):
    sign_in(page, user)
    page.goto("/library/")
    type_note(page, "New")
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.locator(".paper-title a").click(no_wait_after=True)
    expect(page.get_by_label("Private note")).to_have_value("New")


@pytest.mark.parametrize("scripts", [True, False])
def test_back_shows_what_was_saved_since(open_page, sign_in, user, scripts):
    make_paper()
    sign_in(page := open_page(java_script_enabled=scripts), user)
    page.goto("/papers/cs.DC/")
    page.locator(".paper-title a").click()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    while "/abs/" in page.url:
        page.go_back()
    expect(page.get_by_role("button", name="Saved")).to_be_visible()


def test_back_shows_the_latest_note(page, sign_in, user, paper):
    sign_in(page, user)
    page.goto("/library/")
    type_note(page, "New")
    page.get_by_role("button", name="Done").click()
    expect(page.locator(".annotation-note")).to_have_text("New")
    page.locator(".paper-title a").click()
    page.wait_for_url("**/abs/**")
    page.go_back()
    expect(page.locator(".annotation-note")).to_have_text("New")
