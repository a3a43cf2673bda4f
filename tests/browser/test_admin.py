"""A word's page in the admin, where Enter and the trading buttons share one form."""

import pytest
from django.contrib.auth.models import Permission
from playwright.sync_api import expect

from markets.lifecycle.curation import halt_word, retire_word
from tests.factories import make_user
from tests.markets.helpers import open_agent, stock

pytestmark = pytest.mark.browser


@pytest.fixture
def open_word_page(page, sign_in):
    def open_word_page(term, *rights):
        curator = make_user(is_staff=True)
        curator.user_permissions.set(Permission.objects.filter(codename__in=rights))
        sign_in(page, curator)
        page.goto(f"/admin/papers/term/{term.pk}/change/")

    return open_word_page


@pytest.mark.parametrize("right", ["change_term", "view_term"])
@pytest.mark.parametrize("status", ["open", "halted"])
def test_enter_in_the_note_only_saves_it(page, open_word_page, status, right):
    term = open_agent()
    if status == "halted":
        halt_word(term, "Old")
    open_word_page(term, right, "change_stock")
    page.get_by_label("A note for readers").fill("New")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert (stock().status, stock().note) == (status, "New")


def test_a_trading_button_saves_the_words_edits_first(page, open_word_page):
    retire_word(term := open_agent())
    open_word_page(term, "change_term", "change_stock")
    for field, name, done in [("econ", "Open for trading", "Opened"), ("math", "Halt", "Halted")]:
        page.get_by_label("Field").select_option(field)
        page.get_by_role("button", name=name).dblclick()
        expect(page.locator(".messagelist li")).to_contain_text(["are saved", done])
        term.refresh_from_db()
        assert term.field == field
    assert stock().status == "halted"
