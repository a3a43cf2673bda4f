from datetime import date, timedelta

import pytest

from markets.status.hours import market_hours
from papers.arxiv.calendar import listing_days, may_be_holiday

pytestmark = pytest.mark.usefixtures("operator")

# The Thursday is Thanksgiving.
WED, THU, FRI, SAT, SUN, MON = (date(2026, 11, 25) + timedelta(n) for n in range(6))


@pytest.fixture
def site(fresh_site):
    fresh_site.begin(WED)
    return fresh_site


@pytest.mark.slow
def test_the_market_closes_as_usual_and_reopens_at_six_on_each_day_running(site, mailoutbox):
    for day in (THU, FRI):
        site.at(day - timedelta(1), 20, 1)
        assert not market_hours().open
        site.at(day, 5, 59).sweep()
        assert not market_hours().open
        site.at(day, 6).sweep()
        assert market_hours().open

    assert mailoutbox == []


def test_papers_on_a_holiday_are_counted(site, arxiv):
    arxiv.publish(THU)

    site.at(THU, 6).sweep()

    assert site.listing(THU).counted_papers == 5


@pytest.mark.parametrize(("fault", "source"), [("503", "oai"), ("503", "feed"), ("stale", "feed")])
def test_the_market_stays_closed_unless_both_sources_are_empty(site, arxiv, fault, source):
    arxiv.fail(fault, on=source)

    site.at(THU, 7).sweep()

    assert site.status(THU) == "incomplete"


def test_the_feeds_alone_carry_a_site_over_a_holiday(site, arxiv):
    arxiv.fail("503", on="oai")
    arxiv.publish(FRI)

    site.at(FRI, 6).sweep()

    assert (site.status(THU), site.status(FRI)) == ("none", "counted")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (date(2026, 12, 31), date(2027, 1, 5)),
        (date(2027, 1, 15), date(2027, 1, 20)),
        (date(2031, 11, 26), date(2031, 12, 1)),
    ],
)
def test_any_year_s_holidays_pass_without_alarm(
    fresh_site, arxiv, client, mailoutbox, settings, before, after
):
    settings.ARXIV_FETCH = True
    fresh_site.begin(before)
    arxiv.publish(after)

    for day in listing_days(before, after)[1:]:
        fresh_site.at(day, 6).sweep()
        assert mailoutbox == []
        assert market_hours().open
        assert not client.get("/healthz").json()["last_listing"]["overdue"]

    assert fresh_site.status(after) == "counted"


def test_the_rules_cover_what_arxiv_has_published_and_little_else():
    # From https://info.arxiv.org/help/availability.html, less Sunday 6 July 2025.
    published = {
        2025: [(1, 1), (1, 20), (6, 19), (9, 1), (11, 27), (12, 25), (12, 30)],
        2026: [(1, 1), (1, 19), (6, 19), (7, 3), (9, 7), (11, 26), (12, 25), (12, 29), (12, 31)],
    }
    assert all(may_be_holiday(date(year, *day)) for year in published for day in published[year])
    assert may_be_holiday(date(2025, 7, 7))

    year = listing_days(date(2027, 1, 1), date(2027, 12, 23))
    assert " ".join(f"{day:%m-%d}" for day in year if may_be_holiday(day)) == (
        "01-01 01-04 01-18 01-19 06-18 06-21 07-05 07-06 09-06 09-07 11-25 11-26"
    )
