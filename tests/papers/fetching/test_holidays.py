from datetime import date, timedelta

import pytest

from markets.status.hours import market_hours

pytestmark = pytest.mark.usefixtures("operator")

# arXiv has published Thanksgiving, on the Thursday.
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


def test_papers_on_a_published_holiday_are_counted(site, arxiv):
    arxiv.publish(THU)

    site.at(THU, 6).sweep()

    assert site.listing(THU).counted_papers == 5


@pytest.mark.parametrize(("fault", "source"), [("503", "oai"), ("503", "feed"), ("stale", "feed")])
def test_the_market_stays_closed_unless_both_sources_are_empty(site, arxiv, fault, source):
    arxiv.fail(fault, on=source)

    site.at(THU, 7).sweep()

    assert site.status(THU) == "incomplete"


def test_the_feeds_alone_carry_a_site_over_a_published_holiday(site, arxiv):
    arxiv.fail("503", on="oai")
    arxiv.publish(FRI)

    site.at(FRI, 6).sweep()

    assert (site.status(THU), site.status(FRI)) == ("none", "counted")
