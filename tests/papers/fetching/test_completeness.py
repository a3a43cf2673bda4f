import pytest

from papers.fetching.id_ranges import Blocks
from papers.models import Listing, Paper, SetAside
from papers.storing.counting import mark_none, missing_days
from tests.papers.fetching.story import FRI, MON, NEXT_MON, SAT, THU, TUE, WED


def test_a_listing_is_counted_once_both_sources_agree(site, arxiv):
    arxiv.publish(WED, 4)

    site.at(TUE, 23).sweep()
    assert len(site.stored()[WED]) == 4
    assert site.listing(WED).reason == "The feeds have not confirmed it yet."

    site.at(WED, 0, 5).sweep()
    listing = site.listing(WED)
    assert (listing.status, listing.counted_papers, listing.is_history) == ("counted", 4, False)
    assert not Paper.objects.new_on(WED).filter(arrived_at=None).exists()


@pytest.mark.parametrize(("missing", "status"), [(1, "counted"), (2, "incomplete")])
def test_two_per_cent_of_the_ids_may_be_missing(site, arxiv, missing, status):
    arxiv.withhold(arxiv.publish(WED, 50)[:missing])

    site.at(WED, 1).sweep()

    assert (site.status(WED), site.listing(WED).missing_ids) == (status, missing)


@pytest.mark.parametrize("source", ["feed", "oai"])
def test_sources_that_end_on_different_ids_wait_for_six_o_clock(site, arxiv, source):
    arxiv.withhold(arxiv.publish(WED)[-2:], on=source)

    site.at(WED, 5, 59).sweep()
    assert site.listing(WED).reason.startswith("OAI-PMH ends at")

    site.at(WED, 6).sweep()
    assert site.listing(WED).counted_papers == 5


@pytest.mark.slow
def test_a_gap_that_is_never_filled_is_accepted_at_six_o_clock(site, arxiv):
    arxiv.withhold(arxiv.publish(WED, 9)[4:7])

    site.at(WED, 1).sweep()
    assert site.listing(WED).reason == "3 of its 9 ids are missing."

    site.at(WED, 6).sweep()
    assert site.listing(WED).counted_papers == 6
    assert missing_days(WED) == []


@pytest.mark.slow
def test_a_tail_missing_from_both_sources_arrives_later_under_its_own_day(site, arxiv):
    tail = arxiv.publish(WED)[-2:]
    arxiv.withhold(tail)
    site.at(WED, 1).sweep()
    arxiv.recover()
    arxiv.publish(THU)

    site.at(THU, 1).sweep()

    site.assert_has_everything()
    assert (site.listing(WED).counted_papers, site.listing(THU).counted_papers) == (3, 5)
    assert not Paper.objects.filter(arxiv_id__in=tail, arrived_at=None).exists()


@pytest.mark.slow
def test_a_stale_feed_is_not_taken_for_a_quiet_day(site, arxiv):
    arxiv.publish(WED)
    arxiv.fail("stale")

    site.at(WED, 7).sweep()

    assert site.listing(WED).reason == "A feed still holds an earlier listing."
    assert site.stored() == {day: set(site.ids[day]) for day in (MON, TUE)}
    arxiv.recover()
    site.at(WED, 7, 5).sweep()
    assert site.listing(WED).counted_papers == 5


@pytest.mark.parametrize("fault", ["stale", "empty"])
def test_the_feeds_alone_are_not_enough_when_one_is_behind(site, arxiv, fault):
    arxiv.publish(WED, [{}, {}, {"categories": "math.CO"}])
    arxiv.fail("503", on="oai")
    arxiv.fail(fault, on="feed", times=1)

    site.at(WED, 7).sweep()

    assert site.status(WED) == "incomplete"


@pytest.mark.slow
def test_the_feeds_alone_cannot_follow_a_day_that_was_missed(site, arxiv):
    site.publish(WED, THU)
    arxiv.fail("503", on="oai")
    arxiv.fail("stale", on="feed")

    site.at(THU, 7).sweep()
    assert missing_days(THU) == [WED, THU]

    arxiv.recover()
    site.fetch()
    site.assert_has_everything()
    assert missing_days(THU) == []


def test_the_day_comes_from_the_data_and_not_from_the_clock(site, arxiv):
    arxiv.publish(WED)

    site.at(TUE, 20, 5).fetch()

    assert WED not in site.stored()
    assert site.status(WED) == "incomplete"


@pytest.mark.slow
def test_a_holiday_is_closed_at_eight_in_the_evening(site, arxiv):
    arxiv.publish(THU)

    site.at(WED, 19, 59).sweep()
    assert site.status(WED) == "incomplete"
    site.at(WED, 20).sweep()
    assert site.status(WED) == "none"

    site.at(THU, 1).sweep()
    assert site.listing(THU).counted_papers == 5


@pytest.mark.parametrize("source", ["feed", "oai"])
def test_a_day_is_not_a_holiday_while_a_source_is_failing(site, arxiv, source):
    arxiv.fail("503", on=source)

    site.at(WED, 21).sweep()

    assert site.status(WED) == "incomplete"


def test_an_empty_archive_is_not_taken_for_a_run_of_holidays(site, arxiv):
    site.publish(WED, FRI)
    arxiv.fail("empty")

    site.at(SAT, 9).sweep()

    assert missing_days(FRI) == [THU, FRI]


def test_a_day_is_not_a_holiday_if_the_next_one_s_ids_leave_room_for_it(site, arxiv):
    ids = site.publish(WED, THU)
    arxiv.withhold(ids[WED] + ids[THU], on="oai")

    site.at(THU, 7).sweep()

    assert missing_days(THU) == [WED, THU]


def test_papers_that_come_after_all_are_counted(site, arxiv):
    site.at(WED, 20).sweep()
    assert site.status(WED) == "none"
    site.publish(WED, THU)

    site.at(THU, 1).sweep()

    assert [listing.day for listing in Listing.objects.to_settle().order_by("day")] == [WED, THU]


@pytest.mark.slow
def test_papers_that_come_after_a_later_count_never_settle(site, arxiv):
    ids = site.publish(WED, THU)
    arxiv.withhold(ids[WED])
    site.at(THU, 7).sweep()
    assert (site.status(WED), site.status(THU)) == ("none", "counted")
    arxiv.recover()

    site.at(THU, 12).sweep()

    site.assert_has_everything()
    assert (site.status(WED), site.listing(WED).is_history) == ("counted", True)


@pytest.mark.slow
def test_a_curator_can_let_the_market_pass_a_day(site, arxiv):
    arxiv.publish(THU)
    arxiv.fail("503", on="oai")
    site.at(THU, 7).sweep()

    mark_none(WED, "A holiday.")
    site.at(THU, 8).sweep()

    assert (site.status(WED), site.status(THU)) == ("none", "counted")


def test_a_weekend_is_no_listing_and_no_alarm(fresh_site, arxiv):
    fresh_site.begin(FRI)

    outcome = fresh_site.at(SAT, 9).fetch()

    assert (outcome.error, outcome.incomplete) == ("", {})
    assert not Listing.objects.filter(day__range=(SAT, NEXT_MON)).exists()


@pytest.fixture
def cap_of_five(arxiv, monkeypatch):
    arxiv.feed_cap = 5
    monkeypatch.setattr("papers.arxiv.atom.CAP", 5)


@pytest.mark.usefixtures("cap_of_five")
def test_a_capped_feed_is_split_until_it_fits(site, arxiv):
    codes = ["cs.AI", "cs.DC", "cs.SE", "math.CO", "stat.ML"]
    arxiv.publish(WED, [{"categories": code} for code in codes for _ in range(3)])
    arxiv.fail("503", on="oai")

    site.at(WED, 7).sweep()

    assert site.listing(WED).counted_papers == 15


@pytest.mark.slow
@pytest.mark.usefixtures("cap_of_five")
def test_a_single_category_over_the_cap_needs_oai(site, arxiv):
    arxiv.publish(WED, 6)
    arxiv.fail("503", on="oai")

    site.at(WED, 7).sweep()
    assert site.listing(WED).reason == "A feed was cut short by arXiv's cap."

    arxiv.recover()
    site.fetch()
    assert site.listing(WED).counted_papers == 6


@pytest.mark.slow
def test_an_odd_record_is_set_aside_and_the_rest_are_counted(site, arxiv):
    _, untitled, _, endless = arxiv.publish(
        WED, [{}, {"title": None}, {}, {"abstract": "x" * 30_000}]
    )

    site.at(WED, 1).sweep()

    assert site.listing(WED).counted_papers == 3
    assert Paper.objects.get(arxiv_id=untitled).title == f"arXiv:{untitled}"
    assert set(SetAside.objects.values_list("arxiv_id", "reason")) == {
        (untitled, "it has no title"),
        (endless, "its abstract field is over 20,000 characters"),
    }

    arxiv.touch(untitled, THU, title="Found")
    site.at(THU, 1).sweep()
    assert Paper.objects.get(arxiv_id=untitled).title == "Found"
    assert not SetAside.objects.filter(arxiv_id=untitled).exists()


def test_a_paper_that_breaks_the_typesetter_is_set_aside(site, arxiv, monkeypatch):
    _, cursed, _ = arxiv.publish(WED, [{}, {"authors": "Cursed"}, {}])
    monkeypatch.setattr(
        "papers.storing.derived.parse_authors", lambda text: [][: 1 // (text != "Cursed")]
    )

    site.at(WED, 1).sweep()

    assert site.listing(WED).counted_papers == 2
    assert set(SetAside.objects.values_list("arxiv_id", flat=True)) == {cursed}


def test_a_listing_of_mostly_odd_records_is_never_counted(site, arxiv):
    arxiv.publish(WED, [*[{"abstract": "x" * 30_000}] * 6, {}])

    site.at(WED, 21).sweep()

    assert site.listing(WED).reason == "6 of its 7 records were set aside."


@pytest.mark.slow
def test_pages_that_cannot_be_read_are_not_taken_for_a_holiday(site, arxiv):
    arxiv.withhold([arxiv_id for ids in site.ids.values() for arxiv_id in ids])
    arxiv.publish(WED, [{"categories": ""}] * 6)

    outcome = site.at(WED, 21).sweep()

    assert "none of its records can be read" in outcome.error
    assert site.status(WED) == "incomplete"


@pytest.mark.slow
@pytest.mark.parametrize("hidden_from", ["nobody", "feed", "oai"])
def test_one_id_far_too_high_is_set_aside_and_draws_in_no_later_day(site, arxiv, hidden_from):
    *real, bogus = arxiv.publish(WED, [{}, {}, {}, {"id": "2602.90000"}])
    arxiv.withhold([bogus], on=hidden_from)
    later = arxiv.publish(THU, 4)

    site.at(WED, 1).sweep()
    site.at(THU, 1).sweep()

    assert (site.stored()[WED], site.stored()[THU]) == (set(real), set(later))
    assert (site.listing(WED).counted_papers, site.listing(THU).counted_papers) == (3, 4)
    assert set(SetAside.objects.values_list("reason", flat=True)) == {
        "its id, 2602.90000, is far above every other of its day"
    }


def test_an_id_is_not_believed_later_because_real_ones_have_caught_up_with_it():
    blocks = Blocks()
    days = {"2602.05000": TUE, "2602.05001": TUE, "2602.06000": TUE}

    leaps = blocks.record_reply(days | {"2602.05999": WED, "2602.06001": WED})

    assert leaps == {"2602.06000"}
    assert blocks.on(TUE).last_id == "2602.05001"


def test_a_lone_id_is_believed_if_it_follows_a_block_or_lies_below_one():
    blocks = Blocks()
    assert not blocks.record_reply({"2602.01000": TUE, "2602.05000": TUE, "2602.05001": TUE})
    assert not blocks.record_reply({"2602.05100": WED})
    assert blocks.on(WED).last_id == "2602.05100"


@pytest.mark.slow
def test_the_second_read_asks_for_a_list_that_arxiv_has_not_cached(site, arxiv):
    arxiv.withhold(arxiv.publish(WED, 9)[4:7])

    site.at(WED, 6).sweep()

    first, second = [request.query for request in arxiv.requests if request.source == "oai"]
    assert second == first | {"until": WED.isoformat()}
