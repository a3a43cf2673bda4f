"""A journal club from start to finish, in three browsers, one of them a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from accounts.models import Comment, ReadingGroup
from tests.factories import PASSWORD, make_paper, make_user

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def press(page, name):
    with page.expect_navigation():
        page.locator("main").get_by_role("button", name=name, exact=True).first.click()


def test_a_lab_runs_a_meeting(open_page, sign_in, settings, live_server):
    settings.SITE_URL = live_server.url
    zebras, okapis = make_paper(title="Zebras"), make_paper(title="Okapis")
    projector, laptop, phone = open_page(), open_page(java_script_enabled=False), open_page(**PHONE)

    sign_in(projector, make_user(handle="ann"))
    projector.get_by_text("Account", exact=True).click()
    projector.get_by_role("link", name="Start a group").first.click()
    projector.get_by_label("The group’s name").fill("Toy Lab")
    press(projector, "Start the group")
    invite = projector.get_by_label("Invite your lab").input_value()
    projector.get_by_label("arXiv id or link").fill(f"https://arxiv.org/abs/{zebras.arxiv_id}")
    press(projector, "Suggest")

    sign_in(laptop, make_user(handle="bob"))
    laptop.goto(invite)
    press(laptop, "Join the group")
    laptop.goto("/papers/")
    laptop.locator(f"[id='{okapis.arxiv_id}']").get_by_role("link", name="Suggest").click()
    laptop.get_by_label("Why read it?").fill("It has stripes too")
    press(laptop, "Suggest to Toy Lab")
    laptop.get_by_role("link", name="On the agenda of Toy Lab").click()
    press(laptop, "Vote 0")
    press(laptop, "I’ll present")

    phone.goto(invite)
    press(phone, "Join the group")
    phone.get_by_role("link", name="Sign up").first.click()
    phone.fill("main [name=email]", "cyd@example.org")
    phone.fill("main [name=password1]", PASSWORD)
    phone.press("main [name=password1]", "Enter")
    expect(phone.locator(".paper-title")).to_have_text(["Okapis", "Zebras"])
    vote = phone.locator(".vote button").first
    for outcome in ("Voted 2", "Vote 1", "Voted 2"):
        vote.click()
        expect(vote).to_have_text(outcome)
    assert phone.evaluate("document.documentElement.scrollWidth") == 390

    projector.get_by_role("link", name="Start the meeting").click()
    expect(projector.locator("h1")).to_have_text("Okapis")
    expect(projector.locator(".slide-notes")).to_contain_text("2 votes · bob presents")
    phone.get_by_role("link", name="Comment").first.tap()
    phone.get_by_label("Your comment").fill("Why $n^2$?")
    phone.get_by_role("button", name="Comment").dblclick()
    expect(projector.locator(".comment math")).to_be_visible()
    assert Comment.objects.count() == 1
    for key, title in (("ArrowRight", "Zebras"), ("ArrowLeft", "Okapis")):
        with projector.expect_navigation():
            projector.keyboard.press(key)
        expect(projector.locator("h1")).to_have_text(title)
    projector.get_by_role("button", name="Discussed").dblclick()
    expect(projector.locator("h1")).to_have_text("Zebras")
    assert ReadingGroup.objects.get().suggestions.agenda().count() == 1
    press(projector, "Discussed")
    expect(projector.locator("h1")).to_have_text("Nothing is left on the agenda")

    phone.get_by_role("link", name="Archive").tap()
    expect(phone.locator(".paper-title")).to_have_count(2)
    phone.get_by_label("Search the archive").fill("stripes")
    press(phone, "Find")
    expect(phone.locator(".paper-title")).to_have_text(["Okapis"])
    with phone.expect_download() as download:
        phone.get_by_role("link", name="BibTeX").tap()
    assert okapis.arxiv_id in Path(download.value.path()).read_text()
