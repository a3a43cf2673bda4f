"""Searching as one types, narrowing, and saving related work."""

import pytest
from playwright.sync_api import expect

from tests.papers.similarity.topics import paper_on

pytestmark = pytest.mark.browser


def test_narrowing_follows_what_is_typed_and_outlasts_more_typing_and_back(open_page):
    paper_on("bees"), paper_on("knots")
    page = open_page()
    page.goto("/search/")
    box, titles = page.locator("main [name=q]"), page.locator(".paper-title")

    box.fill("honeybe braids")
    expect(titles).to_have_count(2)
    page.get_by_role("navigation", name="Category").get_by_text("Geometric Topology").click()
    expect(titles).to_have_text(["Torus knots"])
    box.fill("hive polynomial")
    expect(page.locator(".abstract mark")).to_have_text(["polynomials"])
    page.go_back()
    expect(titles).to_have_count(2)


def test_related_work_is_saved_in_bulk_and_its_tag_watched(open_page, sign_in, user):
    paper_on("bees"), paper_on("bees"), paper_on("knots")
    sign_in(page := open_page(), user)
    page.goto("/related/")
    page.locator("textarea").fill("How honeybee workers forage.\nAnd dance.")
    page.get_by_role("button", name="Find related work").click()
    page.locator("[name=select-all]").check()
    page.locator("#selection [name=tags]").fill("bees")
    page.locator("#selection").get_by_role("button", name="Save").dblclick()
    expect(page.get_by_text("Nothing related yet")).to_be_visible()
    assert user.saved_papers.tagged("bees").count() == 2

    page.get_by_role("navigation", name="Related to").get_by_text("bees").click()
    for name in ("Watch work", "Watching work", "Watch work"):
        page.get_by_role("button", name=name).click()
    expect(page.get_by_role("button", name="Watching work")).to_be_visible()
    assert list(user.watches.values_list("kind", "value")) == [("related", "bees")]
