from datetime import date, timedelta

import pytest

from papers.fetching.errors import ArxivError
from papers.fetching.lookup import fetch_paper
from papers.fetching.state import current_activity
from papers.models import DaySource, Listing, Paper
from tests.arxiv_server import new_york
from tests.papers.fetching.story import MON, TUE, WED


def test_a_paper_that_we_lack_is_fetched_once_and_never_counts(site, arxiv):
    arxiv.publish(date(1997, 11, 28), [{"id": "hep-th/9711200", "categories": "hep-th"}])

    paper = fetch_paper("hep-th/9711200")

    assert (paper.listed_on, paper.day_source) == (date(1997, 11, 28), DaySource.ESTIMATED)
    assert (paper.counted, paper.arrived_at) == (False, None)
    assert not Listing.objects.filter(day=paper.listed_on).exists()
    assert fetch_paper("hep-th/9711200") == paper
    assert len(arxiv.requests) == 1


def test_a_held_paper_is_not_put_on_an_earlier_listing(site, arxiv):
    (held,) = arxiv.publish(WED, [{"submitted": new_york(MON - timedelta(3), 9)}])
    site.at(TUE, 23)

    assert fetch_paper(held).listed_on == WED
    assert not Paper.objects.new_on(WED).exists()

    site.at(WED, 1).sweep()
    assert site.listing(WED).counted_papers == 1


def test_an_id_that_arxiv_lacks_gives_none(site):
    assert fetch_paper("2001.99999") is None


@pytest.mark.parametrize("fault", ["503", "html", "hang"])
def test_a_failure_is_an_error_and_not_a_missing_paper(site, arxiv, monkeypatch, fault):
    monkeypatch.setattr("papers.fetching.lookup.LONGEST_WAIT", 0.5)
    arxiv.fail(fault)

    with pytest.raises(ArxivError, match="could not be fetched from arXiv"):
        fetch_paper("2001.99999")
    assert len(arxiv.requests) == 1


def test_a_403_stops_look_ups_and_the_schedule(site, arxiv):
    arxiv.fail("403")

    for _ in range(2):
        with pytest.raises(ArxivError):
            fetch_paper("2001.99999")
    site.at(WED, 1).sweep()

    assert len(arxiv.requests) == 1
    assert "403" in current_activity().error
