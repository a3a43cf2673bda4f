import json
from datetime import UTC, date, datetime

import pytest

from papers.models import DaySource
from tests.papers.importing.files import (
    entry,
    feed,
    harvest,
    harvested,
    item,
    lines,
    paper,
    read,
    rss,
)

RESULT = """<entry><id>http://arxiv.org/abs/solv-int/9801002v12</id><title>Toy</title>
<summary>Text.</summary><published>1998-01-06T10:00:00Z</published>
<updated>1999-01-05T10:00:00Z</updated><category term="math.AG"/><category term="solv-int"/>
<arxiv:primary_category term="solv-int"/><arxiv:comment>3 pages</arxiv:comment>
<author><name>Ann Lemma</name><arxiv:affiliation>Here</arxiv:affiliation></author>
<author><name>Bo Quux</name></author></entry>"""


def totals(total, start=0):
    return (
        f"<opensearch:totalResults>{total}</opensearch:totalResults>"
        f"<opensearch:startIndex>{start}</opensearch:startIndex>"
        "<opensearch:itemsPerPage>100</opensearch:itemsPerPage>"
    )


@pytest.mark.parametrize(
    "abstract", ["for $k<n$ we win when $m>2$", "a <script> tag", "R&D at AT&T; ok", "a &lt; b"]
)
def test_feeds_keep_angle_brackets_and_ampersands(abstract):
    for content in (rss(item(abstract)), feed(entry(abstract=abstract))):
        (record,), _, _ = read(content)
        assert (record.abstract, record.listed_on) == (abstract, date(2026, 3, 4))
        assert record.day_source == DaySource.OBSERVED


def test_only_the_papers_that_are_new_that_day_get_a_feeds_day():
    records, _, _ = read(
        feed(
            entry("2603.00012v1", "cross"),
            entry("2603.00010v1", "new"),
            entry("2601.00005v1", "cross"),
            entry("2602.00007v2", "replace"),
        )
    )
    stated = [record.arxiv_id for record in records if record.day_source == DaySource.OBSERVED]
    assert (len(records), stated) == (4, ["2603.00012", "2603.00010"])


def test_a_cross_list_just_below_the_new_papers_is_estimated_at_the_feeds_day():
    entries = [
        entry("2603.03000v1"),
        entry("2603.02990v1", "cross"),
        entry("2603.00001v1", "cross"),
    ]
    _, near, far = read(feed(*entries))[0]
    assert (near.listed_on, far.listed_on) == (date(2026, 3, 4), date(2026, 3, 3))
    assert near.day_source == far.day_source == DaySource.ESTIMATED


def test_a_query_result_has_an_estimated_day_and_its_primary_category_first():
    (record,), _, _ = read(feed(totals(1), RESULT))
    assert (record.arxiv_id, record.version) == ("solv-int/9801002", 12)
    assert (record.listed_on, record.day_source) == (date(1998, 1, 7), DaySource.ESTIMATED)
    assert record.categories == ("solv-int", "math.AG")
    assert (record.authors, record.comments) == ("Ann Lemma (Here), Bo Quux", "3 pages")


def test_a_snapshot_line_has_its_last_version_and_an_estimated_day():
    versions = [
        {"version": "v1", "created": "Thu, 5 Mar 2026 20:00:00 GMT"},
        {"version": "v2", "created": "Mon, 6 Apr 2026 10:00:00 GMT"},
    ]
    value = paper(announced=None, versions=versions, categories="cs.LG stat.ML", authors="A and B")
    (record,), _, _ = read(lines(value | {"update_date": "2026-04-07", "journal-ref": "J. 1"}))
    assert (record.version, record.listed_on) == (2, date(2026, 3, 9))
    assert (record.day_source, record.categories) == (DaySource.ESTIMATED, ("cs.LG", "stat.ML"))
    assert (record.revised_at, record.journal_ref) == (datetime(2026, 4, 6, 10, tzinfo=UTC), "J. 1")


def test_the_pages_of_a_harvest_can_be_joined():
    records, refusals, error = read(harvested() + harvested("nonsense") + harvested("cs/0601001"))
    assert [record.arxiv_id for record in records] == ["2603.00001", "cs/0601001"]
    assert ([refusal.line for refusal in refusals], error) == ([4], "")
    assert records[0].day_source == DaySource.ESTIMATED


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([paper(1), paper(2)]),
        json.dumps([paper(1), paper(2)], indent=2),
        json.dumps(paper(1), indent=2) + json.dumps(paper(2), indent=2),
        f"# Exported\n\n{lines(paper(1), paper(2)).strip()}",
    ],
)
def test_json_need_not_be_strictly_one_object_a_line(content):
    assert read(content) == read(lines(paper(1), paper(2)))
    assert len(read(content)[0]) == 2


@pytest.mark.parametrize(
    "day", ["2026/03/02", "2 March 2026", "March 2, 2026", "2026-03-01T20:00:00-05:00"]
)
def test_an_announced_day_can_be_written_in_any_plain_way(day):
    assert read(lines(paper(announced=day)))[0][0].listed_on == date(2026, 3, 2)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops}\n", "not JSON"),
        ("[1]\n", "not a JSON object"),
        ("[" * 100_000 + "\n", "nested too deeply"),
        (lines(paper(id="x")), "no arXiv id"),
        (lines(paper(id=2603.0001)), "id field must be text"),
        (lines(paper(title=" ")), "no title"),
        (lines(paper(abstract=None)), "no abstract"),
        (lines(paper(authors=[1])), "authors field must be text"),
        (lines(paper(announced="02/03/2026")), "not a date like"),
        (lines(paper(abstract="x" * 30_000)), "abstract field is over"),
        (lines(paper(abstract="x" * 3_000_000)), "over 2,000,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_refused_with_its_number_and_stops_nothing(line, cause):
    records, (refusal,), error = read(lines(paper(1)) + line + lines(paper(3)))
    assert (len(records), refusal.line, error) == (2, 2, "")
    assert cause in refusal.reason


def test_an_entry_without_a_title_is_refused_with_its_line_and_id():
    untitled = entry("2603.00002v1").replace("<title>Toy</title>", "")
    records, (refusal,), _ = read(feed(entry(), untitled, entry("2603.00003v1")))
    assert (len(records), str(refusal)) == (2, "line 4 (2603.00002): it has no title")


@pytest.mark.parametrize(
    "content", [feed(), rss(), feed(totals(0)), harvest('<error code="noRecordsMatch"/>'), "[]"]
)
def test_an_empty_reply_is_no_error(content):
    assert read(content) == ([], [], "")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (feed("<entry><id>http://x/api/errors#a</id><summary>bad id</summary></entry>"), "bad id"),
        (feed(totals(300, start=100)), "empty page amid 300"),
        (feed("<title>Feed error for query: x</title>"), "Feed error"),
        (rss("<title>Feed error for query: x</title>"), "Feed error"),
        (harvest('<error code="badResumptionToken"/>'), "badResumptionToken"),
        ("<!DOCTYPE html><html><title>503 Unavailable</title>", "503 Unavailable"),
        ("Rate exceeded.", "Rate exceeded"),
        ('{"error": "Not signed in"}', "Not signed in"),
    ],
)
def test_an_error_reply_is_named_as_one(content, cause):
    records, _, error = read(content)
    assert not records
    assert "error reply" in error
    assert cause in error
