from datetime import date, timedelta

import pytest

from papers.curating.papers import amend_papers
from papers.models import DaySource, Paper
from papers.trends.counts import Point
from papers.trends.summary import summarise
from papers.trends.topics import Field, read_topic
from tests.factories import make_paper
from tests.papers.trends.helpers import DAYS, publish

PAPERS = [
    {"title": "Small KV-Caches", "categories": ("cs.LG", "cs.DC")},
    {"abstract": "We shrink the kv cache.", "authors": "Cy Prolix"},
    {"abstract": "A cache of KV pairs.", "categories": ("math.IT",)},
    {"title": "On KV", "abstract": "Caches are small.", "comments": "See our KV cache code"},
]


@pytest.fixture
def trend(client, db):
    def read(q, **options):
        items = client.get("/api/v1/trends", {"q": q, "by": "listing"} | options).json()["items"]
        return [(item["start"], item["papers"], item["mentions"]) for item in items]

    publish(DAYS[:1], *PAPERS)
    return read


@pytest.mark.parametrize(
    ("q", "mentions"),
    [
        ("kv cache", 2),
        (" KV-Caches ", 2),
        ("cache of kv", 1),
        ("prolix", 0),
        ('"kv cache"', 3),
        ("kv AND cache", 4),
        ("kv -small", 2),
        ("title:kv", 2),
        ('author:"Prolix, Cy"', 1),
        ("kv since:2026-03-03", 0),
        ("kv until:2026-03-01", 0),
        ("kv date:2026-03-02", 4),
    ],
)
def test_plain_words_are_a_phrase_in_the_prose_and_anything_else_is_a_search(trend, q, mentions):
    assert trend(q) == [("2026-03-02", 4, mentions)]


@pytest.mark.parametrize(
    ("category", "papers", "mentions"),
    [("cs.dc", 3, 2), ("cs.LG", 1, 1), ("cs", 4, 2), ("cs.IT", 1, 0), ("cs.LG, math.IT", 2, 1)],
)
def test_a_field_counts_each_cross_list_and_alias_once(trend, category, papers, mentions):
    assert trend("kv cache", category=category) == [("2026-03-02", papers, mentions)]


def test_listings_add_up_to_weeks_and_months_in_whatever_order_they_arrive(trend):
    trend("kv cache")
    publish([DAYS[6], DAYS[1], date(2026, 2, 27)], PAPERS[0])
    weeks = [("2026-02-23", 1, 1), ("2026-03-02", 5, 3), ("2026-03-09", 1, 1)]
    assert trend("kv cache", by="week") == weeks
    assert trend("kv cache", by="month") == [("2026-02-01", 1, 1), ("2026-03-01", 6, 4)]


@pytest.mark.parametrize("category", ["", "cs"])
def test_hidden_papers_and_those_of_no_counted_listing_are_left_out(trend, category):
    make_paper(title="KV caches", day_source=DaySource.ESTIMATED)
    make_paper(title="KV caches", listed_on=DAYS[1])
    Paper.objects.filter(authors="Cy Prolix").update(hidden=True)
    assert trend("kv cache", category=category) == [("2026-03-02", 3, 1)]


def test_a_new_trend_leaves_out_a_paper_that_was_just_hidden(trend):
    assert trend("zebra") == [("2026-03-02", 4, 0)]
    amend_papers([Paper.objects.get(authors="Cy Prolix").pk], hidden=True)
    assert trend("kv cache")[0][2] == 1


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"q": "a, b"}, "one phrase"),
        ({"q": "!!"}, "no word"),
        ({"q": "kv", "category": "cs.XX"}, "cs.XX"),
        ({"q": "kv cat:nope"}, "nope"),
        ({"q": "kv", "by": "year"}, "by"),
    ],
)
def test_a_faulty_request_is_told_why(client, db, asked, cause):
    response = client.get("/api/v1/trends", asked)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("then", "now", "ending"),
    [
        (5, 10, "1 paper in 60 mentions it, twice as many as six months ago."),
        (2, 10, "five times as many as six months ago."),
        (20, 10, "half as many as six months ago."),
        (100, 150, "25% of papers mention it, 50% more than six months ago."),
        (100, 70, "30% fewer than six months ago."),
        (10, 10, "about as many as six months ago."),
        (4, 5, "with no clear change from six months ago."),
        (0, 1, "1 paper in 600 mentions it, against none six months ago."),
        (1, 0, "no recent paper mentions it, against 20 six months ago."),
        (0, 0, "In all fields, no recent paper mentions it."),
    ],
)
def test_the_sentence_claims_only_the_change_that_the_counts_bear_out(db, then, now, ending):
    days = [DAYS[0] + timedelta(n) for n in range(300)]
    points = [Point(day, day, 600, now if n > 200 else then) for n, day in enumerate(days)]
    assert summarise(points).sentence(read_topic("kv"), Field()).endswith(ending)


def test_the_band_is_wilsons_interval():
    assert Point(DAYS[0], DAYS[0], 100, 10).band == pytest.approx((5.52, 17.44), abs=0.01)
    assert Point(DAYS[0], DAYS[0], 100, 0).band == pytest.approx((0, 3.70), abs=0.01)
