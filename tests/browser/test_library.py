import pytest
from playwright.sync_api import expect

from accounts.library.saving import save_paper
from accounts.models import User
from tests.factories import PASSWORD, make_paper, make_user

pytestmark = pytest.mark.browser


def test_a_visitor_saves_signs_up_and_annotates_in_place(open_page):
    page, paper = open_page(timezone_id="Europe/Oslo", has_touch=True), make_paper()
    page.goto("/papers/cs.DC/")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Create an account").click()
    expect(page.get_by_text("time zone will be Europe/Oslo")).to_be_visible()
    page.get_by_label("E-mail address").fill("ann@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create my account").click()
    size = page.get_by_role("button", name="Saved").bounding_box()
    assert min(size["width"], size["height"]) >= 44
    assert User.objects.get().time_zone == "Europe/Oslo"

    page.goto(paper.get_absolute_url())
    page.evaluate("window.stayed = true")
    page.get_by_role("button", name="Saved").click()
    expect(page.get_by_role("button", name="Save", exact=True)).to_be_focused()
    page.get_by_role("link", name="Add tags or a note").click()
    page.get_by_label("Tags").fill("thesis")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="thesis")).to_be_visible()
    expect(page.get_by_role("button", name="Saved")).to_be_visible()
    assert page.evaluate("window.stayed")

    page.goto("/library/")
    page.get_by_role("link", name="Edit").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove from library").click()
    expect(page.get_by_text("Nothing saved yet")).to_be_visible()


def test_keys_move_save_search_and_open_unless_typing_or_switched_off(page, sign_in):
    for _ in range(3):
        make_paper()
    sign_in(page, user := make_user())
    page.goto("/papers/cs.DC/")
    second = page.locator(".paper").nth(1)
    arxiv_id = second.get_attribute("id")
    page.keyboard.type("jjjk")
    expect(second).to_be_focused()
    page.keyboard.press("s")
    expect(second.get_by_role("button", name="Saved")).to_be_visible()
    assert user.saved_papers.get().paper.arxiv_id == arxiv_id
    page.keyboard.press("o")
    page.wait_for_url(f"**/abs/{arxiv_id}/")

    page.goto("/library/")
    page.keyboard.type("/jk?s")
    expect(page.get_by_label("Search your library")).to_have_value("jk?s")
    page.get_by_role("heading", name="Library").click()
    page.keyboard.press("?")
    page.get_by_label("Use these keys").uncheck()
    page.reload()
    page.keyboard.type("j?")
    expect(page.locator(".paper")).not_to_be_focused()
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.get_by_role("button", name="Keyboard").click()
    expect(page.get_by_role("dialog")).to_be_visible()


def test_ticked_papers_are_saved_exported_and_removed(page, sign_in):
    for n in range(3):
        make_paper(title=f"Walrus census {n}")
    sign_in(page, user := make_user())
    page.goto("/search/?q=walrus")
    page.get_by_label("Select all on this page").check()
    page.locator(".select-paper input").first.uncheck()
    expect(page.get_by_text("2 selected")).to_be_visible()
    page.get_by_label("Tags for the selected").fill("seals")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved 2 papers under “seals”.")).to_be_visible()

    page.goto("/library/")
    page.locator(".select-paper input").first.check()
    for name in ("RIS", "CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=name).click()
        assert download.value.path().read_text().count("Walrus census") == 1
    page.get_by_role("button", name="Remove", exact=True).click()
    page.get_by_role("button", name="Remove from library").click()
    expect(page.get_by_text("Removed 1 paper")).to_be_visible()
    assert user.saved_papers.count() == 1


def test_the_tag_list_follows_each_edit(page, sign_in):
    save_paper(user := make_user(), make_paper(), tags=["old"])
    sign_in(page, user)
    page.goto("/library/")
    for name in ("first", "second"):
        page.get_by_role("link", name="Edit").click()
        page.locator("form.annotation [name=tags]").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(".tag-list a")).to_have_text(["Everything 1", f"{name} 1", "Untagged"])
