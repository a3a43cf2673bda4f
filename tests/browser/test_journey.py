"""The main job, end to end: from arXiv's replies to a trader's profit."""

import math
from datetime import date

import pytest
from django.core.management import call_command
from playwright.sync_api import expect

from papers.arxiv import calendar

pytestmark = pytest.mark.browser

THURSDAY, FRIDAY = date(2026, 3, 5), date(2026, 3, 6)
ON_AGENTS = {"abstract": r"An agent walks on $\mathbb{Z}^d$.", "categories": "cs.MA cs.DC"}
ELSEWHERE = {"categories": "math.CO"}


def shown_by_day(page):
    return {
        day.locator("h2").inner_text(): {p.get_attribute("id") for p in day.locator(".paper").all()}
        for day in page.locator(".day").all()
    }


def test_a_new_reader_watches_buys_and_profits(page, arxiv, settings, time_machine):
    settings.ARXIV_FETCH = True
    truth = {}
    for day in calendar.listing_days(date(2026, 2, 20), THURSDAY):
        ids = arxiv.publish(day, [ON_AGENTS, {}, *[ELSEWHERE] * 18])  # 50 in 1,000 use the word.
        truth[calendar.spell_day(day)] = set(ids[:2])
    arxiv.publish(FRIDAY, [*[ON_AGENTS] * 8, *[ELSEWHERE] * 92])  # 80 in 1,000.
    time_machine.move_to("2026-03-05 15:00Z")
    call_command("fetch")

    page.goto("/papers/cs.DC/")
    assert shown_by_day(page) == truth
    expect(page.locator(".abstract math").first).to_have_text("ℤd")

    page.get_by_role("button", name="Watch Distributed Computing").click()
    page.get_by_role("link", name="Create an account").click()
    page.fill("main [name=email]", "new@example.org")
    page.fill("main [name=password1]", "a long enough password")
    page.get_by_role("button", name="Create my account").click()
    expect(page.get_by_role("button", name="Watching Distributed Computing")).to_be_visible()

    page.get_by_role("link", name="Today").click()
    page.locator("a.word").first.hover()
    card = page.get_by_role("dialog")
    expect(card).to_contain_text("50.00")
    card.get_by_label("Credits to spend").fill("1,000")
    card.get_by_role("button", name="Buy for 1,000.00").click()
    expect(card.get_by_role("status")).to_contain_text("Bought")

    def worth():
        page.goto("/portfolio/")
        return float(page.locator(".totals .lead dd").inner_text().replace(",", ""))

    assert worth() == pytest.approx(10_000, abs=0.02)
    time_machine.move_to("2026-03-06 15:00Z")
    call_command("fetch")

    depth = 250_000 / 50
    price = 50 + 1000 / depth
    shares = depth * math.log(price / 50)
    price += min(1 / 15, math.sqrt(100 * 50 / 1000) / 50) * (80 - price)
    assert worth() == pytest.approx(
        9000 + depth * price * (1 - math.exp(-shares / depth)), abs=0.02
    )
    expect(page.locator("main")).to_contain_text("8 of 100 papers used agent: +26.5")
    call_command("audit")
